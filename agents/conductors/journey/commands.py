"""What can be said at any step, by the kind that `replies.toml` gives it."""

from collections.abc import Callable

from . import articles, contesting, lesson, study, trips
from .contract import StepName
from .place import Action, CheckpointReply
from .talk import Talk

_HELP = (
    "Reply with a number or a name. Anywhere, you can say `back`, `skip`, `topics`, `review`, "
    "`progress`, `resume` or `quit`, ask a question of your notes, or say `teach me` or "
    "`write about` and a subject."
)
_HELP_IN_A_LESSON = (
    "Answer in your own words, or ask a question of your own. You can also say `hint`, `explain`, "
    "`I don't know`, `skip`, `back`, `topics` or `quit`. If a verdict was unfair, say "
    "`I was right`, or `contest` for an earlier one."
)
_BEFORE: dict[StepName, StepName] = {
    "action": "subtopic",
    "instructions": "action",
    "lesson": "action",
    "deliver": "action",
    "folder": "deliver",
    "next": "action",
}


def follow(talk: Talk, kind: str, said: str) -> Action:
    if kind in _BY_KIND:
        return _BY_KIND[kind](talk)
    (trips.resume if kind == "resume" else contesting.correct)(talk, said)
    return None


def _back(talk: Talk) -> Action:
    place = talk.place
    if place.waiting:
        return CheckpointReply("no")
    if place.lesson and (said := lesson.back(talk.ctx, place.lesson, talk.persona.prose)):
        talk.teach(said)
    elif place.filter:
        talk.go(place.step)
    elif place.left and (place.step in ("topic", "next") or lesson.is_review(place.lesson)):
        trips.resume(talk)
    else:
        before = _BEFORE.get(place.step, "topic")
        talk.go("topic" if before == "action" and not place.subject else before)
    return None


def _skip(talk: Talk) -> Action:
    place = talk.place
    if place.waiting:
        return CheckpointReply("no")
    if place.lesson:
        talk.teach(lesson.skip(talk.ctx, place.lesson, talk.persona.prose))
    elif place.step == "instructions":
        return articles.write(talk, "")
    elif place.step in ("topic", "subtopic", "notes"):
        place.page += 1
    else:
        talk.go("topic" if place.step == "next" else "next")
    return None


def _quit(talk: Talk) -> None:
    talk.say("Your place is saved.")
    talk.flourish("farewell")
    if not talk.turn.parts[-1].endswith("?"):
        talk.say("Shall we go on next time?")
    talk.turn.ended = talk.asked = True


_BY_KIND: dict[str, Callable[[Talk], Action]] = {
    "back": _back,
    "skip": _skip,
    "topics": lambda talk: talk.go("topic"),
    "quit": _quit,
    "progress": study.progress,
    "review": study.review,
    "help": lambda talk: talk.say(_HELP_IN_A_LESSON if talk.place.lesson else _HELP),
    "contest": contesting.offer,
    "right": lambda talk: contesting.change(talk, "right"),
    "wrong": lambda talk: contesting.change(talk, "wrong"),
    "void": lambda talk: contesting.change(talk, "void"),
}
KINDS = (*_BY_KIND, "resume")
WORDS = {
    **{kind: kind for kind in KINDS if kind not in ("right", "wrong", "void")},
    "go back": "back",
    "skip it": "skip",
    **dict.fromkeys(("menu", "back to topics", "back to menu"), "topics"),
    **dict.fromkeys(("exit", "bye", "goodbye"), "quit"),
    **dict.fromkeys(("my progress", "how am i doing"), "progress"),
    "i was right": "right",
    "i was wrong": "wrong",
}
"""Those that are commands even where free text is wanted."""
