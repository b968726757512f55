"""Judge an answer, and say when the judgement is too weak to hold against the learner."""

import re
from dataclasses import dataclass

from organism import ConductorContext
from organism.packs.learning import picking
from organism.packs.learning.cards import Question
from organism.packs.learning.signs import operators
from organism.text.analysis import words
from organism.text.markdown import plain

from ...faculties.mastery.contract import MasteryRequest
from . import choosing
from .teaching.marks import has_maths
from .teaching.material import Material
from .teaching.progress_claims import without_progress
from .teaching.vocabulary import in_the_notes, lookalikes

_KEYS, _BLANKS = 26, [""] * 5
_FIGURE = re.compile(r"(?i)\d|\b(?:zero|one|two|three|four|five|six|seven|eight|nine)\b")


@dataclass(frozen=True)
class JudgedAnswer:
    right: bool | None
    """None if the learner must say."""
    attempted: bool = True
    """False if the reply may have been no answer at all."""
    feedback: str = ""


def is_plain_answer(question: Question, text: str) -> bool:
    """It is the answer itself or picks an option, whatever else its words could mean."""
    return _is_the_answer(question, text) or chosen(question, text) is not None


def is_a_stray_key(question: Question, text: str) -> bool:
    """A letter or a place, as if to pick an option, where it can neither pick nor be the answer."""
    if question.options:
        return False
    if choosing.lettered(text, _KEYS) is None:
        # At a gap, "the last one" would be a miss. It is a fair try only where a place is wanted.
        picks = (picking.picked(each, _BLANKS) for each in (text, plain(question.answer)))
        is_place = [at is not None for at in picks] == [True, False]
        return is_place and question.kind != "open" and not _has_a_figure(question)
    if choosing.number(text) is not None:
        return not _has_a_figure(question) and len(text.strip("().")) == 1
    return words(text)[-1] not in set(words(plain(question.answer))) - {"a", "i"}


def chosen(question: Question, text: str) -> str | None:
    at = picking.picked(text, [*map(plain, question.options)])
    at = choosing.lettered(text, len(question.options)) if at is None else at
    named = (option for option in question.options if _same(text, option))
    return next(named, None if at is None else question.options[at])


def judge(ctx: ConductorContext, material: Material, question: Question, text: str) -> JudgedAnswer:
    topic, is_open = material.passages(question.topic), question.kind == "open"
    if picked := chosen(question, text):
        text = picked
    elif not is_open and _is_the_answer(question, text):
        text = question.answer
    grade = ctx.consult(
        MasteryRequest(
            question=question.text,
            reference=question.answer,
            answer=text,
            options=question.options,
            terms=[] if is_open else lookalikes(question.answer, topic),
        )
    )
    if grade.by == "model":
        feedback = without_progress(grade.feedback) if is_open else ""
        return JudgedAnswer(grade.correct, grade.attempted, feedback)
    if is_open:
        # Rules cannot tell a wrong answer from a right one in other words, or two formulas apart.
        formula = has_maths(question.answer) and text.split() != question.answer.split()
        return JudgedAnswer(True if grade.correct and not formula else None)
    strange = grade.correct is False and not question.options and not in_the_notes(text, topic)
    return JudgedAnswer(grade.correct, attempted=not strange)


def _is_the_answer(question: Question, text: str) -> bool:
    hedged = question.kind != "open" and picking.by_text(text, [plain(question.answer)]) == 0
    return hedged or _same(text, question.answer)


def _has_a_figure(question: Question) -> bool:
    return bool(_FIGURE.search(question.answer)) or "how m" in question.text.lower()


def _same(text: str, markdown: str) -> bool:
    written = plain(markdown).strip()
    alike = words(text) == words(written) != [] and operators(text) == operators(written)
    return alike or text.strip("` ") == written
