"""Judge each sentence by the rules and the local model, then let Claude add its doubts."""

from collections.abc import Iterator, Sequence

from organism import FacultyContext, InputError
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.document import Judged
from organism.packs.writing.grounding.evidence import Evidence
from organism.packs.writing.grounding.support import WORST_FIRST
from organism.text.counts import counted

from . import claude
from .contract import GroundedSentence, GroundingOpinion, GroundingRequest
from .files import judge_file, kept_from_a_model


def run(request: GroundingRequest, ctx: FacultyContext) -> GroundingOpinion:
    notices: list[str] = []
    checker = Checker(ctx)
    if request.file and request.claim is None and request.evidence is None:
        judged = judge_file(ctx, checker, request.file, notices)
    elif not request.file and (request.claim or "").strip() and request.evidence is not None:
        judged = [checker.against(request.claim or "", Evidence(request.evidence))]
    else:
        raise InputError("Give a file, or else both a claim and its evidence.")

    unjudged = 0
    asked = {n: each for n, each in enumerate(judged) if claude.is_for_it(each)}
    if asked and ctx.model.available:
        barred = kept_from_a_model(ctx, request.file)
        shown = {n: each for n, each in asked.items() if barred.isdisjoint(each.sources)}
        if len(shown) < len(asked):
            notices.append("The model was not shown sources that are now private or deleted.")
        ruled, unjudged = claude.rule(ctx, shown, notices)
        judged = [ruled.get(n, each) for n, each in enumerate(judged)]

    scores = [
        _score(ctx, each, alone=not request.file) for each in judged if each.verdict != "voice"
    ]
    verdicts = {each.verdict for each in judged if each.flagged}
    return GroundingOpinion(
        verdict=next((verdict for verdict in WORST_FIRST if verdict in verdicts), "supported"),
        score=round(sum(scores) / len(scores), 4) if scores else 1,
        sentences=[*map(_listed, judged)],
        unjudged=unjudged,
        notice=" ".join([*notices, *_left_out(judged, checker)]) or None,
    )


def _left_out(judged: Sequence[Judged], checker: Checker) -> Iterator[str]:
    if not judged:
        yield "There is no sentence to check."
    unread = [each for each in judged if each.unread]
    unsorted = [each for each in judged if each.may_be_voice and each.checked_by == ("rules",)]
    if unread:
        yield (
            f"Meaning was not checked in {counted(len(unread), 'reworded sentence')}: "
            "the rules compare words, and can miss a changed meaning."
        )
    if any(each.support and each.support.translated for each in unread):
        yield (
            "Where a sentence and its source differ in language, only figures, quotations and "
            "links were compared."
        )
    if unsorted:
        yield "Nothing told opinions from claims, so some that are `uncited` may need no source."
    if unread or unsorted:
        yield " ".join(checker.why_unread())


def _score(ctx: FacultyContext, judged: Judged, *, alone: bool) -> float:
    """The embedder ranks single claims better. Over a file it would add only time."""
    if not (found := judged.support):
        return 0
    if found.verbatim or not found.spans or not alone:
        return found.score()
    cosines = ctx.similarities(judged.claim.text, [*found.spans, " ".join(found.spans)])
    return found.score(max(cosines) if cosines else None)


def _listed(judged: Judged) -> GroundedSentence:
    return GroundedSentence(
        text=judged.claim.text,
        line=judged.claim.line,
        place=judged.claim.place,
        verdict=judged.verdict,
        reasons=list(judged.reasons),
        judged_by=judged.judged_by,
        checked_by=list(judged.checked_by),
        unread=judged.unread,
        sources=list(judged.sources),
        evidence=judged.support.nearest if judged.support else "",
    )
