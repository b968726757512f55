"""What a requested change to a saved article does to its guideline."""

import re
from collections.abc import Sequence
from dataclasses import replace

from organism import InputError, read_text
from organism.packs.writing.text import article
from organism.packs.writing.text.citations import footnotes, reference, relabel
from organism.packs.writing.text.requirements import read_requirements
from organism.packs.writing.text.research import Finding, still_typed
from organism.text import frontmatter
from organism.text.analysis import terms
from organism.text.markdown import plain

from . import guideline, hand_edits
from .guideline import Assignment, Guideline
from .job import WriteJob
from .reading import length

_SHORTER = re.compile(r"\b(?:shorter|shorten|briefer|trim|more concise|too long)\b", re.I)
_LONGER = re.compile(r"\b(?:longer|lengthen|expand|more detail\w*|too short)\b", re.I)
_TITLE = re.compile(r"\b(?:call it|(?:re)?title it|rename it(?: to)?|title(?::| to)) +(.+)", re.I)
_PART = r"(?: (?:the|a))?(?: (?:section|part|bit|something|more))?(?: (?:on|about))?"
_DROP = re.compile(rf"\b(?:remove|drop|delete|cut|leave out){_PART} (.+?)(?: section)?\.?$", re.I)
_ADD = re.compile(rf"\b(?:add|include|cover|say more about){_PART} (.+?)\.?$", re.I)
_WITHOUT_A_MODEL = (
    'Without a model I can do "shorter", "longer", "300 words", "three paragraphs", '
    '"call it TITLE", "drop HEADING" and "add SUBJECT". Or edit the file yourself.'
)


def amended(job: WriteJob) -> str:
    """guideline.md with the change in it, so that the checks hold the revision to the change."""
    request = job.state.request
    assert request.revise
    order, plan = job.agreed()
    change = " ".join(request.instructions.split())
    words = _words(
        replace(order, instructions=change), length(plain(body(job, read_text(request.revise))))
    )
    # Two lengths would contradict each other, and the later one is meant.
    earlier = "" if words and order.words else order.instructions
    if not earlier.endswith(change):  # as it does after a crash, or on the second asking
        order = replace(order, instructions=f"{earlier} {change}".strip())
    if job.ctx.model.off:
        return guideline.write(order, _replanned(plan, change, words))
    headers = {"Instructions": order.instructions}
    headers |= {"Length": f"about {words} words"} if words else {}
    return guideline.amend(job.read("guideline.md"), headers)


def body(job: WriteJob, text: str, findings: Sequence[Finding] = ()) -> str:
    """An article's or a draft's own words, with its marks under the findings' numbers."""
    text, kept = hand_edits.honoured(job, text), job.ctx.mind.sources(job.state.task)
    numbers = {}
    for label, note in footnotes(text).items():
        same = [finding for finding in findings if finding.source.id == note.source]
        if not same and (typed := kept.get(note.source or "")):
            same = [f for f in findings if still_typed(typed, [f.source])]
        same.sort(key=lambda finding: reference(finding.source, finding.lines) != note.text)
        if note.source:
            numbers[label] = str(same[0].number) if same else f"gone-{label}"
    return relabel(article.body_of(text, job.ctx.settings.write.signature), numbers)


def with_front_matter(earlier: str, revised: str) -> str:
    """Fields that the user added, such as tags, outlive a revision."""
    before = frontmatter.split(earlier)[0]
    if before.get("kind") == article.BRIEF:
        del before["kind"]
    fields, text, _ = frontmatter.split(revised)
    return frontmatter.join(before | fields, text)


def _words(order: Assignment, now: int) -> int | None:
    for wish, factor in ((_SHORTER, 0.6), (_LONGER, 1.6)):
        if wish.search(order.instructions) and not order.words:
            return min(max(round(now * factor / 10) * 10, 40), 20_000)
    return order.words


def _replanned(plan: Guideline, change: str, words: int | None) -> Guideline:
    if title := _TITLE.search(change):
        return plan.model_copy(update={"title": title[1].strip("\"“”'‘’. ") or plan.title})
    if words:
        return plan.model_copy(update={"words": words, "outline": []})
    if read_requirements(change).headings is False:
        return plan
    if drop := _DROP.search(change):
        named = set(terms(drop[1]))
        matches = [point for point in plan.outline if named and named <= set(terms(point))]
        if not matches or len(plan.outline) < 2:
            cause = f"There is no section to drop that is called “{drop[1]}”."
            raise InputError(cause, f"The sections are: {'; '.join(plan.outline)}.")
        outline = [point for point in plan.outline if point != min(matches, key=len)]
        return plan.model_copy(update={"outline": outline})
    if add := _ADD.search(change):
        return plan.model_copy(update={"outline": [*plan.outline, add[1][0].upper() + add[1][1:]]})
    raise InputError(f"I cannot tell what “{change}” asks for.", _WITHOUT_A_MODEL)
