"""Released names that have moved, each with its place today. Nothing else knows the old ones."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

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
