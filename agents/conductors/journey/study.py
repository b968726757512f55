"""Find a subject in the notes, and teach it, review it or answer from it."""

import re

from organism import InputError, Passage
from organism.packs.learning.cards import Cards
from organism.text.inline import code_span
from organism.text.markdown import escape
from organism.text.places import spelled

from ...faculties.ask.contract import AskRequest
from ...faculties.mastery.contract import MasteryRequest
from . import choosing, lesson
from .talk import Talk
from .teaching import display
from .teaching.marks import written
from .teaching.material import Material

_PROGRESS_ROWS = 12
_ORDERS = re.compile(r"(?i)\b(?:explain|describe|define|tell me about) (?!wh|how)")


def open_topic(talk: Talk, topic: str) -> None:
    place = talk.place
    place.topic, place.subtopic, place.query = topic, "", ""
    talk.go("subtopic")
    talk.flourish("topic")


def open_subject(talk: Talk, topic: str, subtopic: str, query: str = "") -> None:
    place = talk.place
    place.topic, place.subtopic, place.query = topic, subtopic, query
    talk.go("action")


def find(talk: Talk, subject: str) -> bool:
    """Move to the topic, subtopic or notes that these words name. A passing mention is none."""
    talk.refresh()
    topics = talk.topics()
    if found := choosing.named(subject, topics):
        open_topic(talk, found[0])
        return True
    named = [
        (topic, name)
        for topic in sorted(topics, key=lambda name: name != talk.place.topic)
        for name in choosing.named(subject, talk.subtopics(topic))
    ]
    same = [place for place in named if choosing.key(place[1]) == choosing.key(subject)]
    if passages := [p for note in talk.ctx.memory.about(subject).notes for p in note.passages]:
        best, material = passages[0], Material(talk.ctx.memory)
        holding = [place for place in same if best.id in {p.id for p in material.passages(*place)}]
        if holding:
            open_subject(talk, *holding[0])
        else:
            open_subject(talk, best.topic, material.subtopic_of(best), subject)
        return True
    if same:
        open_subject(talk, *same[0])
    elif named:
        # A name that is nearly the same may be a typo, or a neighbour: "mitosis" for "meiosis".
        talk.say(f"No note is about “{escape(subject)}”, but a name is close to it.")
        open_topic(talk, named[0][0])
        talk.place.filter = subject
    return bool(named)


def learn(talk: Talk) -> None:
    place = talk.place
    talk.refresh()
    try:
        said = lesson.begin(
            talk.ctx, place.topic, place.subtopic, talk.persona.prose, place.query or None
        )
    except InputError:
        if place.topic in talk.topics() and place.subtopic in talk.subtopics(place.topic):
            raise
        talk.say(f"The notes on {escape(place.subject)} are gone.")
        talk.go("topic")
        return
    if said.lesson:
        talk.flourish("lesson")
    talk.teach(said)


def review(talk: Talk) -> None:
    talk.refresh()
    if talk.ctx.mind.open(Cards).count_due():
        talk.flourish("review")
        talk.teach(lesson.review(talk.ctx, talk.persona.prose))
    else:
        talk.say("No card is due.")


def progress(talk: Talk) -> None:
    if talk.place.lesson:
        talk.say(display.so_far(talk.place.lesson))
    rows = [row for row in talk.ctx.consult(MasteryRequest()).progress if row.answered]
    rows = sorted(rows, key=lambda row: row.topic != talk.place.topic)
    lines = [
        f"- {escape(row.subtopic)}: {row.known} of {row.answered} known, {row.due} due"
        for row in rows[:_PROGRESS_ROWS]
    ]
    talk.say("\n".join(lines) or "You have answered no question yet, so there is no progress.")
    if len(rows) > _PROGRESS_ROWS:
        talk.say("`brain mastery` shows the rest.")


def answer(talk: Talk, question: str, subject: str = "") -> None:
    """`subject` is looked up by itself, if the words around it hide it from a search."""
    talk.refresh()
    # In "can you explain macros", a search would match "explain" too.
    if subject and _ORDERS.search(question):
        question = f"What is {subject}?"
    opinion = talk.ctx.consult(AskRequest(question=question[:2000], topic=None))
    if not opinion.found and subject:
        opinion = talk.ctx.consult(AskRequest(question=subject[:2000], topic=None))
    if opinion.by == "rules" and opinion.notice and talk.ctx.model.available:
        talk.ctx.status(opinion.notice)
    if not opinion.found:
        uncovered(talk, subject or question)
        return
    lines = (written(line) for line in opinion.answer.split("\n"))
    talk.say("  \n".join(re.sub(r"\\\[(?=\d+\])", "[", line) for line in lines))
    talk.say("  \n".join(f"[{n}] {_source(each)}" for n, each in enumerate(opinion.passages, 1)))


def uncovered(talk: Talk, subject: str) -> None:
    talk.flourish("uncovered")
    shown = subject if len(subject) <= 80 else f"{subject[:79]}…"
    talk.say(f"Your notes don't cover “{escape(shown.rstrip('?'))}”.")
    if nearest := talk.ctx.memory.about(subject[:2000]).nearest:
        talk.say(f"The nearest: {', '.join(map(code_span, nearest[:3]))}.")


def _source(passage: Passage) -> str:
    where = spelled(passage.lines, passage.page)
    return f"{escape(passage.heading or passage.title)} ({code_span(passage.source)}, {where})"
