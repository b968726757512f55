"""The list of runs, and one run live: its script fetches this view again as the stream moves."""

import json
from collections.abc import Sequence
from typing import Any

from fastapi import Response

from organism.doors.http.dismissals import is_dismissed
from organism.errors import InputError
from organism.kernel.model.usage import Usage
from organism.kernel.views import Copyable
from organism.organs.mind.protocol import Task
from organism.organs.mind.runs import Run

from . import outcomes, timeline
from .digest import Digest, errand, items, subject
from .files import editable, is_shown
from .pages import Pages, Visit

_ANSWERS = {"yes": "Yes", "no": "No"}
_AT_A_FILE = {"yes": "Go on", "no": "Stop here"}
_AT_A_CLASH = {"yes": "Replace it", "no": "Keep the old one", "both": "Keep both"}


def add(pages: Pages) -> None:
    @pages.get("/board/runs")
    def every(visit: Visit, show: str = "") -> Response:
        brain, paged = visit.brain, visit.panels.context.paged
        if show in ("waiting", "running", "failed"):
            shown, pager = paged(getattr(Digest.of(brain), show))
        else:
            chat = brain.registry.role("conversation")
            runs = brain.history.runs(limit=-1)
            some, pager = paged([run for run in runs if not run.parent and run.agent != chat])
            shown, show = items(brain, some), ""
        return visit.page("runs.html", items=shown, pager=visit.panels.part(pager), show=show)

    @pages.get("/board/runs/{run}")
    def whole(visit: Visit, run: str) -> Response:
        return _page(visit, "run.html", run, "")

    @pages.get("/board/runs/{run}/live")
    def fragment(visit: Visit, run: str, status: str = "") -> Response:
        return _page(visit, "run_live.html", run, status)

    @pages.get("/board/runs/{run}/outcome")
    def outcome(visit: Visit, run: str) -> Response:
        return _page(visit, "run_said.html", run, "")


def _page(visit: Visit, template: str, id: str, told: str) -> Response:
    brain, history, scrub = visit.brain, visit.brain.history, visit.scrub
    try:
        run = history.run(id)
    except InputError:
        return visit.missing("There is no such run.")
    events = history.events(run.id)
    family = [history.run(id) for id in dict.fromkeys([run.id, *(each.run for each in events)])]
    visit.wording.speak_for({each.agent for each in family})
    stages = timeline.stages(events, {each.id: each.agent for each in family})
    for entry in (entry for stage in stages for entry in stage.entries):
        entry.data = scrub.data(entry.data)
    decision = scrub.data(json.loads(run.decision or "{}"))
    status = _status(history.summary(run).status, told)
    tasks = [task for each in family if each.task and (task := brain.views.mind.task(each.task))]
    task, cancelled = tasks[-1] if tasks else None, history.cancelled(run.id)
    going, ended = status in ("running", "queued"), status in ("done", "blocked") and not cancelled
    outcome = outcomes.of_a_run(visit, family, task) if ended else None
    chosen = decision.get("verb") if run.agent == brain.registry.role("router") else None
    return visit.page(
        template,
        run=run,
        title=_title(visit, run, tasks),
        status=status,
        going=going,
        children=[history.summary(each) for each in family[1:]],
        task=task,
        usage=Usage(**history.usage(run.id)),
        stages=stages,
        decision=decision,
        outcome=outcome,
        chosen=chosen and visit.wording.request([chosen, *decision.get("args", [])]),
        panels=[] if going or outcome else visit.panels.on("run", task=task, decision=decision),
        cancelled=cancelled,
        dismissed=is_dismissed(brain.workspace, run.id, run.updated),
        # With nothing done yet, a refusal would only be repeated.
        resumable=status != "blocked" or run.steps > 0 or cancelled,
        to_mend=_to_mend(visit, task, decision) if status == "failed" else None,
        **_question(visit, run, decision.get("checkpoint") if status == "parked" else None),
    )


def _question(visit: Visit, run: Run, checkpoint: dict[str, Any] | None) -> dict[str, Any]:
    if not (checkpoint and (asked := visit.brain.question(run.id))):
        return {"checkpoint": None}
    file = editable(visit.brain, str(checkpoint["file"])) if asked.editable else None
    words = _AT_A_FILE if file else _AT_A_CLASH if "both" in asked.options else _ANSWERS
    folder = str(asked.worktree) if asked.worktree and visit.panels.context.local else None
    return {
        "checkpoint": checkpoint,
        "asked": timeline.question(checkpoint["question"]),
        "editable": file,
        "about": None if file or not is_shown(str(checkpoint["file"])) else checkpoint["file"],
        "options": {each: words.get(each) or _option(each) for each in checkpoint["options"]},
        "worktree": folder and visit.panels.part(Copyable("The folder to work in", folder)),
    }


def _option(option: str) -> str:
    return option.capitalize() if option.replace(" ", "").isalpha() else option


def _to_mend(visit: Visit, task: Task | None, decision: dict[str, Any]) -> tuple[str, str] | None:
    """The stage file that the error names. Resuming without an edit would only fail again."""
    error = decision.get("error") or ""
    names = [name for name in visit.brain.registry.stage_files if name in error]
    if task and names and (task.folder / (name := min(names, key=error.index))).is_file():
        return editable(visit.brain, f"task:{task.id}/{name}")
    return None


def _status(stored: str, told: str) -> str:
    """The store knows nothing of the server's queue, so the script passes on what the API told."""
    if told in ("queued", "running") and stored != "done":
        return told
    return "queued" if stored == "interrupted" != told else stored


def _title(visit: Visit, run: Run, tasks: Sequence[Task]) -> str:
    if said := visit.scrub.text(subject(visit.brain, run)):
        return said
    return visit.scrub.text(tasks[0].title) if tasks else errand(visit.brain, run)
