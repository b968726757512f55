"""A run, live. The page's script follows the stream, and fetches this view again as it moves."""

import json
import shlex
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from organism.errors import InputError
from organism.kernel.autonomy import STAGE_FILES
from organism.kernel.brain import Brain
from organism.kernel.model.usage import Usage
from organism.organs.mind.runs import Run, RunStore

from . import timeline
from .rendering import OpenBrain, missing, page

_SUBJECTS = ("text", "topic", "say")


def router(open_brain: OpenBrain) -> APIRouter:
    pages = APIRouter()

    def shown(template: str, run: str, *, cut_off: bool) -> HTMLResponse:
        with open_brain() as brain:
            try:
                found = brain.views.mind.store.find(run)
            except InputError:
                return missing("There is no such run.")
            return page(template, **_view(brain, found, cut_off=cut_off))

    @pages.get("/board/runs/{run}")
    def run_page(run: str) -> HTMLResponse:
        return shown("run.html", run, cut_off=False)

    @pages.get("/board/runs/{run}/live")
    def run_fragment(run: str, status: str = "") -> HTMLResponse:
        """Only the server, which gave `status`, can tell a queued run from one that was cut off."""
        return shown("run_live.html", run, cut_off=status == "interrupted")

    return pages


def _view(brain: Brain, run: Run, *, cut_off: bool) -> dict[str, Any]:
    mind, store = brain.views.mind, brain.views.mind.store
    family = _family(store, run)
    events = [event for each in family for event in store.events(each.id)]
    stages = timeline.stages(events, {each.id: each.agent for each in family})
    for entry in (entry for stage in stages for entry in stage.entries):
        entry.data = without_paths(brain, entry.data)
    stored = json.loads(run.decision or "{}")
    decision = without_paths(brain, stored)
    status = store.summary(run).status
    tasks = [task for each in family if each.task and (task := mind.task(each.task))]
    return {
        "run": run,
        "title": without_paths(brain, _subject(run)) or (tasks[0].title if tasks else run.agent),
        "status": "queued" if status == "interrupted" and not cut_off else status,
        "children": [store.summary(each) for each in family[1:]],
        "task": tasks[-1] if tasks else None,
        "usage": Usage(**store.usage(run.id)),
        "stages": stages,
        "decision": decision,
        "chosen": _chosen(run, decision),
        "checkpoint": decision.get("checkpoint") if status == "parked" else None,
        "editable": _editable(stored.get("checkpoint") or {}),
        "published": site_address(brain, str(stored.get("location") or "")),
        # With nothing done yet, a refusal would only be repeated.
        "resumable": status != "blocked" or run.steps > 0 or store.cancelled(run.id),
        "cancelled": store.cancelled(run.id),
    }


def _family(store: RunStore, run: Run) -> list[Run]:
    rows = store._sql("SELECT id FROM runs WHERE parent = ? ORDER BY started", run.id)
    return [run, *(each for row in rows for each in _family(store, store.get(row["id"])))]


def _subject(run: Run) -> str:
    request = json.loads(run.request)
    return str(next((request[name] for name in _SUBJECTS if request.get(name)), ""))


def _chosen(run: Run, decision: dict[str, Any]) -> str:
    """The command that `route` took the words to mean."""
    verb = decision.get("verb") if run.agent == "route" else None
    return shlex.join([verb, *decision.get("args", [])]) if verb else ""


def _editable(checkpoint: dict[str, Any]) -> tuple[str, str] | None:
    """The task and the name of the stage file that the question is about."""
    kind, _, place = str(checkpoint.get("file")).partition(":")
    task, _, name = place.partition("/")
    return (task, name) if kind == "task" and checkpoint["name"] in STAGE_FILES else None


def without_paths(brain: Brain, value: Any) -> Any:
    return json.loads(json.dumps(value).replace(f"{brain.workspace.root}/", ""))


def site_address(brain: Brain, location: str) -> str | None:
    location = location.removeprefix(str(brain.workspace.root))
    return location if location.startswith(("/site/", "https://", "http://")) else None
