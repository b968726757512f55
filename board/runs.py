"""A run, live. The page's script follows the stream, and fetches this view again as it moves."""

import json
import shlex
from typing import Any

from fastapi import APIRouter, Response

from organism.doors.http.scrubbing import Scrubbers
from organism.errors import InputError
from organism.kernel.brain import Brain
from organism.kernel.model.usage import Usage
from organism.organs.mind.runs import Run

from . import timeline
from .problems import explained
from .rendering import OpenBrain, missing, page

_SUBJECTS = ("text", "topic", "say")


def router(open_brain: OpenBrain) -> APIRouter:
    pages = APIRouter()

    @explained(open_brain)
    def shown(template: str, run: str, told: str) -> Response:
        with open_brain() as brain:
            try:
                found = brain.views.mind.store.find(run)
            except InputError:
                return missing("There is no such run.")
            return page(template, **_view(brain, found, told))

    @pages.get("/board/runs/{run}")
    def run_page(run: str) -> Response:
        return shown("run.html", run, "")

    @pages.get("/board/runs/{run}/live")
    def run_fragment(run: str, status: str = "") -> Response:
        return shown("run_live.html", run, status)

    return pages


def link(location: str) -> str | None:
    """A delivery's location, once scrubbed, if a browser can open it."""
    return location if location.startswith(("/site/", "https://", "http://")) else None


def _view(brain: Brain, run: Run, told: str) -> dict[str, Any]:
    mind, store, scrub = brain.views.mind, brain.views.mind.store, Scrubbers(brain)()
    events = store.log.of_family(run.id)
    family = [store.get(id) for id in dict.fromkeys([run.id, *(event.run for event in events)])]
    stages = timeline.stages(events, {each.id: each.agent for each in family})
    for entry in (entry for stage in stages for entry in stage.entries):
        entry.data = scrub.data(entry.data)
    decision = scrub.data(json.loads(run.decision or "{}"))
    status = _status(store.summary(run).status, told)
    checkpoint = decision.get("checkpoint") if status == "parked" else None
    tasks = [task for each in family if each.task and (task := mind.task(each.task))]
    cancelled = store.cancelled(run.id)
    return {
        "run": run,
        "title": scrub.text(_subject(run)) or _name(run, tasks[0].title if tasks else ""),
        "status": status,
        "children": [store.summary(each) for each in family[1:]],
        "task": tasks[-1] if tasks else None,
        "usage": Usage(**store.usage(run.id)),
        "stages": stages,
        "decision": decision,
        "chosen": _chosen(run, decision),
        "checkpoint": checkpoint,
        "asked": timeline.question(checkpoint["question"]) if checkpoint else None,
        "editable": _editable(checkpoint) if checkpoint else None,
        "published": link(str(decision.get("location"))),
        "cancelled": cancelled,
        # With nothing done yet, a refusal would only be repeated.
        "resumable": status != "blocked" or run.steps > 0 or cancelled,
    }


def _status(stored: str, told: str) -> str:
    """The store knows nothing of the server's queue, so the script passes on what the API told."""
    if told in ("queued", "running") and stored != "done":
        return told
    return "queued" if stored == "interrupted" != told else stored


def _subject(run: Run) -> str:
    request = json.loads(run.request)
    return str(next((request[name] for name in _SUBJECTS if request.get(name)), ""))


def _name(run: Run, task: str) -> str:
    return f"{run.agent.capitalize()} “{task}”" if task else run.agent.capitalize()


def _chosen(run: Run, decision: dict[str, Any]) -> str:
    """The command that `route` took the words to mean."""
    verb = decision.get("verb") if run.agent == "route" else None
    return shlex.join([verb, *decision.get("args", [])]) if verb else ""


def _editable(checkpoint: dict[str, Any]) -> tuple[str, str] | None:
    """The task and the name of the stage file that the question is about."""
    kind, _, place = str(checkpoint["file"]).partition(":")
    task, _, name = place.partition("/")
    return (task, name) if kind == "task" and checkpoint.get("editable") else None
