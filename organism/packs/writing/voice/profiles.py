"""`profiles/<name>.md`: prose for the model, under front matter that holds the checked rules."""

import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from organism.disk.files import read_text, write_keeping
from organism.errors import InputError
from organism.organs.mind.protocol import Profile, ProfileRules
from organism.record import explain
from organism.text import frontmatter
from organism.text.hidden import hide

DEFAULTS = Path(__file__).with_name("defaults")
MAX_BYTES = 200_000
_MEND = "Correct it: docs/voice.md shows a profile."


def load(root: Path, name: str) -> Profile:
    known = {f.stem: f for home in (DEFAULTS, root) for f in markdown_in(home / "profiles")}
    if name not in known:
        raise InputError(
            f"There is no profile {name!r}. The profiles are: {', '.join(sorted(known))}.",
            f"Choose one, or draft it: brain ingest FOLDER --voice {name}.",
        )
    fields, body = read(known[name])
    rules = _rules(fields, known[name])
    prose = "\n\n".join(filter(None, [uncommented(body), _spelled_out(rules)]))
    return Profile(name=name, prose=prose, rules=rules)


def save(root: Path, name: str, prose: str, rules: ProfileRules) -> tuple[Path, Path | None]:
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise InputError(f"{name!r} cannot name a profile.", "Use letters, digits and hyphens.")
    path = root / "profiles" / f"{name}.md"
    text = frontmatter.join(rules.model_dump(exclude_none=True), f"\n{prose.strip()}\n")
    return path, write_keeping(path, text, path.parent / ".earlier")


def markdown_in(folder: Path) -> list[Path]:
    found = (file for file in folder.glob("*.[mM][dD]") if not file.name.startswith((".", "~")))
    return sorted(file for file in found if file.is_file() and file.stem != "README")


def read(path: Path) -> tuple[dict[str, Any], str]:
    text = read_text(path, MAX_BYTES)
    # Pasted from a page. YAML would take a no-break space for part of a rule's name or term.
    end = found[2] if (found := frontmatter.locate(text.replace("\xa0", " "))) else 0
    try:
        fields, body, _ = frontmatter.parse(text[:end].replace("\xa0", " ") + text[end:])
    except ValueError as error:
        raise InputError(f"Cannot use {path}: {error}.", _MEND) from error
    if re.match(r"\s*---[ \t]*\n[\w -]+:", body):
        raise InputError(f"Cannot use {path}: its front matter is not closed.", "Add a --- line.")
    return {re.sub("[- ]", "_", name.lower()): value for name, value in fields.items()}, body


def uncommented(text: str) -> str:
    """A comment is for the person who edits the file."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, hide(text).split("\n")))).strip()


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
