"""Checks of any article: its form, and each sentence against the source that it cites."""

from collections.abc import Iterator
from typing import Literal

from organism import Reason, Subject
from organism.packs.writing.checks.article import examined
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.text.citations import footnotes
from organism.text import frontmatter
from organism.text.counts import counted
from organism.text.markdown import hide

_MENDS = {
    "unsupported": "Make it agree with a source in research.md and cite that, or remove it.",
    "doubtful": "Compare it with its source.",
    "uncited": "Cite a source, or mark it as your own claim with `[^own]`.",
}


def form(subject: Subject) -> Iterator[Reason]:
    try:
        frontmatter.parse(examined(subject).text)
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
    checker = Checker(subject)
    judged = [
        *map(article.as_reviewed, checker.article(article.text, article.sources, article.signature))
    ]
    lacking = {*article.cited} - {*article.sources.kept} if article.sources else set()
    unkept = {label for label, note in footnotes(article.text).items() if note.source in lacking}
    for each in filter(lambda each: each.flagged, judged):
        where = f"Line {each.claim.line}, “{each.claim.text}”"
        if unkept & {*each.claim.labels}:
            # A backup leaves out a private source, and then nothing could erase its words here.
            where = f"Line {each.claim.line}, which is not repeated here"
        if not ours:
            mend = "Add the footnote, or write the mark as code."
            yield Reason.yellow("citations", " ".join([f"{where}:", *each.reasons]), mend)
        else:
            level = Reason.red if each.verdict == "unsupported" else Reason.yellow
            message = " ".join([f"{where}, is {each.verdict}.", *each.reasons])
            yield level("citations", message, _MENDS[each.verdict])
    if unread := [each.claim.line for each in judged if each.unread]:
        cause, mend = checker.why_unread()
        lines = ", ".join(map(str, dict.fromkeys(unread)))
        message = (
            f"Only the words of {counted(len(unread), 'reworded sentence')} were compared with "
            f"the sources, and not the meaning (line {lines}). {cause}"
        )
        # To turn the model off is a choice, which need not be confirmed for every article.
        colour: Literal["YELLOW", "GREEN"] = "YELLOW" if subject.entailment else "GREEN"
        yield Reason(check="meaning", level=colour, message=message, mend=mend)
