"""Take turns with whichever conductor has the role `conversation` in the registry."""

import json
from typing import Any

from organism.errors import InputError
from organism.kernel import answers
from organism.kernel.brain import Brain
from organism.kernel.contract import Request
from organism.kernel.registry import Registry
from organism.organs.mind.runs import Run
from organism.organs.mind.threads import refuse_stale

MOVED_ON = "This conversation has gone on elsewhere, so that reply was not used. It is now here:"


def verb(registry: Registry) -> str:
    if name := registry.role("conversation"):
        return name
    cause = "No conductor holds conversations in this workspace."
    raise InputError(cause, "Switch on a pack that has one, under [packs] in brain.toml.")


def request(
    brain: Brain, thread: str | None, said: str | None, turn: int | None = None
) -> Request[Any]:
    return brain.request(verb(brain.registry), thread=thread, say=said, turn=turn)


def last_turn(brain: Brain, thread: str) -> tuple[int, str]:
    """Its number and its reply, for a door whose person has fallen behind."""
    known, turns = brain.history.thread(thread), brain.history.turns(thread, 1)
    return (known.turns, turns[0].reply) if known and turns else (0, "")


def thread_of(brain: Brain, run: Run) -> str | None:
    """The thread of which the run is a turn."""
    if run.agent != brain.registry.role("conversation"):
        return None
    return str(json.loads(run.request).get("thread") or run.id)


def answered_by(brain: Brain, thread: str, said: str, turn: int | None) -> Run | None:
    """The thread's parked turn, if these words answer its question. Other words are a new turn."""
    known = brain.history.thread(thread)
    refuse_stale(known, turn)
    if not known or not known.run or (run := brain.history.run(known.run)).status != "parked":
        return None
    try:
        answers.match(brain.question(run.id), answers.Reply(said))
    except InputError:
        return None
    return run
