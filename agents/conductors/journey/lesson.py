"""A lesson or a review, one exchange at a time.

A turn may run twice, so each function here gives the same reply again, leaves the `Lesson` that it
was given as it was, and writes to Mind only after its last model call.
"""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Literal

from organism import ConductorContext, Note, Passage
from organism.packs.learning.cards import Cards, Question
from organism.packs.learning.taught import Taught
from organism.text.inline import code_span

from . import grading
from .teaching import composed, display, hints, parts
from .teaching.candidates import FAIR, GOOD
from .teaching.excerpt import Excerpt, taught
from .teaching.marks import written
from .teaching.material import Material
from .teaching.outline import shown
from .teaching.questions import Examiner
from .teaching.state import Lesson, Span, Stop, TutorReply
from .teaching.turn import CHANGED, LessonTurn

OwnRating = Literal["right", "partly", "wrong", "void"]

_REVIEWED = 10
_NO_OTHER_WORDS = (
    "With no model I have only your notes' words. You can ask what a term means, or say `hint`."
)
_A_LESSON, _A_STUB = 2500, 60
"""Characters of a note's own text."""


def begin(
    ctx: ConductorContext, topic: str, subtopic: str, voice: str, query: str | None = None
) -> TutorReply:
    material = Material(ctx.memory)
    name = written(query or subtopic or topic)
    found = [] if query else material.passages(topic, subtopic or None)
    lacking = not any(map(taught, found)) and (query or found)
    notes = _about(ctx, query or subtopic or topic) if lacking else []
    found = [passage for note in notes for passage in note.passages] or found
    if notes and notes[0].whole and _size(found) < _A_LESSON:
        # The page that opens a chapter has its subject's name, and little to teach.
        own = {note.source for note in notes}
        found += [each for each in material.chapter_of(found[0]) if each.source not in own]
    in_part = {note.source for note in notes if not note.whole}
    if not (passages := [passage for passage in found if not passage.outdated]):
        return TutorReply(_nothing_current(name, found), [], None)
    topic = passages[0].topic
    seen, by_model = ctx.mind.open(Taught).lines(), not ctx.model.off
    before = [passage.id for passage in passages if passage.id in seen]
    passages, cut_short = parts.shortlist(passages, seen)
    examiner = Examiner(material.passages(topic), passages)
    plan, partial = parts.split(passages, examiner.worth, composed=by_model, taught=seen)
    rest = any(by_model or piece.worth >= GOOD for pieces in plan for piece in pieces)
    if anew := bool(before) and not rest:
        plan, partial = parts.split(passages, examiner.worth, composed=by_model)
    if not plan:
        lack = "too little prose to ask about"
        if not by_model:
            lack = "nothing that I can turn into a fair question without a model"
        return TutorReply(f"Your notes on “{name}” have {lack}.", [], None)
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
    for over in parts.stretches(range(len(plan)), 1 if by_model else max(2, len(plan) // 2)):
        # A check needs something new to ask. A note that is all one part may hold several.
        excerpts = [piece.excerpt for at in over for piece in plan[at]]
        spare = 1 if by_model else examiner.count(excerpts, (), FAIR) - len(over)
        for _ in range(min(spare, parts.FEWEST if len(plan) == 1 else 1)):
            first = stops[over[0]]
            stops.append(
                Stop(kind="check", over=[*over], topic=first.topic, subtopic=first.subtopic)
            )
    lesson = Lesson(run=ctx.run, topic=topic, subtopic=subtopic or stops[0].subtopic, stops=stops)
    turn = LessonTurn(ctx, lesson, voice, material)
    if ctx.model.off:
        turn.say("With no model, the text and the questions are your notes' own words.")
    if before:
        turn.say(
            "You have been through all of this, so we start over."
            if anew
            else "We go on with what you have not had yet."
        )
    if partial or cut_short:
        turn.say(f"“{name}” is more than one lesson holds. Take it again for other parts.")
    if outdated := next((passage for passage in found if passage.outdated), None):
        turn.say(f"{code_span(outdated.source)} is marked as outdated, so I leave it out.")
    said = turn.go_to(0)
    if anew:
        ctx.mind.open(Taught).forget(before)
    return said


def _about(ctx: ConductorContext, subject: str) -> list[Note]:
    """The notes on a subject, best first, until they hold a lesson's worth that is new.

    What other notes say of it is taught only where those on the subject say next to nothing.
    """
    studied = ctx.mind.open(Taught).lines()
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
    if (passage := excerpt.passage).source not in in_part:
        place = {"source": passage.source, "heading": passage.heading, "lines": passage.lines}
        return excerpt.span.model_copy(update=place)
    only = [at for at, line in enumerate(excerpt.passage.text.split("\n")) if line]
    return excerpt.span.model_copy(update={"only": only})


def _nothing_current(name: str, outdated: list[Passage]) -> str:
    why = ""
    if outdated:
        why = f" {code_span(outdated[0].source)} is marked as outdated, so I don't teach it."
    return f"I have nothing current on “{name}” in your notes.{why}"


def review(ctx: ConductorContext, voice: str) -> TutorReply:
    material = Material(ctx.memory)
    due = ctx.mind.open(Cards).all(due=True)
    cards = islice((card for card in due if material.behind(card.question)), _REVIEWED)
    stops = [Stop(kind="card", card=card.id, question=card.question) for card in cards]
    if stops:
        return LessonTurn(ctx, Lesson(run=ctx.run, stops=stops), voice, material).go_to(0)
    changed = "The notes behind the due cards have changed or gone."
    return TutorReply(changed if due else "No cards are due.", [], None)


def is_review(lesson: Lesson | None) -> bool:
    return bool(lesson and lesson.stop.kind == "card")


def current(ctx: ConductorContext, lesson: Lesson, *, with_text: bool = False) -> TutorReply:
    """The open question again, `with_text` below the notes that it is on."""
    question, material = lesson.stop.question, Material(ctx.memory)
    if not (question and material.behind(question)):
        return TutorReply(f"That question is withdrawn. {CHANGED}. Shall we go on?", [], lesson)
    if lesson.unsure_of is not None:
        return TutorReply(display.self_rating(question), display.RATINGS, lesson)
    excerpts = material.of(lesson.stop) if with_text else []
    text = [display.quoted(shown(excerpts)), display.source(excerpts)] if excerpts else []
    heading = display.heading(lesson, titled=bool(text))
    return TutorReply(
        display.paragraphs(heading, *text, display.asking(question)), question.options, lesson
    )


def ask_for_a_rating(lesson: Lesson) -> TutorReply:
    return TutorReply(display.rating_wanted(), display.RATINGS, lesson)


def hint(ctx: ConductorContext, lesson: Lesson) -> TutorReply:
    question = lesson.stop.question
    if not (question and Material(ctx.memory).behind(question)) or lesson.unsure_of is not None:
        return current(ctx, lesson)
    text = display.paragraphs(hints.hint(question, lesson.hints), display.asking(question))
    return TutorReply(text, question.options, lesson.model_copy(update={"hints": lesson.hints + 1}))


def explain(ctx: ConductorContext, lesson: Lesson) -> TutorReply:
    """The question's notes again: in plainer words, if there is a model to find them."""
    question, material = lesson.stop.question, Material(ctx.memory)
    if not (question and (passage := material.behind(question))):
        return current(ctx, lesson)
    excerpts = material.of(lesson.stop)
    if all(each.passage.id != passage.id for each in excerpts):
        excerpts = [Excerpt.whole(passage)]
    if ctx.model.off:
        text = display.paragraphs(_NO_OTHER_WORDS, display.quoted(shown(excerpts)))
    else:
        text = composed.simpler(ctx, question, excerpts)
    if lesson.stop.kind != "part":  # It was to be answered from memory.
        lesson = lesson.model_copy(update={"hints": lesson.hints + 1})
    again = current(ctx, lesson)
    text = display.paragraphs(text, display.source(excerpts), again.text)
    return TutorReply(text, again.options, lesson)


def answer(ctx: ConductorContext, lesson: Lesson, text: str, voice: str) -> TutorReply:
    """Grade what is known to be an answer."""
    turn = LessonTurn(ctx, lesson, voice)
    if not (question := _still_open(turn)):
        return turn.leave("changed")
    return _told(turn, question, text, grading.judge(ctx, turn.material, question, text))


def try_answer(
    ctx: ConductorContext, lesson: Lesson, text: str, voice: str, *, sure: bool
) -> TutorReply | None:
    """Grade what seems to be an answer. None, with nothing recorded, if it may have been none."""
    turn = LessonTurn(ctx, lesson, voice)
    if not (question := _still_open(turn)):
        return turn.leave("changed")
    judged = grading.judge(ctx, turn.material, question, text)
    if not judged.attempted or (judged.right is False and not sure):
        return None
    return _told(turn, question, text, judged)


def give_up(ctx: ConductorContext, lesson: Lesson, text: str, voice: str) -> TutorReply:
    turn = LessonTurn(ctx, lesson, voice)
    if not (question := _still_open(turn)):
        return turn.leave("changed")
    turn.rate("again", text, right=False)
    return _missed(turn, question, text, "Then let us look at it.")


def tell(ctx: ConductorContext, lesson: Lesson, voice: str) -> TutorReply:
    """To ask for the answer is no try at it, so the card is not rated."""
    turn = LessonTurn(ctx, lesson, voice)
    if not (question := _still_open(turn)):
        return turn.leave("changed")
    turn.say("This one is not counted. The answer is:", display.quoted(display.reference(question)))
    return turn.leave("missed" if lesson.misses else "skipped")


def rated(ctx: ConductorContext, lesson: Lesson, rating: OwnRating, voice: str) -> TutorReply:
    turn, text = LessonTurn(ctx, lesson, voice), lesson.unsure_of or ""
    if not (question := _still_open(turn)):
        return turn.leave("changed")
    if rating == "void":
        return skip(ctx, lesson, voice)
    if rating == "right":
        turn.rate("hard" if lesson.hints else "good", text, right=True, own=True)
        turn.say("Counted as right, on your word.")
        return turn.leave("relearned" if lesson.misses else "self-rated")
    turn.rate("hard" if rating == "partly" else "again", text, right=False, own=True)
    return _missed(turn, question, text, "Then it is not passed yet.")


def skip(ctx: ConductorContext, lesson: Lesson, voice: str) -> TutorReply:
    return LessonTurn(ctx, lesson, voice).leave("missed" if lesson.misses else "skipped")


def stray_key(ctx: ConductorContext, lesson: Lesson, voice: str) -> TutorReply:
    """A letter where there are no options. At a second try, it is taken as a wish to get on."""
    note = "This question has no options, so that is not counted."
    if not lesson.misses:
        again = current(ctx, lesson)
        return TutorReply(display.paragraphs(note, again.text), again.options, lesson)
    turn = LessonTurn(ctx, lesson, voice)
    turn.say(f"{note} We go on, and `back` returns to this part.")
    return turn.leave("missed")


def pass_on(ctx: ConductorContext, lesson: Lesson, voice: str) -> TutorReply:
    return LessonTurn(ctx, lesson, voice).leave("self-rated")


def back(ctx: ConductorContext, lesson: Lesson, voice: str) -> TutorReply | None:
    turn = LessonTurn(ctx, lesson, voice)
    for at in reversed(range(lesson.at)):
        stop = lesson.stops[at]
        if stop.kind == "card" or (stop.kind == "part" and turn.material.of(stop)):
            return turn.go_to(at)
    return None


def _still_open(turn: LessonTurn) -> Question | None:
    question = turn.lesson.stop.question
    if question and turn.material.behind(question):
        return question
    turn.say(f"That question is not graded. {CHANGED}.")
    return None


def _told(
    turn: LessonTurn, question: Question, text: str, judged: grading.JudgedAnswer
) -> TutorReply:
    lesson = turn.lesson
    if judged.right:
        turn.rate("hard" if lesson.misses or lesson.hints else "good", text, right=True)
        turn.say(f"Correct. {judged.feedback}".strip())
        return turn.leave("relearned" if lesson.misses else "hinted" if lesson.hints else "passed")
    if judged.right is False:
        chosen = grading.chosen(question, text)
        turn.rate("again", chosen or text, right=False)
        # Teaching it again begins with the misunderstanding, which the feedback names too.
        why = "" if _is_taught_again(lesson) else judged.feedback
        verdict = f"No, it is not {chosen}." if chosen else f"That is not right. {why}"
        return _missed(turn, question, chosen or text, verdict.strip())
    if question.options:
        wanted = "That is none of the options. Give a letter, or say `hint` or `skip`."
        return TutorReply(
            display.paragraphs(wanted, display.asking(question)), question.options, lesson
        )
    lesson.unsure_of = text[:1000]
    return TutorReply(display.self_rating(question), display.RATINGS, lesson)


def _is_taught_again(lesson: Lesson) -> bool:
    return lesson.stop.kind == "part" and not lesson.misses


def _missed(turn: LessonTurn, question: Question, text: str, verdict: str) -> TutorReply:
    lesson = turn.lesson
    if lesson.unsure_of is not None:  # They have just read the answer.
        turn.say(verdict)
    else:
        turn.say(f"{verdict} The answer is:", display.quoted(display.reference(question)))
    if not any(not each.right for each in lesson.verdicts[:-1]) and lesson.unsure_of is None:
        turn.say("If a verdict is ever unfair, say `I was right`.")
    if _is_taught_again(lesson) and (said := turn.reteach(question, text)):
        return said
    if passage := turn.material.behind(question):
        turn.say(display.source([passage]))
    if lesson.stop.kind == "part":
        turn.say("This part is not passed. Its questions will come back for review.")
    return turn.leave("missed")
