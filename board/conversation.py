"""A thread as a chat: its turns, the last menu as buttons, and a turn that has not ended."""

import json
import re
from dataclasses import dataclass

from organism.disk.files import read_text
from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.organs.mind.protocol import Thread
from organism.record import Record
from organism.text import frontmatter

_ENTRY = re.compile(r"(?:(\d+)\.|- ([A-Z])\)) (.+)")
_MENU_WITHIN = 5
"""Paragraphs from a reply's end. A list before that belongs to the lesson."""


class Place(Record):
    """What the board reads of the state that the journey saves."""

    step: str = ""
    topic: str = ""
    subtopic: str = ""
    query: str = ""
    options: list[str] = []
    article: str | None = None

    @classmethod
    def of(cls, thread: Thread | None) -> "Place":
        try:
            saved = json.loads(thread.state or "{}") if thread else {}
            return cls.model_validate({key: saved[key] for key in cls.model_fields if key in saved})
        except (ValueError, TypeError):  # Another conductor's thread.
            return cls()

    @property
    def subject(self) -> str:
        return self.query or self.subtopic or self.topic


@dataclass(frozen=True)
class Choice:
    mark: str
    """Its number or letter, which is what gets said: a name could be read as a command."""
    label: str


@dataclass(frozen=True)
class Exchange:
    said: str | None
    reply: str


@dataclass(frozen=True)
class Unfinished:
    run: str
    status: str
    said: str | None
    why: str


@dataclass(frozen=True)
class Conversation:
    place: Place
    exchanges: list[Exchange]
    earlier: int
    """How many turns come before these."""
    choices: list[Choice]
    unfinished: Unfinished | None
    task: str | None
    """Of the article in hand."""

    @classmethod
    def of(cls, brain: Brain, name: str, limit: int) -> "Conversation":
        thread = brain.views.mind.thread(name)
        place = Place.of(thread)
        exchanges, menu = [], dict[str, str]()
        for turn in brain.views.mind.turns(name, limit):
            exchanges.append(Exchange(_spelled_out(turn.said, menu), turn.reply))
            menu, _ = _menu(turn.reply)
        choices: list[Choice] = []
        if thread and not thread.run and exchanges and place.options:
            choices, reply = _choices(exchanges[-1].reply, place.options)
            exchanges[-1] = Exchange(exchanges[-1].said, reply)
        earlier = max(thread.turns - len(exchanges), 0) if thread else 0
        unfinished = _unfinished(brain, thread, menu) if thread else None
        return cls(place, exchanges, earlier, choices, unfinished, _task(brain, place))


def _menu(reply: str) -> tuple[dict[str, str], str]:
    """The menu near a reply's end, by number or letter, and the reply without it."""
    paragraphs = reply.split("\n\n")
    for at in reversed(range(len(paragraphs))[-_MENU_WITHIN:]):
        entries = [_ENTRY.fullmatch(line) for line in paragraphs[at].split("\n")]
        if all(entries):
            menu = {each[1] or each[2]: each[3] for each in entries if each}
            return menu, "\n\n".join(paragraphs[:at] + paragraphs[at + 1 :])
    return {}, reply


def _choices(reply: str, options: list[str]) -> tuple[list[Choice], str]:
    """Buttons take the place of the menu. Of a long one, they are the page that was shown."""
    menu, rest = _menu(reply)
    places = {mark: int(mark) - 1 if mark.isdigit() else ord(mark) - ord("A") for mark in menu}
    if menu and all(0 <= place < len(options) for place in places.values()):
        return [Choice(mark, options[place]) for mark, place in places.items()], rest
    return [Choice(str(number), label) for number, label in enumerate(options, 1)], reply


def _spelled_out(said: str | None, menu: dict[str, str]) -> str | None:
    mark = (said or "").strip().upper()
    return f"{mark} · " + re.sub(r"\\([^\w\s]|_)", r"\1", menu[mark]) if mark in menu else said


def _unfinished(brain: Brain, thread: Thread, menu: dict[str, str]) -> Unfinished | None:
    if not thread.run:
        return None
    store = brain.views.mind.store
    run = store.get(thread.run)
    decision = json.loads(run.decision or "{}")
    question = (decision.get("checkpoint") or {}).get("question")
    why = question or decision.get("error") or decision.get("message") or ""
    return Unfinished(run.id, store.summary(run).status, _spelled_out(thread.pending, menu), why)


def _task(brain: Brain, place: Place) -> str | None:
    if not place.article or place.step not in ("deliver", "folder", "confirm"):
        return None
    mind = brain.views.mind
    try:
        facts = frontmatter.split(read_text(mind.locate(place.article)))[0]
        task = mind.task(str(facts.get("task", "")))
    except BrainError:  # It has been moved or deleted.
        return None
    return task.id if task else None
