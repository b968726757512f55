"""What waits, what is going on, what failed in the last day, and the tasks by state."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from organism.kernel.brain import Brain
from organism.organs.mind.protocol import RunSummary, Task, TaskState
from organism.organs.mind.runs import Run, RunStore

_OVERNIGHT = timedelta(hours=24)
_RECENT = 6
_ALL = -1
_STATES: tuple[TaskState, ...] = ("draft", "active", "complete")


@dataclass(frozen=True)
class Item:
    """A run, told from the hand-off where its work now stands."""

    run: RunSummary
    inner: RunSummary
    subject: str
    detail: str
    """The question that it asks, or why it failed."""
    thread: str | None


@dataclass(frozen=True)
class Digest:
    waiting: list[Item]
    running: list[Item]
    failed: list[Item]
    recent: list[Item]
    tasks: dict[TaskState, list[Task]]

    @classmethod
    def of(cls, brain: Brain) -> "Digest":
        mind = brain.views.mind
        tasks = mind.tasks()
        titles = {task.id: task.title for task in tasks}

        def items(runs: list[RunSummary]) -> list[Item]:
            return [_item(mind.store, run, titles) for run in runs]

        since = (datetime.now(UTC) - _OVERNIGHT).isoformat()
        limit = 200
        while len(latest := mind.runs(limit=limit)) == limit and latest[-1].updated > since:
            limit *= 4
        unfinished = mind.runs(unfinished=True, limit=_ALL)
        unfinished = [run for run in unfinished if _stands_alone(mind.store, run)]
        ended = [run for run in latest if run.status in ("done", "blocked", "failed")]
        ended = [run for run in ended if _stands_alone(mind.store, run)]
        failed = [run for run in ended if run.updated > since and _failed(mind.store, run)]
        # Every turn of a conversation is a run, and they would crowd out the rest.
        recent = [run for run in ended if run.agent != "journey" and run not in failed]
        return cls(
            waiting=items([run for run in unfinished if run.status != "running"]),
            running=items([run for run in unfinished if run.status == "running"]),
            failed=items(failed),
            recent=items(recent[:_RECENT]),
            tasks={state: [task for task in tasks if task.state == state] for state in _STATES},
        )


def _stands_alone(store: RunStore, run: RunSummary) -> bool:
    """False for a hand-off that its parent speaks for."""
    if not run.parent:
        return True
    parent = store.get(run.parent)
    if parent.status == "running" and parent.child == run.id:
        return False
    return parent.go_on and not store.awaits(parent, store.get(run.id))


def _failed(store: RunStore, run: RunSummary) -> bool:
    """A run that the gate stopped needs a mend as much as one that broke."""
    if run.status != "blocked":
        return run.status == "failed"
    return bool(json.loads(store.get(run.id).decision or "{}").get("verdict") == "RED")


def _item(store: RunStore, run: RunSummary, titles: dict[str, str]) -> Item:
    outer = inner = store.get(run.id)
    while inner.child and not inner.pause and (not inner.go_on or store.paused(inner.child)):
        child = store.get(inner.child)
        if child.status != outer.status:
            break
        inner = child
    decision, request = json.loads(outer.decision or "{}"), json.loads(outer.request)
    asked = _question(inner) if run.status == "parked" else ""
    words = (request.get(field) for field in ("text", "topic", "say"))
    return Item(
        run=run,
        inner=store.summary(inner),
        subject=titles.get(inner.task or "") or str(next(filter(None, words), "")),
        detail=asked or decision.get("error") or decision.get("message") or "",
        thread=(decision.get("thread") or None) if run.agent == "journey" else None,
    )


def _question(run: Run) -> str:
    return str(json.loads(run.pause or run.checkpoint or "{}").get("question", ""))
