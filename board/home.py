"""Home: the task prompt, the digest and maintenance."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Response

from organism.errors import BrainError
from organism.kernel.brain import Brain

from .digest import Digest
from .maintenance import Monitor
from .places import Places
from .problems import explained
from .rendering import OpenBrain, page


def router(open_brain: OpenBrain) -> APIRouter:
    routes, monitor = APIRouter(), Monitor(open_brain)

    @routes.get("/board")
    @explained(open_brain)
    def home() -> Response:
        with open_brain() as brain:
            values = _digest(brain) | {"due": brain.views.mind.count_due()}
            return page("home.html", topics=_topics(brain), keyless=lacks_key(brain), **values)

    @routes.get("/board/digest")
    @explained(open_brain)
    def digest() -> Response:
        with open_brain() as brain:
            return page("digest.html", **_digest(brain))

    @routes.get("/board/maintenance")
    def maintenance(again: bool = False) -> Response:
        reading, pending = monitor.read(again=again)
        with open_brain() as brain:
            hide = Places(brain).hide
        return page("maintenance.html", reading=reading, pending=pending, hide=hide)

    return routes


def lacks_key(brain: Brain) -> bool:
    try:
        brain.model(None).require()
    except BrainError as error:
        return "ANTHROPIC_API_KEY" in error.cause
    return False


def _digest(brain: Brain) -> dict[str, Any]:
    return {"digest": Digest.of(brain), "hide": Places(brain).hide}


def _topics(brain: Brain) -> list[str] | None:
    """The largest first. None when the index cannot be read, which maintenance reports."""
    with suppress(BrainError):
        topics = brain.views.memory.topics()
        return [topic.name for topic in sorted(topics, key=lambda topic: -topic.passages)]
    return None
