"""Decide what the person's words mean at each step of the journey, with no model."""

import re
from collections.abc import Callable
from pathlib import Path

from organism.packs.learning import picking

from ..ingest.contract import IngestRequest
from . import answering, articles, choosing, commands, free_text, grading, menus, study, trips
from .contract import StepName
from .place import Action, CheckpointReply, Errand, Offer, Option
from .talk import Talk

_EXAMPLES = Path(__file__).parents[3] / "examples" / "notes"
_SMALL_TALK = re.compile(
    r"(hi|hello|hey|good (morning|afternoon|evening)|start|begin|go on|continue|thanks|thank you)"
    r"( there| brain)?"
)


def follow(talk: Talk, said: str) -> Action:
    before = talk.place.model_copy(update={"offer": None})
    action = _follow(talk, said.strip())
    trips.keep(talk, before)
    return action


def _follow(talk: Talk, said: str) -> Action:
    """A question back comes first, then words that work everywhere, then the step's own."""
    place, word = talk.place, choosing.key(said)
    if place.lesson:
        talk.refresh()
    offer, place.offer = place.offer, None
    if offer and (option := _picked(offer, said)):
        return answering.picked(talk, offer, option)
    if not said and place.step != "instructions":
        return None
    # Where the answer itself is `skip` or `?`, it is an answer.
    question = place.lesson.stop.question if place.lesson else None
    if not (question and grading.is_plain_answer(question, said)):
        if kind := commands.WORDS.get("help" if said == "?" else word):
            return commands.follow(talk, kind, said)
        if _SMALL_TALK.fullmatch(word) and not choosing.named(said, place.options):
            return None
    if place.step in ("instructions", "folder") and free_text.is_aside(said):
        return free_text.follow(talk, said)
    return _STEPS[place.step](talk, said)


def _picked(offer: Offer, said: str) -> Option | None:
    labels = [option.label for option in offer.options]
    for at in (choosing.lettered(said, len(labels)), picking.picked(said, labels)):
        if at is not None:
            return offer.options[at]
    if named := choosing.named(said, labels):
        return offer.options[labels.index(named[0])]
    reply = choosing.meant(said, ["yes", "no"], menus.SYNONYMS) if offer.leads else None
    return offer.options[0 if reply == "yes" else -1] if reply else None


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
            articles.keep(talk)
        case menus.TOPICS:
            talk.go("topic")
        case menus.SIBLING:
            talk.go("subtopic")
        case menus.AGAIN:
            talk.go("action")
        case menus.REVIEW:
            study.review(talk)
        case str(label):
            trips.resume(talk, label)
        case _:
            return free_text.follow(talk, said)
    return None


def _confirm(talk: Talk, said: str) -> Action:
    if option := choosing.meant(said, talk.place.options, menus.SYNONYMS):
        return CheckpointReply(option)
    talk.say("Nothing happens until you choose one of these.")
    return None


_STEPS: dict[StepName, Callable[[Talk, str], Action]] = {
    "notes": _notes,
    "topic": _from_notes,
    "subtopic": _from_notes,
    "action": _fixed_menu,
    "lesson": answering.follow,
    "instructions": articles.write,
    "deliver": _fixed_menu,
    "folder": articles.to_folder,
    "confirm": _confirm,
    "next": _fixed_menu,
}
