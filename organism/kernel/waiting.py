"""Park a run until a reader gives something new: the kernel's side of the step `Wait`."""

import time
from typing import Any

from organism.kernel import interrupt
from organism.kernel.contract import Checkpoint
from organism.kernel.journal import Journal
from organism.kernel.model.usage import Usage
from organism.kernel.senses_cache import KeptSenses
from organism.kernel.steps import Wait
from organism.organs.senses.protocol import Senses
from organism.record import Record

POLICY = "change"
_FIRST_GAP_SECONDS, _LONGEST_GAP_SECONDS = 0.25, 15.0


class _Watched(Record):
    reader: str
    argument: str
    seen: str
    patience: float


def begin(journal: Journal, senses: Senses, step: Wait[Any]) -> Checkpoint:
    seen = KeptSenses(senses, journal).read(step.reader, step.argument)
    watched = _Watched(
        reader=step.reader, argument=step.argument, seen=seen, patience=step.patience
    )
    journal.put(f"wait/{journal.run.steps + 1}", watched.model_dump_json(), Usage())
    question = step.message or f"Nothing new from {step.reader} {step.argument}".strip() + "."
    asked = Checkpoint(name="wait", question=question, options=["check"], policy=POLICY)
    return journal.with_policy(asked)


def changed(journal: Journal, senses: Senses, message: str) -> str | None:
    """The reader's name, if it gives something new before the step's patience runs out."""
    watched = _Watched.model_validate_json(journal.get(f"wait/{journal.run.steps}") or "")
    deadline, gap = time.monotonic() + watched.patience, _FIRST_GAP_SECONDS
    while (value := senses.read(watched.reader, watched.argument)) == watched.seen:
        if (left := deadline - time.monotonic()) <= 0:
            return None
        if gap == _FIRST_GAP_SECONDS:
            journal.emit("status", {"message": message})
        interrupt.sleep(min(gap, left))
        gap = min(2 * gap, _LONGEST_GAP_SECONDS)
    KeptSenses(senses, journal).keep(watched.reader, watched.argument, value)
    return watched.reader
