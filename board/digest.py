"""What waits, what is going on, what failed in the last day, and the tasks by state."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from organism.doors.conversation import thread_of
from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.organs.mind.history import History
from organism.organs.mind.protocol import RunSummary, Task, TaskState
from organism.organs.mind.runs import Run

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
        history, tasks = brain.history, brain.views.mind.tasks()
        titles = {task.id: task.title for task in tasks}

        def items(runs: list[RunSummary]) -> list[Item]:
            return [_item(brain, run, titles) for run in runs]

        since = (datetime.now(UTC) - _OVERNIGHT).isoformat()
        limit = 200
        while len(latest := history.runs(limit=limit)) == limit and latest[-1].updated > since:
            limit *= 4
        unfinished = history.runs(unfinished=True, limit=_ALL)
        unfinished = [run for run in unfinished if _stands_alone(history, run)]
        ended = [run for run in latest if run.status in ("done", "blocked", "failed")]
        ended = [run for run in ended if _stands_alone(history, run)]
        failed = [run for run in ended if run.updated > since and _failed(history, run)]
        # Every turn of a conversation is a run, and they would crowd out the rest.
        chat = brain.registry.role("conversation")
        recent = [run for run in ended if run.agent != chat and run not in failed]
        return cls(
            waiting=items([run for run in unfinished if run.status != "running"]),
            running=items([run for run in unfinished if run.status == "running"]),
            failed=items(failed),
            recent=items(recent[:_RECENT]),
            tasks={state: [task for task in tasks if task.state == state] for state in _STATES},
        )


def _stands_alone(history: History, run: RunSummary) -> bool:
    """False for a hand-off that its parent speaks for."""
    if not run.parent:
        return True
    parent = history.run(run.parent)
    if parent.status == "running" and parent.child == run.id:
        return False
    return parent.go_on and not history.waiting_parent(history.run(run.id))


def _failed(history: History, run: RunSummary) -> bool:
    """A run that the gate stopped needs a mend as much as one that broke."""
    if run.status != "blocked":
        return run.status == "failed"
    return bool(json.loads(history.run(run.id).decision or "{}").get("verdict") == "RED")


def subject(brain: Brain, run: Run) -> str:
    """What was asked for, in the person's words: the request's first text argument."""
    request = json.loads(run.request)
    if run.agent == brain.registry.role("conversation"):
        return str(request.get("say") or "")
    with suppress(BrainError):  # Its agent is gone, or will not load.
        for each in brain.verbs.arguments(run.agent):
            if each.kind == "text" and each.spelling[0] != "-" and (said := request.get(each.name)):
                return " ".join(map(str, said)) if each.many else str(said)
    return ""


def _item(brain: Brain, run: RunSummary, titles: dict[str, str]) -> Item:
    history = brain.history
    outer = inner = history.run(run.id)
    while inner.child and not inner.pause:
        child = history.run(inner.child)
        if child.status != outer.status or (inner.go_on and not history.waiting_parent(child)):
            break
        inner = child
    decision = json.loads(outer.decision or "{}")
    asked = _question(inner) if run.status == "parked" else ""
    return Item(
        run=run,
        inner=history.summary(inner),
        subject=titles.get(inner.task or "") or subject(brain, outer),
        detail=asked or decision.get("error") or decision.get("message") or "",
        thread=thread_of(brain, outer) if decision.get("thread") else None,
    )


def _question(run: Run) -> str:
    return str(json.loads(run.pause or run.checkpoint or "{}").get("question", ""))
