"""What waits, what is going on, what failed in the last day, and the tasks by state."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from organism.doors.conversation import thread_of
from organism.doors.http.dismissals import is_dismissed
from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.organs.mind.history import History
from organism.organs.mind.protocol import RunSummary, Task, TaskState
from organism.organs.mind.runs import Run

from .wording import label

_OVERNIGHT = timedelta(hours=24)
_RECENT = 6
_ALL = -1
_STATES: tuple[TaskState, ...] = ("draft", "active", "complete")
GROUPS = {
    "active": ("Active", "Nothing is in hand."),
    "stopped": ("Stopped", ""),
    "draft": ("Backlog", "Nothing is filed for later."),
    "complete": ("Complete", "A task ends here once it is published or merged."),
}
"""How a task can stand, each with its title, and what is said if none does."""


@dataclass(frozen=True)
class Item:
    """A run, told from the hand-off where its work now stands."""

    run: RunSummary
    inner: RunSummary
    subject: str
    detail: str
    """The question that it asks, or why it failed."""
    thread: str | None
    cancelled: bool
    dismissible: bool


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
        failed = [run for run in failed if not is_dismissed(brain.workspace, run.id, run.updated)]
        listed = partial(items, brain, tasks=tasks)
        return cls(
            waiting=listed([run for run in unfinished if run.status != "running"]),
            running=listed([run for run in unfinished if run.status == "running"]),
            failed=listed(failed),
            recent=listed(recent[:_RECENT]),
            tasks={state: [task for task in tasks if task.state == state] for state in _STATES},
        )


def items(brain: Brain, runs: list[RunSummary], tasks: list[Task] | None = None) -> list[Item]:
    titles = {task.id: task.title for task in tasks or brain.views.mind.tasks()}
    return [_item(brain, run, titles) for run in runs]


def tasks_by_standing(brain: Brain) -> dict[str, list[Task]]:
    """Within each, those that were last worked on come first."""
    runs = [run for run in brain.history.runs(limit=_ALL) if run.task]
    last = {run.task: [run] for run in reversed(runs)}
    groups: dict[str, list[Task]] = {name: [] for name in GROUPS}
    for task in brain.views.mind.tasks():
        groups[standing(task, last.get(task.id, []))].append(task)
    for tasks in groups.values():
        tasks.sort(key=lambda task: task.headers.get("filed", ""), reverse=True)
        tasks.sort(key=lambda t: last[t.id][0].updated if t.id in last else "", reverse=True)
    return groups


def standing(task: Task, last_run: list[RunSummary]) -> str:
    """Its folder stays among the active when its run is cancelled, refused or fails."""
    stopped = any(run.status in ("blocked", "failed") for run in last_run)
    return "stopped" if task.state == "active" and stopped else task.state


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


def errand(brain: Brain, run: Run) -> str:
    """For a request that has no words: its verb, and the first thing that it names."""
    request = json.loads(run.request)
    with suppress(BrainError):
        kind = brain.verbs.request_type(run.agent)
        defaults = {info.alias or name: info.default for name, info in kind.model_fields.items()}
        for each in brain.verbs.arguments(run.agent):
            if (said := request.get(each.name)) and said != defaults[each.name]:
                named = str(said[0] if each.many else said).rpartition("/")[2] * (said is not True)
                named = f"“{task.title}”" if (task := brain.views.mind.task(named)) else named
                how = label(each.name).lower() if each.spelling[0] == "-" and not task else ""
                return " ".join(filter(None, [f"{label(run.agent)}:", how, named]))
    return label(run.agent)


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
        subject=titles.get(inner.task or "") or subject(brain, outer) or errand(brain, outer),
        detail=asked or decision.get("error") or decision.get("message") or "",
        thread=thread_of(brain, outer) if decision.get("thread") else None,
        cancelled=history.cancelled(run.id),
        dismissible=_failed(history, run)
        and not is_dismissed(brain.workspace, run.id, run.updated),
    )


def _question(run: Run) -> str:
    return str(json.loads(run.pause or run.checkpoint or "{}").get("question", ""))
