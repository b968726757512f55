"""Checks of any article: its form, and each sentence against the source that it cites."""

from collections.abc import Iterator
from pathlib import Path

from organism import Reason, Subject
from organism.disk.files import read_text
from organism.errors import InputError
from organism.packs.writing.checks.article import examined
from organism.packs.writing.grounding.document import judge
from organism.text import frontmatter
from organism.text.markdown import hide
from organism.text.privacy import Private, open_fields

_MENDS = {
    "unsupported": "Make it agree with a source in research.md and cite that, or remove it.",
    "doubtful": "Compare it with its source.",
    "uncited": "Cite a source, or mark it as your own claim with `[^own]`.",
}


def form(subject: Subject) -> Iterator[Reason]:
    try:
        frontmatter.parse(subject.text)
    except ValueError as error:
        yield Reason.yellow("article", f"Its front matter would be lost: {error}.", "Correct it.")
    if not hide(subject.text).strip():
        yield Reason.yellow("article", "It has no text.", "Check that this is the right file.")


def citations(subject: Subject) -> Iterator[Reason]:
    article = examined(subject)
    # A post has sources, and no marks.
    if article.task and not article.cited and article.fields.get("format") != "post":
        yield Reason.yellow(
            "citations", "The article cites nothing.", "Cite its sources, as `[^1]`."
        )
    ours = article.task or article.cited or {"task", "format", "profile"} <= article.fields.keys()
    if ours and not article.task:
        task = str(article.fields.get("task", ""))
        message = f"The citations cannot be checked: this workspace has no sources for {task!r}."
        yield Reason.yellow(
            "citations", message, "Restore `task:` in the front matter, or its folder."
        )
    for each in judge(article.text, article.sources, article.signature):
        where = f"Line {each.claim.line}, “{each.claim.text}”"
        if not ours:
            mend = "Add the footnote, or write the mark as code."
            yield Reason.yellow("citations", " ".join([f"{where}:", *each.reasons]), mend)
        elif each.flagged:
            level = Reason.red if each.verdict == "unsupported" else Reason.yellow
            message = " ".join([f"{where}, is {each.verdict}.", *each.reasons])
            yield level("citations", message, _MENDS[each.verdict])


def privacy(subject: Subject) -> Iterator[Reason]:
    """A cited note that its owner has withdrawn since."""
    article = examined(subject)
    kept = article.sources.kept if article.sources else {}
    drawn_on = article.cited or (article.sources.listed if article.sources else [])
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
        # If so, a note that is on disk and not in the index has been kept out of it.
        was_read = any(folder.notes or not folder.changed for folder in files.values())
        if marked or standing[note.origin] == "private" or was_read:
            mend = "Remove what the article takes from it, or undo what made it private."
            yield Reason.red("privacy", f"The cited note {note.origin} is now private.", mend)
        else:
            message = f"The index does not say whether {note.origin} is still public."
            yield Reason.yellow("privacy", message, "Run `brain ingest`.")


def quoted(subject: Subject) -> Iterator[Reason]:
    """A public source is quoted under the article, so what it holds leaves too."""
    article = examined(subject)
    kept = article.sources.kept if article.sources else {}
    cited = [kept[id] for id in article.cited if id in kept]
    unsure = [source.origin for source in cited if source.kind == "note" and not source.public]
    standing = subject.memory().standing(unsure) if unsure else {}
    texts = {
        f"The cited source “{source.title}” (src:{source.id})": source.text
        for source in cited
        if source.public or standing.get(source.origin) == "public"
    }
    return subject.leaks(texts, "Stop citing that source")


def _marked_private(note: Path) -> bool:
    try:
        open_fields(read_text(note))
    except InputError:
        return False  # Not text, so it has no front matter.
    except Private:
        return True
    return False
