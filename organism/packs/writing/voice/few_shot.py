"""`few-shot/`: pieces that show the model a voice, each with the request that it answers."""

import re
from collections.abc import Sequence
from pathlib import Path

from organism.disk.files import write_keeping
from organism.disk.prompt_files import read
from organism.errors import InputError
from organism.packs.writing.voice.profiles import DEFAULTS, markdown_in
from organism.record import Record
from organism.text import frontmatter
from organism.text.headers import read_title
from organism.text.markdown import prose

_MOST = 10
_ROLE = re.compile(r"^#{1,3} *(user|assistant):?[ \t]*$", re.IGNORECASE | re.MULTILINE)


class Example(Record):
    """A request, and the piece that answers it."""

    format: str
    user: str
    assistant: str


def load(root: Path, profile: str, format: str, *, shipped: bool = True) -> list[tuple[str, str]]:
    """The profile's own examples, else the workspace's, else the shipped ones."""
    own = [folder for folder in (root / "few-shot").glob("*") if folder.name == profile]
    for folder in (*own, root / "few-shot", *[DEFAULTS / "few-shot"] * shipped):
        if found := [example for file in markdown_in(folder) if (example := _example(file))]:
            found.sort(key=lambda example: example.format != format)
            return [(example.user, example.assistant) for example in found[:_MOST]]
    return []


def save(root: Path, profile: str, examples: Sequence[Example]) -> tuple[list[Path], list[Path]]:
    """Replace the numbered files, which an earlier draft made. Files with other names stay."""
    folder = root / "few-shot" / profile
    texts = {
        folder / f"{number:02}.md": frontmatter.join(
            {"format": each.format},
            f"\n## User\n\n{each.user}\n\n## Assistant\n\n{each.assistant}\n",
        )
        for number, each in enumerate(examples, 1)
    }
    copies = [write_keeping(path, text, folder / ".earlier") for path, text in texts.items()]
    for path in sorted({*folder.glob("[0-9][0-9].md")} - {*texts}):
        copies.append(write_keeping(path, "", folder / ".earlier"))
        path.unlink()
    return list(texts), [copy for copy in copies if copy]


def _example(path: Path) -> Example | None:
    fields, body = read(path)
    if not body.strip():
        return None
    roles = list(_ROLE.finditer(prose(body)))[:2]
    user, piece = "", body.strip()
    if [role[1].lower() for role in roles] == ["user", "assistant"]:
        user = body[roles[0].end() : roles[1].start()].strip()
        piece = body[roles[1].end() :].strip()
    if roles and not body[: roles[0].start()].strip() and not (user and piece):
        raise InputError(
            f"{path} is half an example.",
            "Put the request under `## User`, and then the piece under `## Assistant`.",
        )
    title = read_title(piece)
    format = str(fields.get("format") or ("article" if title else "post")).lower()
    subject = title or fields.get("title") or piece.split("\n")[0][:120]
    request = user or f"Show your voice with an earlier piece. Its sources are gone.\n\n{subject}"
    return Example(format=format, user=request, assistant=piece)
