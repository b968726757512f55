"""Search, then answer in the model's words or, without one, in the notes' own."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from organism import FacultyContext, ModelError, Passage

from .composed import composed
from .contract import AskOpinion, AskRequest
from .formatting import AnswerPart, written
from .listing import listed, passing
from .quoted import QuotedAnswer
from .scope import Scope, scope

_READ = 20
_PROMPTED = 10
_PROMPTED_OF_A_PERIOD = 30
_UNCOVERED = "The notes don't cover this."


def run(request: AskRequest, ctx: FacultyContext) -> AskOpinion:
    asked = scope(request.question, date.today())
    if not asked:
        return _answer(ctx, request)
    opinion = _list(ctx, request, asked) if asked.lists else _answer(ctx, request, asked)
    if opinion.found or asked.tasks or asked.links_to or (asked.lists and opinion.by == "model"):
        return opinion
    # A date or a tag may be what a note speaks of, and not what it is filed under.
    plainly = _answer(ctx, request, required=asked.cues)
    return plainly if plainly.found else opinion


def _list(ctx: FacultyContext, request: AskRequest, asked: Scope) -> AskOpinion:
    found, notice = passing(ctx, asked, request.topic)
    if not found:
        return _opinion([], notice)
    if asked.timed and not asked.tasks and len(found) <= _PROMPTED_OF_A_PERIOD:
        passages = [passage for passage, _ in found]
        return _worded(ctx, request.question, passages, listed(found, asked), notice)
    # Code can give such a list in full, which a model would only shorten.
    return _opinion(listed(found, asked), notice)


def _answer(
    ctx: FacultyContext, request: AskRequest, within: Scope | None = None, required: str = ""
) -> AskOpinion:
    by = within or Scope(request.question, "", lists=False)
    find = partial(
        ctx.memory.search,
        k=_READ,
        topic=request.topic,
        tags=by.tags,
        since=by.since,
        until=by.until,
    )
    search = find(by.rest)
    # So few notes may pass a filter that all of them can be read.
    found = search.passages or (find("").passages if within else [])
    passages = [p for p in found if not p.stale and (p.dated or not by.timed)]
    if not passages:
        return _opinion([], search.notice)
    reading = QuotedAnswer(
        ctx,
        by.rest,
        passages,
        covered=search.found,
        topic=request.topic,
        required=required,
        narrowed=bool(within),
    )
    said = reading.answer()
    if not said and not search.found:
        return _opinion([], search.notice)
    given = [*passages[:_PROMPTED], *(each.passage for each in said if each.passage)]
    given = [*{(passage.source, passage.id): passage for passage in given}.values()]
    return _worded(ctx, request.question, given, said, search.notice)


def _worded(
    ctx: FacultyContext,
    question: str,
    passages: Sequence[Passage],
    by_rules: list[AnswerPart],
    notice: str | None,
) -> AskOpinion:
    why = "No model was used"
    if ctx.model.available:
        try:
            opinion = _opinion(composed(ctx, question, passages), notice)
        except ModelError as error:
            why = f"The model failed ({error.cause.rstrip('.')})"
        else:
            return opinion.model_copy(update={"by": "model"})
    if by_rules:
        return _opinion(by_rules, notice, f"{why}: these are the notes' own words.")
    nearest = ", ".join([*dict.fromkeys(passage.source for passage in passages)][:3])
    return _opinion([], notice, f"{why}, and no line answers by its words. Nearest: {nearest}.")


def _opinion(said: list[AnswerPart], *notices: str | None) -> AskOpinion:
    answer, passages = written(said)
    return AskOpinion(
        found=bool(said),
        answer=answer or _UNCOVERED,
        passages=passages,
        notice=" ".join(filter(None, notices)) or None,
    )
