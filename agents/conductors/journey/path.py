"""Decide what the person's words mean at each step of the journey, with no model."""

import re
from collections.abc import Callable
from pathlib import Path

from ..ingest.contract import IngestRequest
from . import articles, choosing, free_text, lesson, menus, study
from .contract import StepName
from .place import Action, Errand, Verdict
from .talk import Talk

_EXAMPLES = Path(__file__).parents[3] / "examples" / "notes"
_SMALL_TALK = re.compile(
    r"(hi|hello|hey|good (morning|afternoon|evening)|start|begin|go on|continue|thanks|thank you)"
    r"( there| brain)?"
)
_HELP = (
    "Reply with a number or a name. Anywhere, you can say `back`, `skip`, `topics`, `review`, "
    "`progress` or `quit`, ask a question of your notes, or say `teach me` or `write about` and "
    "a subject."
)
_BEFORE: dict[StepName, StepName] = {
    "action": "subtopic",
    "instructions": "action",
    "lesson": "action",
    "deliver": "action",
    "folder": "deliver",
    "next": "action",
}


def follow(talk: Talk, said: str) -> Action:
    """Words that work everywhere come first, then the step's own, then free text."""
    if talk.place.lesson:
        talk.refresh()
    word = choosing.key(said)
    if command := _COMMANDS.get(word):
        # Where the answer itself is `skip` or `review`, it is an answer.
        is_option = talk.place.step == "lesson" and word in map(choosing.key, talk.place.options)
        if not is_option:
            return command(talk)
    if said.strip() == "?":
        return _COMMANDS["help"](talk)
    if not said.strip() and talk.place.step != "instructions":
        return None
    if _SMALL_TALK.fullmatch(word) and not choosing.named(said, talk.place.options):
        return None
    if talk.place.step in ("instructions", "folder") and free_text.is_aside(said.strip()):
        return free_text.follow(talk, said.strip())
    return _STEPS[talk.place.step](talk, said.strip())


def _notes(talk: Talk, said: str) -> Action:
    if choosing.meant(said, [menus.EXAMPLES], menus.SYNONYMS):
        return Errand(IngestRequest(paths=[_EXAMPLES], public=True))
    if talk.ctx.remote or not (folder := articles.typed_path(talk, said)):
        return None
    return Errand(IngestRequest(paths=[folder]))


def _from_notes(talk: Talk, said: str) -> Action:
    """The topic and subtopic menus, which page and filter."""
    place, word = talk.place, choosing.key(said)
    if word in ("more", "next", "previous", "all") and not choosing.named(said, place.options):
        place.page += -1 if word == "previous" else 1
        if word == "all":
            talk.go(place.step)
        return None
    found = choosing.matching(said, place.options)
    if len(found) > 1:
        place.filter, place.page = said, 0
    elif found and place.step == "topic":
        study.open_topic(talk, found[0])
    elif found:
        study.open_subject(talk, place.topic, found[0])
    elif place.filter and choosing.number(said) is None:
        whole = talk.topics() if place.step == "topic" else talk.subtopics(place.topic)
        place.filter, place.options = "", whole
        return _from_notes(talk, said)
    else:
        return free_text.follow(talk, said)
    return None


def _fixed_menu(talk: Talk, said: str) -> Action:
    match choosing.meant(said, talk.place.options, menus.SYNONYMS):
        case menus.LEARN:
            study.learn(talk)
        case menus.WRITE:
            articles.ask_for_instructions(talk)
        case menus.BLOG:
            return articles.publish(talk, chosen=True)
        case menus.FOLDER:
            talk.go("folder")
        case menus.NEITHER:
            talk.say("It stays in your workspace.")
            talk.go("next")
        case menus.TOPICS:
            talk.go("topic")
        case menus.SIBLING:
            talk.go("subtopic")
        case menus.AGAIN:
            talk.go("action")
        case menus.REVIEW:
            study.review(talk)
        case _:
            return free_text.follow(talk, said)
    return None


def _lesson(talk: Talk, said: str) -> Action:
    now = talk.place.lesson
    if not now or free_text.is_request(said) or not lesson.is_answer(now, said):
        return free_text.follow(talk, said)
    talk.teach(lesson.answer(talk.ctx, now, said, talk.persona.prose))
    return None


def _confirm(talk: Talk, said: str) -> Action:
    if option := choosing.meant(said, talk.place.options, menus.SYNONYMS):
        return Verdict(option)
    talk.say("Nothing happens until you choose one of these.")
    return None


def _back(talk: Talk) -> Action:
    place = talk.place
    if place.waiting:
        return Verdict("no")
    if place.lesson and (said := lesson.back(talk.ctx, place.lesson, talk.persona.prose)):
        talk.teach(said)
    elif place.filter:
        talk.go(place.step)
    else:
        before = _BEFORE.get(place.step, "topic")
        talk.go("topic" if before == "action" and not place.subject else before)
    return None


def _skip(talk: Talk) -> Action:
    place = talk.place
    if place.waiting:
        return Verdict("no")
    if place.lesson:
        talk.teach(lesson.skip(talk.ctx, place.lesson, talk.persona.prose))
    elif place.step == "instructions":
        return articles.write(talk, "")
    elif place.step in ("topic", "subtopic", "notes"):
        place.page += 1
    else:
        talk.go("topic" if place.step == "next" else "next")
    return None


def _topics(talk: Talk) -> None:
    if talk.place.waiting:
        talk.say(f"That stays unanswered. To settle it: `brain resume {talk.place.waiting.run}`")
    talk.go("topic")


def _quit(talk: Talk) -> None:
    talk.say("Your place is saved.")
    talk.flourish("farewell")
    if not talk.turn.parts[-1].endswith("?"):
        talk.say("Shall we go on next time?")
    talk.turn.ended = talk.asked = True


_COMMANDS: dict[str, Callable[[Talk], Action]] = {
    **dict.fromkeys(("back", "go back"), _back),
    **dict.fromkeys(("skip", "skip it"), _skip),
    **dict.fromkeys(("topics", "menu", "back to topics", "back to menu"), _topics),
    **dict.fromkeys(("quit", "exit", "bye", "goodbye"), _quit),
    **dict.fromkeys(("progress", "my progress", "how am i doing"), study.progress),
    "review": study.review,
    "help": lambda talk: talk.say(_HELP),
}
_STEPS: dict[StepName, Callable[[Talk, str], Action]] = {
    "notes": _notes,
    "topic": _from_notes,
    "subtopic": _from_notes,
    "action": _fixed_menu,
    "lesson": _lesson,
    "instructions": articles.write,
    "deliver": _fixed_menu,
    "folder": articles.to_folder,
    "confirm": _confirm,
    "next": _fixed_menu,
}
