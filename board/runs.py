"""A run, live. The page's script follows the stream, and fetches this view again as it moves."""

import json
import shlex
from typing import Any

from fastapi import Response

from organism.errors import InputError
from organism.kernel.model.usage import Usage
from organism.organs.mind.runs import Run

from . import timeline
from .digest import subject
from .pages import Pages, Visit


def add(pages: Pages) -> None:
    @pages.get("/board/runs/{run}")
    def whole(visit: Visit, run: str) -> Response:
        return _page(visit, "run.html", run, "")

    @pages.get("/board/runs/{run}/live")
    def fragment(visit: Visit, run: str, status: str = "") -> Response:
        return _page(visit, "run_live.html", run, status)


def _page(visit: Visit, template: str, id: str, told: str) -> Response:
    brain, history, scrub = visit.brain, visit.brain.history, visit.scrub
    try:
        run = history.run(id)
    except InputError:
        return visit.missing("There is no such run.")
    events = history.events(run.id)
    family = [history.run(id) for id in dict.fromkeys([run.id, *(each.run for each in events)])]
    stages = timeline.stages(events, {each.id: each.agent for each in family})
    for entry in (entry for stage in stages for entry in stage.entries):
        entry.data = scrub.data(entry.data)
    decision = scrub.data(json.loads(run.decision or "{}"))
    status = _status(history.summary(run).status, told)
    checkpoint = decision.get("checkpoint") if status == "parked" else None
    question = brain.question(run.id) if checkpoint else None
    tasks = [task for each in family if each.task and (task := brain.views.mind.task(each.task))]
    task, cancelled = tasks[-1] if tasks else None, history.cancelled(run.id)
    going = status in ("running", "queued")
    return visit.page(
        template,
        run=run,
        title=scrub.text(subject(brain, run)) or _name(run, tasks[0].title if tasks else ""),
        status=status,
        going=going,
        children=[history.summary(each) for each in family[1:]],
        task=task,
        usage=Usage(**history.usage(run.id)),
        stages=stages,
        decision=decision,
        chosen=_chosen(decision) if run.agent == brain.registry.role("router") else "",
        checkpoint=checkpoint,
        asked=timeline.question(checkpoint["question"]) if checkpoint else None,
        editable=_stage_file(checkpoint) if checkpoint and question and question.editable else None,
        panels=[] if going else visit.panels.on("run", task=task, decision=decision),
        cancelled=cancelled,
        # With nothing done yet, a refusal would only be repeated.
        resumable=status != "blocked" or run.steps > 0 or cancelled,
    )


def _status(stored: str, told: str) -> str:
    """The store knows nothing of the server's queue, so the script passes on what the API told."""
    if told in ("queued", "running") and stored != "done":
        return told
    return "queued" if stored == "interrupted" != told else stored


def _name(run: Run, task: str) -> str:
    return f"{run.agent.capitalize()} “{task}”" if task else run.agent.capitalize()


def _chosen(decision: dict[str, Any]) -> str:
    """The command that the router took the words to mean."""
    verb = decision.get("verb")
    return shlex.join([verb, *decision.get("args", [])]) if verb else ""


def _stage_file(checkpoint: dict[str, Any]) -> tuple[str, str] | None:
    """The task and the name of the stage file that the question is about."""
    kind, _, place = str(checkpoint["file"]).partition(":")
    task, _, name = place.partition("/")
    return (task, name) if kind == "task" else None
