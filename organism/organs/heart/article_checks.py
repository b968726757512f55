"""Checks of an article: each sentence against the source that it cites, by rules alone."""

from collections.abc import Iterator

from organism.organs.heart.protocol import Reason
from organism.organs.heart.subject import Check, Subject, red, yellow
from organism.text import frontmatter
from organism.text.citations import footnotes
from organism.text.grounding.document import Sources, judge

_MENDS = {
    "unsupported": "Make it agree with a source in research.md and cite that, or remove it.",
    "doubtful": "Compare it with its source.",
    "uncited": "Cite a source, or mark it as your own claim with `[^own]`.",
}


def citations(subject: Subject) -> Iterator[Reason]:
    task = str(frontmatter.parse(subject.article)[0].get("task", ""))
    cites = any(note.source for note in footnotes(subject.article).values())
    mind, sources = subject.mind(), None
    if task and mind.task(task):
        sources = Sources(mind.sources(task), mind.read(task, "research.md") or "")
    elif cites:
        message = (
            f"The citations cannot be checked: their task, {task!r}, is not in this workspace."
        )
        yield yellow("citations", message, "Restore `task:` in the front matter, or its folder.")
    if not cites and task:
        yield yellow("citations", "The article cites nothing.", "Cite its sources, as `[^1]`.")
    for each in judge(subject.article, sources, subject.workspace.settings.write.signature):
        if each.verdict != "supported":
            where = f"Line {each.claim.line}, “{each.claim.text}”, is {each.verdict}."
            level = red if each.verdict == "unsupported" else yellow
            yield level("citations", " ".join([where, *each.reasons]), _MENDS[each.verdict])


CHECKS: list[Check] = [citations]
