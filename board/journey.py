"""The journey's pages: a thread as a chat, beside progress and the other threads."""

import os
from itertools import groupby
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.packs.learning.cards import Cards

from .conversation import Conversation, Place
from .embedded import embedded
from .home import lacks_key, topics
from .places import path_hider
from .problems import explained
from .rendering import OpenBrain, missing, page

_TURNS, _THREADS = 40, 20
_Turns = Annotated[int, Query(ge=1, le=100_000)]


def router(open_brain: OpenBrain) -> APIRouter:
    routes = APIRouter()

    @routes.get("/board/journey")
    @explained(open_brain)
    def new() -> Response:
        with open_brain() as brain:
            return page("journey.html", **_values(brain, os.urandom(5).hex(), _TURNS))

    @routes.get("/board/journey/{thread}")
    @explained(open_brain)
    def known(thread: str, turns: _Turns = _TURNS) -> Response:
        with open_brain() as brain:
            if not brain.views.mind.thread(thread):
                return missing("There is no thread of that name.")
            return page("journey.html", **_values(brain, thread, turns))

    return routes


def _values(brain: Brain, thread: str, turns: int) -> dict[str, Any]:
    mind = brain.views.mind
    rows = _progress(brain)
    return {
        "thread": thread,
        "talk": Conversation.of(brain, thread, turns),
        "more": turns + 5 * _TURNS,
        "threads": [(each, Place.of(each).subject) for each in mind.threads(_THREADS)],
        "progress": [(topic, [*group]) for topic, group in groupby(rows, lambda row: row["topic"])],
        "due": mind.open(Cards).count_due(),
        "next_card": next((card for card in mind.open(Cards).all(limit=50) if card.reviews), None),
        "has_notes": topics(brain) != [],
        "keyless": lacks_key(brain),
        "hide": path_hider(brain),
        "embedded": embedded,
    }


def _progress(brain: Brain) -> list[dict[str, Any]]:
    try:
        return [*brain.consult(brain.request("mastery")).model_dump()["progress"]]
    except BrainError:  # Bad settings. A turn says so, and the history is still worth reading.
        return []
