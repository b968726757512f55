"""A task's piece beside its evidence, and the way to publish it. No model is called."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from fastapi import APIRouter, Response

from organism.doors.http.scrubbing import Scrubber, Scrubbers
from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.organs.mind.protocol import Task
from organism.packs.writing.grounding.document import Sources
from organism.record import Record

from .marking import Issue, Marking
from .problems import explained
from .rendering import OpenBrain, missing, page
from .runs import link
from .versions import Version, changes, versions

R = TypeVar("R", bound=Record)

_LONGEST = 500_000
_PLANS = ("guideline", "research")
_WITHOUT_SETTINGS = {
    "site": "your static site",
    "folder": "files to download",
    "linkedin": "text to paste into LinkedIn",
}


def router(open_brain: OpenBrain) -> APIRouter:
    pages = APIRouter()

    @pages.get("/board/tasks/{task}")
    @explained(open_brain)
    def task_page(task: str, show: str = "") -> Response:
        with open_brain() as brain:
            if not (found := brain.views.mind.task(task)):
                return missing("There is no such task. Its folder may have been moved or renamed.")
            scrub = Scrubbers(brain)()
            every = [replace(each, text=scrub.text(each.text)) for each in versions(brain, task)]
            if show and show not in (each.key for each in every):
                return missing("This task has no such version.")
            chosen = next((each for each in reversed(every) if show in ("", each.key)), None)
            values: dict[str, Any] = _about(brain, scrub, found) | {
                "versions": every,
                "version": chosen,
            }
            if not chosen:
                return page("task_unwritten.html", **values)
            if len(chosen.text) > _LONGEST:
                cause = f"This piece is over the limit of {_LONGEST:,} characters. Split it."
                return page("problem.html", status_code=422, heading=found.title, cause=cause)
            return page("task.html", **values, **_evidence(brain, scrub, task, chosen, every))

    return pages


def _about(brain: Brain, scrub: Scrubber, task: Task) -> dict[str, Any]:
    mind, settings = brain.views.mind, brain.workspace.settings
    runs = [run for run in mind.runs(limit=500) if run.task == task.id]
    unfinished = [run for run in runs if run.status in ("parked", "running", "interrupted")]
    own = {name: str(table.get("kind", name)) for name, table in settings.targets.items()}
    return {
        "task": task,
        "runs": runs,
        "unfinished": next(iter(unfinished), None),
        "plans": scrub.data({name: mind.read(task.id, f"{name}.md") for name in _PLANS}),
        "targets": _WITHOUT_SETTINGS | {k: v for k, v in own.items() if k not in _WITHOUT_SETTINGS},
        "target": settings.publish.target,
        # Opening a page must not run the user's own commands.
        "gate_runs_commands": any(command.gate for command in settings.commands.values()),
        "deliveries": _deliveries(brain, scrub, task.id),
    }


def _deliveries(brain: Brain, scrub: Scrubber, task: str) -> list[tuple[str, str, str | None]]:
    """Each target that it went to, its state there, and its address if a browser can open it."""
    with suppress(ValueError, KeyError, TypeError, AttributeError):  # Publish reports the damage.
        stored = json.loads(brain.views.mind.read(task, "deliveries.json") or "{}")
        receipts = {target: scrub.data(each["receipt"]) for target, each in stored.items()}
        return [(to, r["state"], link(r["location"])) for to, r in receipts.items()]
    return []


def _evidence(
    brain: Brain, scrub: Scrubber, task: str, version: Version, every: list[Version]
) -> dict[str, Any]:
    mind, signature = brain.views.mind, brain.workspace.settings.write.signature
    kept = {id: _scrubbed(scrub, source) for id, source in mind.sources(task).items()}
    sources = Sources(kept, scrub.text(mind.read(task, "research.md") or ""))
    stored = [_scrubbed(scrub, issue) for issue in version.review]
    try:
        issues, notice = [_scrubbed(scrub, issue) for issue in _style(brain, version)], ""
    except BrainError as error:
        issues, notice = [], f"Its style was not checked. {scrub.text(str(error))}"
    steps = (
        (before, changes(before.text, version.text, signature))
        for before in reversed(every[: every.index(version)])
    )
    return {
        "marking": Marking(version.text, sources, signature, issues, stored),
        "notice": notice,
        "change": next((step for step in steps if step[1]), None),
    }


def _scrubbed(scrub: Scrubber, record: R) -> R:
    return record.model_validate(scrub.data(record.model_dump()))


def _style(brain: Brain, version: Version) -> list[Issue]:
    with Brain(brain.workspace, registry=brain.registry, model="none") as by_rule:
        file = by_rule.views.mind.locate(version.reference)
        opinion = by_rule.consult(by_rule.request("style", file=file))
    return [Issue.model_validate(issue) for issue in opinion.model_dump()["issues"]]
