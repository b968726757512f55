"""Released names that have moved, each with its place today. Nothing else knows the old ones."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, Any

MODULES = {
    "text.article": "packs.writing.text.article",
    "text.citations": "packs.writing.text.citations",
    "text.devices": "text.render_parser",
    "text.dialect": "text.notes_parser",
    "text.edits": "packs.learning.edits",
    "text.grounding": "packs.writing.grounding",
    "text.layout": "packs.writing.text.layout",
    "text.mdx": "packs.writing.targets.mdx",
    "text.numerals": "packs.writing.text.numerals",
    "text.pasting": "packs.writing.text.pasting",
    "text.phrases": "packs.writing.text.phrases",
    "text.piece": "packs.writing.text.piece",
    "text.requirements": "packs.writing.text.requirements",
    "text.research": "packs.writing.text.research",
    "text.stock": "packs.writing.text.stock",
}
"""Under `organism`. A package takes its modules with it."""

NAMES = {
    "packs.learning.cards": "Card Question",
    "packs.learning.personas": "Persona",
    "packs.writing.delivery.protocol": "Drift Edition Post Receipt Target",
    "packs.writing.voice.few_shot": "Example",
    "packs.writing.voice.profiles": "Profile ProfileRules",
}
"""What `from organism import …` gives of the packs."""

_CARDS, _PERSONAS = "learning.cards:Cards", "learning.personas:Personas"
_VOICES, _PUBLISHING = "writing.voice.store:Voices", "writing.delivery.publishing:Publishing"
METHODS = {
    "MindView": {
        "cards": (_CARDS, "all"),
        "count_due": (_CARDS, "count_due"),
        "persona": (_PERSONAS, "named"),
        **{name: (_VOICES, name) for name in ("profile", "examples", "craft")},
    },
    "Mind": {
        "add_card": (_CARDS, "add"),
        "rate_card": (_CARDS, "rate"),
        "revise_cards": (_CARDS, "revise"),
        "cards_checked": (_CARDS, "checked"),
        "save_voice": (_VOICES, "save"),
    },
    "Hands": {
        name: (_PUBLISHING, name)
        for name in ("article_in_the_way", "save_article", "preview", "deliver", "proposal")
    },
}
"""`ctx.mind.cards()` is `ctx.mind.open(Cards).all()`, and so on."""

POLICIES = {
    **dict.fromkeys(("guideline", "research"), "review"),
    **dict.fromkeys(("overwrite", "merge", "live"), "person"),
    **{name: name for name in ("yellow", "budget", "compose")},
    "draft": "sign-off",
    "deliver": "reversible",
    "clean-up": "routine",
    "red": "stop",
}
"""The policy of a checkpoint that declares none, by its name."""


def seal(checkpoint: Any) -> str:
    """A YELLOW that 0.1.0 parked has its seal only in its question."""
    return str(checkpoint.question).rpartition("(verdict ")[2].removesuffix(")?")


def judges(comment: str) -> list[str]:
    """A finding that 0.1.0 stored says who judged it only in its comment."""
    return [judge for judge, mark in (("model", "Model: "), ("nli", "NLI: ")) if mark in comment]


def entailment_model(settings: Any) -> str:
    """0.1.0 named it as `nli` under [grounding]."""
    return str(
        getattr(getattr(settings, "grounding", None), "nli", "") or settings.entailment.model
    )


class Methods:
    """Gives an organ its methods in `METHODS`. A type checker sees only today's."""

    _protocols: tuple[str, ...] = ()

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            for protocol in self._protocols:
                if found := METHODS[protocol].get(name):
                    module, _, kind = found[0].partition(":")
                    opened = self.open(getattr(import_module(f"organism.packs.{module}"), kind))
                    return getattr(opened, found[1])
            return object.__getattribute__(self, name)


def moved(module: str) -> str | None:
    """Today's name for a module's old one."""
    parts = module.split(".")
    new = MODULES.get(".".join(parts[1:3])) if parts[0] == "organism" else None
    return ".".join(["organism", new, *parts[3:]]) if new else None


class Aliases:
    """An import hook that gives the very same module under its old name."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if moved(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(moved(module.__name__) or "")
