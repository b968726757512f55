"""Home: the task prompt, the digest and maintenance."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Response

from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.organs.memory.protocol import Topic
from organism.packs.learning.cards import Cards

from .digest import Digest
from .maintenance import Monitor
from .places import path_hider
from .problems import explained
from .rendering import OpenBrain, page


def router(open_brain: OpenBrain) -> APIRouter:
    routes, monitor = APIRouter(), Monitor(open_brain)

    @routes.get("/board")
    @explained(open_brain)
    def home() -> Response:
        with open_brain() as brain:
            return page(
                "home.html",
                topics=(found := topics(brain)),
                subjects=_subjects(brain, found or []),
                due=brain.views.mind.open(Cards).count_due(),
                keyless=lacks_key(brain),
                **_digest(brain),
            )

    @routes.get("/board/digest")
    @explained(open_brain)
    def digest() -> Response:
        with open_brain() as brain:
            return page("digest.html", **_digest(brain))

    @routes.get("/board/maintenance")
    @explained(open_brain)
    def maintenance(again: bool = False) -> Response:
        with open_brain() as brain:
            hide = path_hider(brain)
        reading, pending = monitor.read(again=again)
        return page("maintenance.html", reading=reading, pending=pending, hide=hide)

    return routes


def lacks_key(brain: Brain) -> bool:
    try:
        brain.model(None).require()
    except BrainError as error:
        return "ANTHROPIC_API_KEY" in error.cause
    return False


def topics(brain: Brain) -> list[Topic] | None:
    """The largest first. None when the index cannot be read, which maintenance reports."""
    with suppress(BrainError):
        return sorted(brain.views.memory.topics(), key=lambda topic: -topic.passages)
    return None


def _digest(brain: Brain) -> dict[str, Any]:
    return {"digest": Digest.of(brain), "hide": path_hider(brain)}


def _subjects(brain: Brain, found: list[Topic]) -> list[str]:
    """Two for the prompt to suggest. A topic is often just a folder's name, such as `misc`."""
    parts = [brain.views.memory.subtopics(topic.name) for topic in found[:2]]
    return [max(part, key=lambda each: each.passages).name for part in parts if part]
