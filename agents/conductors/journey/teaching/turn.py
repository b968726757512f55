"""One turn of a lesson. Cards and ratings are written last, after every model call."""

from collections.abc import Sequence
from typing import Literal

from organism import ConductorContext
from organism.packs.learning.cards import Cards, Question
from organism.packs.learning.taught import Taught
from organism.text.markdown import plain

from . import composed, display
from .candidates import FAIR, GOOD, PASSABLE
from .excerpt import Excerpt
from .marks import written
from .material import Material
from .outline import shown
from .parts import READABLE
from .questions import Examiner, is_new, marks
from .state import Graded, Lesson, Outcome, Stop, TutorReply

_REMEMBERED = 100
_NEIGHBOURS = 9
CHANGED = "Its note has changed or gone"


class LessonTurn:
    def __init__(
        self, ctx: ConductorContext, lesson: Lesson, voice: str, material: Material | None = None
    ) -> None:
        self.lesson = lesson.model_copy(deep=True)
        self.material = material or Material(ctx.memory)
        self._ctx = ctx
        self._voice = voice
        self._lines: list[str] = []
        self._rated: tuple[str, Literal["again", "hard", "good"]] | None = None
        self._left: Stop | None = None

    def say(self, *lines: str) -> None:
        self._lines += lines

    def rate(
        self, rating: Literal["again", "hard", "good"], said: str, *, right: bool, own: bool = False
    ) -> None:
        lesson, stop = self.lesson, self.lesson.stop
        self._rated = stop.card, rating
        asked = plain(stop.question.text) if stop.question else ""
        graded = Graded(
            at=lesson.at,
            card=stop.card,
            run=self._ctx.run,
            asked=display.brief(asked.partition(") ")[2] if asked[:1] == "(" else asked),
            said=display.brief(said),
            right=right,
            own=own,
        )
        lesson.verdicts = [*lesson.verdicts, graded][-_REMEMBERED:]

    def leave(self, outcome: Outcome) -> TutorReply:
        """A grade stands when the learner comes back to a stop and passes it by."""
        stop = self._left = self.lesson.stop
        if stop.outcome is None or outcome not in ("skipped", "changed"):
            stop.outcome = outcome
        return self.go_to(self.lesson.at + 1)

    def go_to(self, at: int) -> TutorReply:
        lesson = self.lesson
        lesson.misses, lesson.unsure_of = 0, None
        while at < len(lesson.stops):
            lesson.at = at
            if lesson.stop.kind == "check" and not self._has_more_to_check(lesson.stop):
                del lesson.stops[at]
                lesson.at = at - 1
                continue
            if question := self._open(lesson.stop):
                return self._ask(question)
            lesson.stop.outcome = lesson.stop.outcome or "changed"
            self.say(f"{display.heading(lesson)} is left out. {CHANGED}.")
            at += 1
        self._write()
        return TutorReply(display.paragraphs(*self._lines, display.tally(lesson)), [], None, lesson)

    def reteach(self, missed: Question, answer: str) -> TutorReply | None:
        """None if there is nothing to ask but what has just been answered for them."""
        stop = self.lesson.stop
        self.lesson.misses, self.lesson.unsure_of = self.lesson.misses + 1, None
        if not (excerpts := self.material.of(stop)):
            return None
        if not self._ctx.model.off:
            explanation, question = composed.reteach(self._ctx, stop, excerpts, self._voice, answer)
            self.say(explanation, display.source(excerpts))
            return self._ask(question)
        examiner = self._examiner(stop, excerpts)
        asked = self.lesson.asked
        spent = not examiner.count(excerpts, asked, FAIR)
        further = self._further(examiner, excerpts) if spent else []
        retry = examiner.ask(stop, further or excerpts, asked, choice=True)
        retry = retry if retry and is_new(retry, asked) else None
        if missed.kind != "open":
            for term, lead in (
                (answer, "You may have mixed it up with this:"),
                (missed.answer, "From another angle:"),
            ):
                besides = f"{missed.evidence} {retry.evidence if retry else ''}"
                if found := examiner.meaning(term, besides):
                    self.say(lead, display.quoted(found[0]), display.source([found[1]]))
        if not retry:
            return None
        if further:
            self.say("Close by, your notes say:", display.quoted(shown(further)))
            self.say(display.source(further))
        self.say("Try another.")
        return self._ask(retry)

    def _further(self, examiner: Examiner, part: Sequence[Excerpt]) -> list[Excerpt]:
        """A neighbour with something new to ask, which no part of the lesson will teach."""
        if any(excerpt.span.only is not None for excerpt in part):
            return []  # The rest of its note is on something else.
        taught = {span.passage for stop in self.lesson.stops for span in stop.spans}
        first = part[0].passage
        note = [p for p in self.material.passages(first.topic) if p.source == first.source]
        place = [passage.id for passage in note].index(first.id)
        for at in sorted(range(len(note)), key=lambda at: abs(at - place))[:_NEIGHBOURS]:
            near = Excerpt.whole(note[at])
            unread = note[at].id not in taught and near.size <= READABLE
            if unread and examiner.count([near], self.lesson.asked, GOOD):
                return [near]
        return []

    def _open(self, stop: Stop) -> Question | None:
        """Introduce a stop and give its question, unless its notes have changed."""
        if stop.kind == "part":
            return self._teach(stop)
        question = self._check(stop) if stop.kind == "check" else stop.question
        if not (question and self.material.behind(question)):
            return None
        named = question.answer.strip("`").casefold() in question.subtopic.casefold()
        named = named or question.text.startswith(f"({written(question.subtopic)}")
        place = "" if named else f" ({written(question.subtopic)})"
        self.say(display.heading(self.lesson) + place)
        return question

    def _teach(self, stop: Stop) -> Question | None:
        if not self.material.of(stop):
            stop.spans = self.material.after_an_edit(stop) or stop.spans
        if not (excerpts := self.material.of(stop)):
            return None
        question: Question | None
        if self._ctx.model.off:
            explanation = display.quoted(shown(excerpts))
            examiner = self._examiner(stop, excerpts)
            question = examiner.ask(
                stop, excerpts, self.lesson.asked, choice=self.lesson.at % 2 == 0
            )
        else:
            explanation, question = composed.teach(self._ctx, stop, excerpts, self._voice)
        if question:
            heading = display.heading(self.lesson, titled=True)
            self.say(heading, explanation, display.source(excerpts))
        return question

    def _has_more_to_check(self, stop: Stop) -> bool:
        """Second tries may have used up what the check was to ask."""
        parts = [self.lesson.stops[at] for at in stop.over]
        if not self._ctx.model.off or stop.question or not all(map(self.material.of, parts)):
            return True
        return self._has_more(stop, parts)

    def _has_more(self, stop: Stop, parts: Sequence[Stop]) -> bool:
        excerpts = [each for part in parts for each in self.material.of(part)]
        return bool(self._examiner(stop, excerpts).count(excerpts, self.lesson.asked, PASSABLE))

    def _check(self, stop: Stop) -> Question | None:
        parts = [self.lesson.stops[at] for at in stop.over]
        weak = [part for part in parts if part.outcome in ("missed", "relearned")]
        if self._ctx.model.off and weak and self._has_more(stop, weak):
            parts = weak
        if not (excerpts := [each for part in parts for each in self.material.of(part)]):
            return None
        if self._ctx.model.off:
            examiner = self._examiner(stop, excerpts)
            question = examiner.ask(stop, excerpts, self.lesson.asked, choice=False)
        else:
            earlier = [part.question for part in parts if part.question]
            question = composed.across(self._ctx, stop, excerpts, earlier)
        homes = {span.passage: part for part in parts for span in part.spans}
        if question and question.passage in homes:
            home = homes[question.passage]
            return question.model_copy(update={"topic": home.topic, "subtopic": home.subtopic})
        return question

    def _examiner(self, stop: Stop, excerpts: Sequence[Excerpt]) -> Examiner:
        return Examiner(self.material.passages(stop.topic), [each.passage for each in excerpts])

    def _ask(self, question: Question) -> TutorReply:
        lesson, stop = self.lesson, self.lesson.stop
        self._write()
        lesson.hints = 0
        if stop.kind != "card":
            stop.question, stop.card = question, self._ctx.mind.open(Cards).add(question).id
            lesson.asked = [*lesson.asked, *marks(question)][-_REMEMBERED:]
        text = display.paragraphs(*self._lines, display.asking(question))
        return TutorReply(text, question.options, lesson)

    def _write(self) -> None:
        for span in self._left.spans if self._left else ():
            self._ctx.mind.open(Taught).add(span.passage, range(span.start, span.stop))
        if self._rated:
            self._ctx.mind.open(Cards).rate(*self._rated, self._ctx.run)
