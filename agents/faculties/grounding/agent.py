"""Judge each sentence by the rules, then let the models that are at hand add their doubts."""

from dataclasses import replace

from organism import FacultyContext, InputError
from organism.packs.writing.grounding.claims import single
from organism.packs.writing.grounding.document import Judged, compared
from organism.packs.writing.grounding.evidence import Evidence
from organism.packs.writing.grounding.support import WORST_FIRST

from . import claude, nli
from .contract import GroundedSentence, GroundingOpinion, GroundingRequest, Judge
from .files import judge_file, kept_from_a_model


def run(request: GroundingRequest, ctx: FacultyContext) -> GroundingOpinion:
    notices: list[str] = []
    if request.file and request.claim is None and request.evidence is None:
        judged = judge_file(ctx, request.file, notices)
    elif not request.file and (request.claim or "").strip() and request.evidence is not None:
        judged = [compared(single(request.claim or ""), Evidence(request.evidence))]
    else:
        raise InputError("Give a file, or else both a claim and its evidence.")
    scores = [_score(ctx, each) for each in judged]
    judges: list[list[Judge]] = [
        [] if each.verdict == "supported" else ["rules"] for each in judged
    ]
    reworded = {
        n: each for n, each in enumerate(judged) if each.support and not each.support.verbatim
    }

    if (name := ctx.settings.grounding.nli) and (asked := nli.readable(reworded)):
        for n, (entailed, doubt) in zip(asked, nli.weigh(name, list(asked.values())), strict=True):
            scores[n] = (2 * scores[n] + entailed) / 3
            if doubt:
                judged[n] = _doubted(judged[n], f"NLI: {doubt}")
                judges[n].append("nli")
    open_to_doubt = {n: each for n, each in reworded.items() if each.verdict != "unsupported"}
    unjudged = 0
    if ctx.model.available:
        barred = kept_from_a_model(ctx, request.file)
        asked = {n: each for n, each in open_to_doubt.items() if barred.isdisjoint(each.sources)}
        if len(asked) < len(open_to_doubt):
            notices.append("The model was not shown sources that are now private or deleted.")
        doubts, unjudged = claude.doubts(ctx, asked, notices)
        for n, doubt in doubts.items():
            judged[n] = _doubted(judged[n], f"Model: {doubt}")
            judges[n].append("model")
            scores[n] /= 2
    elif any(each.support and each.support.translated for each in judged):
        notices.append(
            "Where a sentence and its source differ in language, only figures, quotations and "
            "links were compared."
        )
    elif open_to_doubt and not name:
        notices.append(
            "No model was used: the rules compare words, and can miss a changed meaning."
        )

    if not judged:
        notices.append("There is no sentence to check.")
    verdicts = {each.verdict for each in judged}
    return GroundingOpinion(
        verdict=next((verdict for verdict in WORST_FIRST if verdict in verdicts), "supported"),
        score=round(sum(scores) / len(scores), 4) if scores else 1,
        sentences=[*map(_listed, judged, judges)],
        unjudged=unjudged,
        notice=" ".join(notices) or None,
    )


def _score(ctx: FacultyContext, judged: Judged) -> float:
    if not (found := judged.support):
        return 0
    if found.verbatim or not found.spans:
        return found.score()
    cosines = ctx.similarities(judged.claim.text, [*found.spans, " ".join(found.spans)])
    return found.score(max(cosines) if cosines else None)


def _doubted(judged: Judged, reason: str) -> Judged:
    doubted = replace(judged, reasons=(*judged.reasons, reason))
    return doubted if judged.verdict == "unsupported" else replace(doubted, verdict="doubtful")


def _listed(judged: Judged, judges: list[Judge]) -> GroundedSentence:
    return GroundedSentence(
        text=judged.claim.text,
        line=judged.claim.line,
        verdict=judged.verdict,
        reasons=list(judged.reasons),
        judged_by=judges,
        checked_by=list(judged.checked_by),
        sources=list(judged.sources),
        evidence=next(iter(judged.support.spans), "") if judged.support else "",
    )
