"""Change a verdict on the learner's word: its card's schedule, and the lesson's tally."""

from typing import Literal

from organism import ConductorContext
from organism.packs.learning.cards import Cards

from .teaching.state import Graded, Lesson, Outcome

Claim = Literal["right", "wrong", "void"]
"""`void`: what was graded was no answer."""

TOLD: dict[Claim, str] = {
    "right": "That now counts as right, and its card is scheduled as known.",
    "wrong": "That now counts as missed, and its card will come back soon.",
    "void": "That no longer counts, and its card is as it was before.",
}


def amended(ctx: ConductorContext, lesson: Lesson, which: int, claim: Claim) -> Lesson:
    lesson, cards = lesson.model_copy(deep=True), ctx.mind.open(Cards)
    graded = lesson.verdicts[which]
    if claim == "void":
        cards.amend(graded.card, graded.run, None)
        del lesson.verdicts[which]
    else:
        graded.right, graded.own = claim == "right", True
        cards.amend(graded.card, graded.run, "good" if graded.right else "again")
    same = [each for each in lesson.verdicts if each.at == graded.at]
    if graded.at == lesson.at:
        lesson.misses = min(lesson.misses, sum(not each.right for each in same))
    if lesson.stops[graded.at].outcome:
        lesson.stops[graded.at].outcome = _outcome(same)
    return lesson


def _outcome(verdicts: list[Graded]) -> Outcome:
    if not any(each.right for each in verdicts):
        return "missed" if verdicts else "skipped"
    if not verdicts[0].right:
        return "relearned"
    return "self-rated" if verdicts[0].own else "passed"
