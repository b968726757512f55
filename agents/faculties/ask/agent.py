"""Search, then answer in the model's words or, without one, in the notes' own."""

from organism import FacultyContext, ModelError

from .composed import composed
from .contract import AskOpinion, AskRequest
from .quoted import quoted

_PASSAGES = 10
_UNCOVERED = "The notes don't cover this."


def run(request: AskRequest, ctx: FacultyContext) -> AskOpinion:
    search = ctx.memory.search(request.question, k=_PASSAGES, topic=request.topic)
    passages = [passage for passage in search.passages if not passage.stale]
    if not search.found or not passages:
        return AskOpinion(found=False, answer=_UNCOVERED, notice=search.notice)

    said, why = None, "No model was used"
    if ctx.model.available:
        try:
            said = composed(ctx, request.question, passages)
        except ModelError as error:
            why = f"The model failed ({error.cause.rstrip('.')})"
    by_model = said is not None
    if said is None:
        said = quoted(ctx, request.question, passages)
    notices = [search.notice, None if by_model else f"{why}: these are the notes' own sentences."]

    cited = list(dict.fromkeys(index for _, index in said))
    return AskOpinion(
        found=bool(said),
        answer=" ".join(f"{text} [{cited.index(index) + 1}]" for text, index in said) or _UNCOVERED,
        passages=[passages[index] for index in cited],
        by="model" if by_model else "rules",
        notice=" ".join(filter(None, notices)) or None,
    )
