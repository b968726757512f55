"""Checks of any article: its form, and each sentence against the source that it cites."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from organism.disk.files import read_text
from organism.errors import InputError
from organism.organs.heart.protocol import Reason
from organism.organs.heart.subject import Check, Subject, red, yellow
from organism.packs.writing.grounding.document import judge
from organism.text import frontmatter
from organism.text.markdown import hide
from organism.text.privacy import Private, open_fields

if TYPE_CHECKING:
    from organism.organs.memory.protocol import Folder

_MENDS = {
    "unsupported": "Make it agree with a source in research.md and cite that, or remove it.",
    "doubtful": "Compare it with its source.",
    "uncited": "Cite a source, or mark it as your own claim with `[^own]`.",
}


def article(subject: Subject) -> Iterator[Reason]:
    try:
        frontmatter.parse(subject.text)
    except ValueError as error:
        yield yellow("article", f"Its front matter would be lost: {error}.", "Correct it.")
    if not hide(subject.text).strip():
        yield yellow("article", "It has no text.", "Check that this is the right file.")


def citations(subject: Subject) -> Iterator[Reason]:
    # A post has sources, and no marks.
    if subject.task and not subject.cited and subject.fields.get("format") != "post":
        yield yellow("citations", "The article cites nothing.", "Cite its sources, as `[^1]`.")
    ours = subject.task or subject.cited or {"task", "format", "profile"} <= subject.fields.keys()
    if ours and not subject.task:
        task = str(subject.fields.get("task", ""))
        message = f"The citations cannot be checked: this workspace has no sources for {task!r}."
        yield yellow("citations", message, "Restore `task:` in the front matter, or its folder.")
    for each in judge(subject.text, subject.sources, subject.signature):
        where = f"Line {each.claim.line}, “{each.claim.text}”"
        if not ours:
            mend = "Add the footnote, or write the mark as code."
            yield yellow("citations", " ".join([f"{where}:", *each.reasons]), mend)
        elif each.verdict != "supported":
            level = red if each.verdict == "unsupported" else yellow
            message = " ".join([f"{where}, is {each.verdict}.", *each.reasons])
            yield level("citations", message, _MENDS[each.verdict])


def privacy(subject: Subject) -> Iterator[Reason]:
    """A cited note that its owner has withdrawn since."""
    kept = subject.sources.kept if subject.sources else {}
    drawn_on = subject.cited or (subject.sources.listed if subject.sources else [])
    notes = [kept[id] for id in drawn_on if id in kept and kept[id].kind == "note"]
    if not notes:
        return
    standing = subject.memory().standing([note.origin for note in notes])
    if not (notes := [note for note in notes if standing[note.origin] != "public"]):
        return
    folders = subject.memory().folders()
    for note in notes:
        places = ((f, f.path.parent if f.path.is_file() else f.path) for f in folders)
        files = {file: f for f, base in places if (file := base / note.origin).is_file()}
        marked = bool(files) and all(map(_marked_private, files))
        if not marked and not (note.public and (files or standing[note.origin] == "private")):
            continue
        if marked or standing[note.origin] == "private" or any(map(_was_read, files.values())):
            mend = "Remove what the article takes from it, or undo what made it private."
            yield red("privacy", f"The cited note {note.origin} is now private.", mend)
        else:
            message = f"The index does not say whether {note.origin} is still public."
            yield yellow("privacy", message, "Run `brain ingest`.")


def _was_read(folder: "Folder") -> bool:
    """If so, a note that is on disk and not in the index has been kept out of it."""
    return bool(folder.notes) or not folder.changed


def _marked_private(note: Path) -> bool:
    try:
        open_fields(read_text(note))
    except InputError:
        return False  # Not text, so it has no front matter.
    except Private:
        return True
    return False


CHECKS: list[Check] = [article, citations, privacy]
