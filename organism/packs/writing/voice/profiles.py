"""`profiles/<name>.md`: prose for the model, under front matter that holds the checked rules."""

import re
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from organism.disk.files import write_keeping
from organism.disk.prompt_files import read, uncommented
from organism.errors import InputError
from organism.packs.writing.text.requirements import read_requirements
from organism.record import Record, explain
from organism.text import frontmatter

DEFAULTS = Path(__file__).with_name("defaults")
_DEVICES = ("headings", "deck", "callouts", "figures")


class ProfileRules(Record):
    """What code checks of a voice: the front matter of its file."""

    banned: list[str] = []
    preferred: dict[str, str] = {}
    """Each term to avoid, with the one to use instead."""
    allowed: list[str] = []
    """Stock phrases that this writer does use."""
    max_sentence_words: int | None = Field(default=None, ge=5)
    max_paragraph_words: int | None = Field(default=None, ge=5)


class Profile(Record):
    """A voice: `profiles/<name>.md`."""

    name: str
    prose: str
    """For the model: structure, terminology and character, with the rules spelled out."""
    rules: ProfileRules = Field(default_factory=ProfileRules)
    own: bool = False
    """The author describes their own voice in it, which makes the house layout mere advice."""
    without: list[str] = []
    """The parts of the house layout that it rules out: headings, deck, callouts, figures."""


def load(root: Path, name: str) -> Profile:
    known = {f.stem: f for home in (DEFAULTS, root) for f in markdown_in(home / "profiles")}
    if name not in known:
        raise InputError(
            f"There is no profile {name!r}. The profiles are: {', '.join(sorted(known))}.",
            f"Choose one, or draft it: brain ingest FOLDER --voice {name}.",
        )
    fields, body = read(known[name])
    rules = _rules(fields, known[name])
    described = uncommented(body)
    prose = "\n\n".join(filter(None, [described, _spelled_out(rules)]))
    own = bool(described.strip()) and not known[name].is_relative_to(DEFAULTS)
    return Profile(name=name, prose=prose, rules=rules, own=own, without=_ruled_out(described))


def _ruled_out(prose: str) -> list[str]:
    # The second wording is that of a profile which was measured from samples.
    asked = read_requirements(prose.replace("None has: section headings", "No headings"))
    bare = ["deck"] * asked.refuses("headings")
    return [name for name in _DEVICES if asked.refuses(name) or name in bare]


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise InputError(f"{name!r} cannot name a profile.", "Use letters, digits and hyphens.")


def save(root: Path, name: str, prose: str, rules: ProfileRules) -> tuple[Path, Path | None]:
    check_name(name)
    path = root / "profiles" / f"{name}.md"
    text = frontmatter.join(rules.model_dump(exclude_none=True), f"\n{prose.strip()}\n")
    return path, write_keeping(path, text, path.parent / ".earlier")


def markdown_in(folder: Path) -> list[Path]:
    found = (file for file in folder.glob("*.[mM][dD]") if not file.name.startswith((".", "~")))
    return sorted(file for file in found if file.is_file() and file.stem != "README")


def _rules(fields: dict[str, Any], path: Path) -> ProfileRules:
    from difflib import get_close_matches

    # Editors add fields of their own, so only what looks like a mistyped rule is refused.
    for name in fields.keys() - ProfileRules.model_fields.keys():
        if meant := get_close_matches(name, ProfileRules.model_fields, 1, 0.7):
            raise InputError(f"{path} has no rule {name!r}.", f"Did you mean {meant[0]}?")
    given = {name: value for name, value in fields.items() if value is not None}
    for name in given.keys() & {"banned", "allowed"}:
        if isinstance(given[name], str):
            given[name] = [term.strip() for term in given[name].split(",") if term.strip()]
    try:
        return ProfileRules.model_validate(given)
    except ValidationError as error:
        mend = "Put quotes around a term that is a number, yes or no; see docs/voice.md."
        raise InputError(f"Cannot use {path}: {explain(error)}", mend) from error


def _spelled_out(rules: ProfileRules) -> str:
    lines = [f'Write "{good}", not "{bad}".' for bad, good in rules.preferred.items()]
    if rules.banned:
        lines.append("Never write: " + ", ".join(f'"{term}"' for term in rules.banned) + ".")
    if rules.max_sentence_words:
        lines.append(f"No sentence runs past {rules.max_sentence_words} words.")
    if rules.max_paragraph_words:
        lines.append(f"No paragraph runs past {rules.max_paragraph_words} words.")
    return "## Checked rules\n\n" + "\n".join(f"- {line}" for line in lines) if lines else ""
