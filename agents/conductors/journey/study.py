"""Find a subject in the notes, and teach it, review it or answer from it."""

from organism import InputError, Passage
from organism.packs.learning.cards import Cards
from organism.text.markdown import escape
from organism.text.places import spelled

from ...faculties.ask.contract import AskRequest
from ...faculties.mastery.contract import MasteryRequest
from ...faculties.retrieval.contract import RetrievalRequest
from . import choosing, lesson
from .talk import Talk

_PROGRESS_ROWS = 12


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
    """Move to the topic, subtopic or passages that these words name, if the notes have any."""
    talk.refresh()
    topics = talk.topics()
    if found := choosing.named(subject, topics):
        open_topic(talk, found[0])
        return True
    for topic in sorted(topics, key=lambda name: name != talk.place.topic):
        if found := choosing.named(subject, talk.subtopics(topic)):
            open_subject(talk, topic, found[0])
            return True
    search = talk.ctx.consult(RetrievalRequest(query=subject, k=1))
    if search.found:
        best = search.passages[0]
        open_subject(talk, best.topic, _subtopic_of(talk, best), subject)
    return search.found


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
    rows = talk.ctx.consult(MasteryRequest()).progress
    rows = sorted(rows, key=lambda row: row.topic != talk.place.topic)
    lines = [
        f"- {escape(row.subtopic)}: {row.known} of {row.cards} known, {row.due} due"
        for row in rows[:_PROGRESS_ROWS]
    ]
    talk.say("\n".join(lines) or "You have answered no question yet, so there is no progress.")
    if len(rows) > _PROGRESS_ROWS:
        talk.say("`brain mastery` shows the rest.")


def answer(talk: Talk, question: str) -> None:
    talk.refresh()
    opinion = talk.ctx.consult(AskRequest(question=question[:2000], topic=None))
    if opinion.by == "rules" and opinion.notice and talk.ctx.model.available:
        talk.ctx.status(opinion.notice)
    if not opinion.found:
        uncovered(talk, question)
        return
    talk.say(escape(opinion.answer).replace("\\[", "[").replace("\\]", "]"))
    talk.say("  \n".join(f"[{n}] {_source(each)}" for n, each in enumerate(opinion.passages, 1)))


def uncovered(talk: Talk, subject: str) -> None:
    talk.flourish("uncovered")
    shown = subject if len(subject) <= 80 else f"{subject[:79]}…"
    talk.say(f"Your notes don't cover “{escape(shown.rstrip('?'))}”.")


def _source(passage: Passage) -> str:
    where = spelled(passage.lines, passage.page)
    return escape(f"{passage.heading or passage.title} ({passage.source}, {where})")


def _subtopic_of(talk: Talk, passage: Passage) -> str:
    names = talk.subtopics(passage.topic)
    for name in names:
        if any(each.id == passage.id for each in talk.ctx.memory.passages(passage.topic, name)):
            return name
    return names[0]
