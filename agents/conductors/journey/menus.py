"""End a turn with its step's menu and its one question."""

import re

from organism import Choice, InputError
from organism.packs.learning.cards import Cards
from organism.text.counts import counted
from organism.text.markdown import escape

from . import choosing, lesson, trips
from .place import TurnState
from .talk import Talk
from .teaching.display import lettered

PAGE = 15
EXAMPLES, LEARN, WRITE = "Use the example notes", "Learn it", "Have an article written"
BLOG, FOLDER, NEITHER = "The blog", "A folder", "Neither"
TOPICS, SIBLING, REVIEW = "Back to the topics", "Another subtopic", "Review what is due"
AGAIN = "Stay with this subtopic"
_LAST_QUESTION = re.compile(r"(?:^|(?<=\. ))(?:(?!\. ).){1,300}\?\Z", re.MULTILINE)
_WAYS = [
    f"{verb}{it} {to}"
    for verb in ("", "save", "send", "put", "copy", "export", "publish", "post")
    for it in ("", " it")
    for to in ("to", "in", "on")
]
SYNONYMS = {
    EXAMPLES: ("examples", "example notes", "use examples", "yes"),
    LEARN: ("learn", "teach me", "teach", "lesson", "quiz me"),
    WRITE: ("write", "article", "write it", "write an article", "write about it"),
    BLOG: ("blog", "publish", "publish it", *(f"{way} the blog" for way in _WAYS)),
    FOLDER: ("folder", "export", "export it", *(f"{way} a folder" for way in _WAYS)),
    NEITHER: ("no", "none", "nowhere", "no thanks", "keep it", "done"),
    TOPICS: ("another topic", "new topic", "something else", "yes"),
    SIBLING: ("subtopic", "subtopics", "another"),
    AGAIN: ("stay", "again", "same"),
    "yes": ("y", "ok", "okay", "yes please", "go ahead", "do it"),
    "no": ("n", "no thanks", "cancel"),
}


def ask(talk: Talk) -> None:
    place = talk.place
    if place.offer:
        labels = [option.label for option in place.offer.options]
        talk.say(lettered(labels))
        talk.letter(labels)
        talk.say(place.offer.question)
        return
    if place.step == "lesson" and place.lesson:
        talk.teach(lesson.current(talk.ctx, place.lesson))
        if talk.asked:
            return
    options, question = _menu(talk)
    if place.step in ("action", "next"):
        options += map(trips.label, reversed(place.left))
    place.options = options
    last = max(len(options) - 1, 0) // PAGE
    place.page = place.page % (last + 1)
    first = place.page * PAGE
    shown = options[first : first + PAGE]
    talk.offer(shown, first + 1)
    if last:
        span = f"{first + 1} to {first + len(shown)} of {len(options)}"
        talk.say(f"That is {span}. Say `more` for the next page, or a word to filter by.")
    if place.step == "topic" and (due := talk.ctx.mind.open(Cards).count_due()):
        talk.say(f"Due for review: {counted(due, 'card')}. Say `review` to start.")
    if place.step in ("topic", "subtopic") and place.left:
        talk.say(f"Say `resume` to go b{escape(trips.label(place.left[-1]))[1:]}.")
    talk.say(question)


def shortcuts(turn: TurnState) -> list[Choice]:
    place = turn.place
    words = ["more"] * (0 < len(turn.choices) < len(place.options) and not place.lesson)
    if now := place.lesson:
        words += ["hint", "I don't know"] * (now.unsure_of is None) + ["skip"]
    now = now or (place.finished if place.step == "next" else None)
    if now and now.verdicts and now.unsure_of is None:
        words += ["I was wrong" if now.verdicts[-1].right else "I was right"]
    choices = [Choice(say=word, label=word[0].upper() + word[1:]) for word in words]
    choices += [Choice(say="resume", label=trips.label(each)) for each in place.left[-1:]]
    return choices + [Choice(say=word, label=word.title()) for word in ("back", "topics", "help")]


def _menu(talk: Talk) -> tuple[list[str], str]:
    place = talk.place
    subject = f"**{escape(place.subject)}**"
    match place.step:
        case "subtopic" if names := _subtopics(talk):
            return _filtered(talk, names), f"Which part of **{escape(place.topic)}** shall it be?"
        case "action":
            return [LEARN, WRITE], f"What shall we do with {subject}?"
        case "instructions":
            ask = f"How should the article on {subject} read: any length, tone or focus"
            return [], f"{ask} (or `none`)?"
        case "deliver":
            talk.say("To change it first, say what to change.")
            return [BLOG, FOLDER, NEITHER], "Where should it go?"
        case "folder":
            if talk.ctx.remote:
                talk.say("It comes as a download. A browser saves it as usual, whatever you name.")
            return [], "Which folder should it go to?"
        case "confirm" if place.waiting:
            asked = place.waiting.checkpoint
            last = _LAST_QUESTION.search(asked.question)
            talk.say_as_is(asked.question[: last.start()] if last else asked.question)
            return asked.options, escape(last[0]) if last else "Which is it?"
        case "next":
            options = [TOPICS, *[SIBLING] * bool(place.topic), *[AGAIN] * bool(place.subject)]
            return [*options, *[REVIEW] * bool(talk.ctx.mind.open(Cards).count_due())], "What next?"
    if names := talk.topics():
        if place.step != "topic":
            talk.go("topic")
        return _filtered(talk, names), "Which topic shall we take?"
    talk.go("notes")
    if talk.ctx.remote:
        talk.say("There are no notes yet. On the server, `brain ingest FOLDER` adds yours.")
        return [EXAMPLES], "Shall we start with the examples?"
    talk.say("There are no notes yet. They are read where they are, and never changed.")
    return [EXAMPLES], "Which folder holds yours, or shall we start with the examples?"


def _subtopics(talk: Talk) -> list[str]:
    try:
        return talk.subtopics(talk.place.topic)
    except InputError:
        talk.say(f"The notes on {escape(talk.place.topic)} are gone.")
        return []


def _filtered(talk: Talk, names: list[str]) -> list[str]:
    if talk.place.filter and (kept := choosing.matching(talk.place.filter, names)):
        talk.say(f"These match “{escape(talk.place.filter)}”. Say `all` for the whole menu.")
        return kept
    return names
