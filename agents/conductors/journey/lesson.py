"""A lesson or a review, one exchange at a time.

A turn may run twice, so each function here gives the same reply again, leaves the `Lesson` that it
was given as it was, and writes to Mind only after its last model call.
"""

from collections.abc import Collection, Iterable
from itertools import islice

from organism import ConductorContext, Note, Passage
from organism.packs.learning.cards import Cards, Question
from organism.text.inline import code_span

from ...faculties.mastery.contract import MasteryRequest
from .teaching import display, parts, replies
from .teaching.candidates import FAIR
from .teaching.excerpt import Excerpt, taught
from .teaching.marks import has_maths, written
from .teaching.material import Material
from .teaching.progress_claims import without_progress
from .teaching.questions import Examiner
from .teaching.state import Lesson, Said, Span, Stop
from .teaching.turn import CHANGED, Turn
from .teaching.vocabulary import lookalikes

__all__ = ["Lesson", "Said", "answer", "back", "begin", "current", "is_answer", "review", "skip"]

_REVIEWED = 10
_A_LESSON, _A_STUB = 2500, 60
"""Characters of a note's own text."""


def begin(
    ctx: ConductorContext, topic: str, subtopic: str, voice: str, query: str | None = None
) -> Said:
    material = Material(ctx.memory)
    name = written(query or subtopic or topic)
    found = [] if query else material.passages(topic, subtopic or None)
    lacking = not any(map(taught, found)) and (query or found)
    notes = _about(ctx, query or subtopic or topic) if lacking else []
    found = [passage for note in notes for passage in note.passages] or found
    in_part = {note.source for note in notes if not note.whole}
    if not (passages := [passage for passage in found if not passage.outdated]):
        return Said(_nothing_current(name, found), [], None)
    topic = passages[0].topic
    studied = _studied(ctx)
    passages, cut_short = parts.shortlist(passages, studied)
    examiner = Examiner(material.passages(topic), passages)
    composed = not ctx.model.off
    plan, partial = parts.split(passages, examiner.worth, composed=composed, studied=studied)
    if not plan:
        lack = "too little prose to ask about"
        if not composed:
            lack = "nothing that I can turn into a fair question without a model"
        return Said(f"Your notes on “{name}” have {lack}.", [], None)
    stops = []
    for pieces in plan:
        heart = max(pieces, key=lambda piece: piece.worth).excerpt.passage
        home = material.subtopic_of(heart)
        headings = {piece.excerpt.passage.heading for piece in pieces}
        title = heart.title if len(plan) == 1 < len(headings) else heart.heading or heart.title
        if title != heart.title and len({each[0].excerpt.passage.source for each in plan}) > 1:
            title = f"{heart.title} › {title}"
        spans = [_span(piece.excerpt, in_part) for piece in pieces]
        stops.append(Stop(kind="part", title=title, topic=heart.topic, subtopic=home, spans=spans))
    for over in parts.stretches(range(len(plan)), 1 if composed else max(2, len(plan) // 2)):
        # A check needs something new to ask. A note that is all one part may hold several.
        excerpts = [piece.excerpt for at in over for piece in plan[at]]
        spare = 1 if composed else examiner.count(excerpts, (), FAIR) - len(over)
        for _ in range(min(spare, parts.FEWEST if len(plan) == 1 else 1)):
            first = stops[over[0]]
            stops.append(
                Stop(kind="check", over=[*over], topic=first.topic, subtopic=first.subtopic)
            )
    lesson = Lesson(topic=topic, subtopic=subtopic or stops[0].subtopic, stops=stops)
    turn = Turn(ctx, lesson, voice, material)
    if ctx.model.off:
        turn.say("With no model, the text and the questions are your notes' own words.")
    if partial or cut_short:
        turn.say(f"“{name}” is more than one lesson holds. Take it again for other parts.")
    if outdated := next((passage for passage in found if passage.outdated), None):
        turn.say(f"{code_span(outdated.source)} is marked as outdated, so I leave it out.")
    return turn.go_to(0)


def _about(ctx: ConductorContext, subject: str) -> list[Note]:
    """The notes on a subject, best first, until they hold a lesson's worth that is new.

    What other notes say of it is taught only where those on the subject say next to nothing.
    """
    studied = _studied(ctx)
    found: list[Note] = []
    for note in ctx.memory.about(subject).notes:
        if _size(p for each in found for p in each.passages if p.id not in studied) >= _A_LESSON:
            break
        if note.whole or _size(p for each in found if each.whole for p in each.passages) < _A_STUB:
            found.append(note)
    return found


def _size(passages: Iterable[Passage]) -> int:
    return sum(len(node.text) for passage in passages for node in taught(passage))


def _span(excerpt: Excerpt, in_part: Collection[str]) -> Span:
    """Memory blanks the other lines of a note that it gives `in_part`. They must stay out."""
    if excerpt.passage.source not in in_part:
        return excerpt.span
    only = [at for at, line in enumerate(excerpt.passage.text.split("\n")) if line]
    return excerpt.span.model_copy(update={"only": only})


def _studied(ctx: ConductorContext) -> set[str]:
    return {card.question.passage for card in ctx.mind.open(Cards).all() if card.reviews}


def _nothing_current(name: str, outdated: list[Passage]) -> str:
    why = "If they have changed, `brain ingest` reads them again."
    if outdated:
        why = f"{code_span(outdated[0].source)} is marked as outdated, so I don't teach it."
    return f"I have nothing current on “{name}” in your notes. {why}"


def review(ctx: ConductorContext, voice: str) -> Said:
    material = Material(ctx.memory)
    due = ctx.mind.open(Cards).all(due=True)
    cards = islice((card for card in due if material.behind(card.question)), _REVIEWED)
    stops = [Stop(kind="card", card=card.id, question=card.question) for card in cards]
    if stops:
        return Turn(ctx, Lesson(stops=stops), voice, material).go_to(0)
    changed = "The notes behind the due cards have changed. `brain ingest` reads them again."
    return Said(changed if due else "No cards are due.", [], None)


def current(ctx: ConductorContext, lesson: Lesson) -> Said:
    question = lesson.stop.question
    if not (question and Material(ctx.memory).behind(question)):
        return Said(f"That question is withdrawn. {CHANGED}. Shall we go on?", [], lesson)
    if lesson.unsure_of is not None:
        return Said(display.self_rating(question), display.RATINGS, lesson)
    text = display.paragraphs(display.heading(lesson), display.asking(question))
    return Said(text, question.options, lesson)


def answer(ctx: ConductorContext, lesson: Lesson, text: str, voice: str) -> Said:
    turn = Turn(ctx, lesson, voice)
    question = lesson.stop.question
    if not (question and turn.material.behind(question)):
        turn.say(f"That question is not graded. {CHANGED}.")
        return turn.leave("changed")
    if lesson.unsure_of is not None:
        return _rated(ctx, turn, question, text)
    if replies.gives_up(text):
        turn.rate("again")
        return _missed(turn, question, text, "Then let us look at it.")
    topic = turn.material.passages(question.topic)
    grade = ctx.consult(
        MasteryRequest(
            question=question.text,
            reference=question.answer,
            answer=text,
            options=question.options,
            terms=[] if question.kind == "open" else lookalikes(question.answer, topic),
        )
    )
    # By rule the feedback only repeats the reference, which a miss shows anyway.
    feedback = "" if ctx.model.off or question.kind != "open" else without_progress(grade.feedback)
    # Words cannot tell whether two formulas say the same.
    by_words = question.kind == "open" and has_maths(question.answer) and grade.by == "rules"
    if by_words and text.split() != question.answer.split():
        grade = grade.model_copy(update={"correct": None})
    if grade.correct:
        turn.rate("hard" if lesson.misses else "good")
        turn.say(f"Correct. {feedback}".strip())
        return turn.leave("relearned" if lesson.misses else "passed")
    if grade.correct is not None and not (ctx.model.off and replies.names_some(text, question)):
        turn.rate("again")
        chosen = replies.chosen(text, question.options)
        # Teaching it again begins with the misunderstanding, which the feedback names too.
        why = "" if _is_taught_again(lesson) else feedback
        verdict = f"No, it is not {chosen}." if chosen else f"That is not right. {why}"
        return _missed(turn, question, chosen or text, verdict.strip())
    if question.options:
        again = display.paragraphs("Give one letter, or its text.", display.asking(question))
        return Said(again, question.options, lesson)
    turn.lesson.unsure_of = text[:1000]
    return Said(display.self_rating(question), display.RATINGS, turn.lesson)


def skip(ctx: ConductorContext, lesson: Lesson, voice: str) -> Said:
    return Turn(ctx, lesson, voice).leave("missed" if lesson.misses else "skipped")


def back(ctx: ConductorContext, lesson: Lesson, voice: str) -> Said | None:
    turn = Turn(ctx, lesson, voice)
    for at in reversed(range(lesson.at)):
        stop = lesson.stops[at]
        if stop.kind == "card" or (stop.kind == "part" and turn.material.of(stop)):
            return turn.go_to(at)
    return None


def is_answer(lesson: Lesson, text: str) -> bool:
    return not replies.is_side_question(text, lesson.stop.question)


def _rated(ctx: ConductorContext, turn: Turn, question: Question, text: str) -> Said:
    rating = replies.own_rating(text)
    if rating is None:
        return current(ctx, turn.lesson)
    if rating == "yes":
        turn.rate("good")
        turn.say("Counted as right, on your word.")
        return turn.leave("self-rated")
    turn.rate("hard" if rating == "partly" else "again")
    return _missed(turn, question, turn.lesson.unsure_of or "", "Then it is not passed yet.")


def _is_taught_again(lesson: Lesson) -> bool:
    return lesson.stop.kind == "part" and not lesson.misses


def _missed(turn: Turn, question: Question, text: str, verdict: str) -> Said:
    lesson = turn.lesson
    if lesson.unsure_of is not None:  # They have just read the answer.
        turn.say(verdict)
    else:
        turn.say(f"{verdict} The answer is:", display.quoted(display.reference(question)))
    if _is_taught_again(lesson):
        return turn.reteach(question, text)
    if passage := turn.material.behind(question):
        turn.say(display.source([passage]))
    if lesson.stop.kind == "part":
        turn.say("This part is not passed. Its questions will come back for review.")
    return turn.leave("missed")
