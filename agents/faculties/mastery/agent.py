"""Grade an answer, or report on the learner's cards."""

from collections.abc import Sequence

from organism import FacultyContext, ModelError
from organism.packs.learning.cards import Card, Cards
from organism.packs.learning.sealing import quote

from . import anki, choices, free, short
from .contract import MasteryOpinion, MasteryRequest, Progress
from .judged import judged


def run(request: MasteryRequest, ctx: FacultyContext) -> MasteryOpinion:
    if request.reference:
        return _grade(request, ctx)
    cards, due = ctx.mind.open(Cards).all(), ctx.mind.open(Cards).all(due=True)
    if request.due or request.anki:
        traces = ctx.memory.trace([quote(card.question) for card in cards])
        cards = [card for card, trace in zip(cards, traces, strict=True) if not trace.withheld]
        allowed = {card.id for card in cards}
        due = [card for card in due if card.id in allowed]
    return MasteryOpinion(
        progress=_progress(cards, due),
        due=len(due),
        cards=due if request.due else None,
        anki=anki.export(due if request.due else cards) if request.anki else None,
    )


def _grade(request: MasteryRequest, ctx: FacultyContext) -> MasteryOpinion:
    reference = request.reference.strip()
    if request.options:
        return _by_rules(choices.grade(request.answer, reference, request.options), reference)
    if short.written(request.answer) == short.written(reference):
        return _by_rules(True, reference)
    if short.gives_up(request.answer):
        return _by_rules(False, reference)
    if short.is_sign(reference):
        return _by_rules(short.grade_sign(request.answer, reference), reference)
    is_term = short.is_term(reference)
    correct = short.grade(request) if is_term else None
    # A gap or a single word has one answer. A phrase may have been put in other words.
    exact = "__" in request.question or " " not in reference
    if correct or (correct is False and exact):
        return _by_rules(correct, reference)

    why = "No model was used."
    if ctx.model.available:
        try:
            return judged(request, ctx)
        except ModelError as error:
            why = f"The model failed ({error.cause.rstrip('.')}), so rules graded this."
    if not is_term:
        # Each embedder has its own scale of cosines, and the weights suit the default one.
        embedding = ctx.settings.embedding
        default = embedding.provider == "local" and not embedding.model
        correct = free.grade(request, ctx.similarities if default else None)
    return _by_rules(correct, reference, why)


def _by_rules(correct: bool | None, reference: str, notice: str | None = None) -> MasteryOpinion:
    opening = {True: "Right.", False: "Not quite.", None: "I can't grade that with confidence."}
    feedback = f"{opening[correct]} The answer is: {reference}"
    return MasteryOpinion(correct=correct, feedback=feedback, by="rules", notice=notice)


def _progress(cards: Sequence[Card], due: Sequence[Card]) -> list[Progress]:
    rows: dict[tuple[str, str], Progress] = {}
    waiting = {card.id for card in due}
    for card in cards:
        topic, subtopic = place = card.question.topic, card.question.subtopic
        row = rows.setdefault(place, Progress(topic=topic, subtopic=subtopic))
        row.cards += 1
        row.answered += card.reviews > 0
        row.known += card.last in ("good", "easy")
        row.weak += card.last in ("again", "hard")
        row.due += card.id in waiting
    return [rows[place] for place in sorted(rows)]
