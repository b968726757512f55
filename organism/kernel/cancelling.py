"""Stop a run from outside. The request is stored, and whoever holds the run acts on it."""

from dataclasses import replace

from organism.errors import InputError
from organism.kernel.answers import Reply
from organism.organs.mind.runs import Run, RunStore

_UNFINISHED = ("running", "parked")


def request(store: RunStore, run: Run) -> bool:
    """Cancel the run and those under it. False if it had already finished."""
    with store.together():
        line = _line(store, store.get(run.id))
        for each in reversed(line):
            store.set_cancelled(each.id, True)
            if each.status == "parked" or not store.is_held(each.id):
                store.abandon(each.id, message(each.id))
    return bool(line)


def settle(store: RunStore, run: str) -> None:
    """End what a cancelled holder has handed off to and will now not drive."""
    if child := store.get(run).child:
        request(store, store.get(child))


def withdraw(store: RunStore, run: str | None) -> None:
    """Put a cancelled run and those under it back as a crash would have left them."""
    while run and store.cancelled(run):
        found = store.get(run)
        store.set_cancelled(run, False)
        store.save(replace(found, status="running"))
        run = found.child


def refuse_late(run: str, reply: Reply) -> None:
    """For a cancelled run: an answer was meant for the run as it stood before."""
    if reply.text is not None or reply.checkpoint:
        cause = f"Run {run} was cancelled, so that answer was not used."
        raise InputError(cause, "To be asked again, resume it with no answer.")


def message(run: str) -> str:
    return f"Cancelled. Nothing is lost: `brain resume {run}` goes on with it."


def _line(store: RunStore, run: Run) -> list[Run]:
    if run.status not in _UNFINISHED:
        return []
    return [run, *(_line(store, store.get(run.child)) if run.child else [])]
