"""Take turns with whichever conductor has the role `conversation` in the registry."""

import json
from typing import Any

from organism.errors import InputError
from organism.kernel import answers
from organism.kernel.brain import Brain
from organism.kernel.contract import Request
from organism.kernel.registry import Registry
from organism.organs.mind.runs import Run


def verb(registry: Registry) -> str:
    if name := registry.role("conversation"):
        return name
    cause = "No conductor holds conversations in this workspace."
    raise InputError(cause, "Switch on a pack that has one, under [packs] in brain.toml.")


def request(brain: Brain, thread: str | None, said: str | None) -> Request[Any]:
    return brain.request(verb(brain.registry), thread=thread, say=said)


def thread_of(brain: Brain, run: Run) -> str | None:
    """The thread of which the run is a turn."""
    if run.agent != brain.registry.role("conversation"):
        return None
    return str(json.loads(run.request).get("thread") or run.id)


def answered_by(brain: Brain, thread: str, said: str) -> Run | None:
    """The thread's parked turn, if these words answer its question. Other words are a new turn."""
    known = brain.history.thread(thread)
    if not known or not known.run or (run := brain.history.run(known.run)).status != "parked":
        return None
    try:
        answers.match(brain.question(run.id), answers.Reply(said))
    except InputError:
        return None
    return run
