"""Whether the notes still say what an article, or each published article, takes from them."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

from organism import InputError, Reason, Subject, read_text
from organism.packs.writing.changes.drift import drift
from organism.packs.writing.checks.article import ExaminedArticle, examined
from organism.packs.writing.delivery import deliveries, editions
from organism.packs.writing.grounding.checker import Checker
from organism.text.counts import counted


def sources(subject: Subject) -> Iterator[Reason]:
    if subject.file:
        yield from _reasons(subject, examined(subject), "")
        return
    for task in subject.mind().tasks():
        try:
            if (own := _published(subject, task.id)) and own.file:
                yield from _reasons(own, ExaminedArticle(own), f"{own.file.name}: ")
        except InputError as error:
            yield Reason.yellow("sources", error.cause, error.mend or "Look into that.")


def _published(subject: Subject, task: str) -> Subject | None:
    """The task's article as a subject of its own, if it is out at any target."""
    mind = subject.mind()
    if deliveries.still_out(mind, task) and (file := editions.current_article(mind, task)):
        return replace(subject, file=file, text=read_text(file))
    return None


def _reasons(subject: Subject, article: ExaminedArticle, name: str) -> Iterator[Reason]:
    if not article.sources:
        return
    memory, checker = subject.memory(), Checker(subject)
    found = drift(article.text, article.sources, memory, checker, article.signature)
    file, affected = shlex.quote(str(subject.file)), found.affected
    mend = f"Run `brain write --refresh {file}`."
    changes = [change for each in affected for some in each.changes.values() for change in some]
    # Among all of the workspace's reasons, a forgotten folder is one, and not one a sentence.
    if name and changes and all(change.kind == "gone" for change in changes):
        told = " ".join(dict.fromkeys(map(str, changes)))
        mend = (
            f"Ingest the notes again, withdraw the article with `brain publish {file} --withdraw`, "
            f"or take those sentences out with `brain write --refresh {file}`."
        )
        message = f"{name}{counted(len(affected), 'sentence')} lost a source. {told}"
        yield Reason.yellow("sources", message, mend)
        affected = []
    for each in affected:
        sentence = f"{name}Line {each.unit.lines[0]}, “{each.unit.text}”"
        yield Reason.yellow("sources", f"{sentence}: {each.told}", mend)
    if found.unreachable:
        message = f"{name}These cited notes cannot be compared: {', '.join(found.unreachable)}."
        yield Reason.yellow("sources", message, "Connect their disk, or `brain ingest` them.")
