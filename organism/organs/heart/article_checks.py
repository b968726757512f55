"""Checks of an article: every citation leads to a source that its task still holds."""

from collections.abc import Iterator

from organism.organs.heart.protocol import Reason
from organism.organs.heart.subject import Check, Subject, red, yellow
from organism.text import frontmatter
from organism.text.citations import footnotes
from organism.text.research import read_research
from organism.text.sentences import sentences


def citations(subject: Subject) -> Iterator[Reason]:
    notes = footnotes(subject.article)
    task = str(frontmatter.parse(subject.article)[0].get("task", ""))
    cites = any(note.source for note in notes.values())
    mind = subject.mind()
    if known := bool(task and mind.task(task)):
        kept = mind.sources(task)
        research = read_research(mind.read(task, "research.md") or "", kept)
        listed = {finding.source.id for finding in research.findings}
    elif cites:
        message = (
            f"The citations cannot be checked: their task, {task!r}, is not in this workspace."
        )
        yield yellow("citations", message, "Restore `task:` in the front matter, or its folder.")
    if not cites and task:
        yield yellow("citations", "The article cites nothing.", "Cite its sources, as `[^1]`.")
    for sentence in sentences(subject.article):
        for label in sentence.citations:
            where = f"Line {sentence.lines[0]}, “{sentence.text}”, cites [^{label}],"
            mend = "Cite a source from research.md, or remove the sentence."
            if label not in notes:
                yield red("citations", f"{where} which has no footnote.", mend)
            elif not known or not (source := notes[label].source):
                continue
            elif source not in kept:
                yield red("citations", f"{where} whose source is not in the task's sources/.", mend)
            elif source not in listed:
                yield red("citations", f"{where} whose source is no longer in research.md.", mend)


CHECKS: list[Check] = [citations]
