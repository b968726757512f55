"""A task's piece beside its evidence, and the way to publish it. No model is called."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from organism import Form, Panel, Template, ViewContext
from organism.errors import BrainError, InputError
from organism.packs.writing.checks.reviews import StoredIssue
from organism.packs.writing.delivery.deliveries import published
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.document import Sources
from organism.packs.writing.grounding.rulings import Rulings
from organism.record import Record

from .links import opens
from .marking import Marking
from .versions import Version, changes, versions

R = TypeVar("R", bound=Record)

_LONGEST = 500_000
_WRITTEN = ("", "article", "post", "docs", "research")
_WITHOUT_SETTINGS = {
    "site": "your static site",
    "folder": "files to download",
    "linkedin": "text to paste into LinkedIn",
}


def view(ctx: ViewContext) -> Panel | None:
    assert ctx.task
    task, show = ctx.task.id, ctx.query.get("show", "")
    every = [replace(each, text=ctx.hide(each.text)) for each in versions(ctx.mind, task)]
    chosen = next((each for each in reversed(every) if show in ("", each.key)), None)
    idle = all(run.task != task for run in ctx.mind.runs(unfinished=True, limit=-1))
    if not chosen:
        if show:
            return Panel(parts=["This task has no such version."])
        start = [Form("write", "Write it", {"task": task})] * (
            idle and ctx.task.state != "complete"
        )
        later = "Once there is one, each sentence stands here beside its source."
        written = ctx.task.type in _WRITTEN and not ctx.task.headers.get("repository")
        return Panel("No draft yet", [later, *start]) if written else None
    if len(chosen.text) > _LONGEST:
        raise InputError(f"This piece is over the limit of {_LONGEST:,} characters.", "Split it.")
    again = {"article": "Edit it again", "draft": "Go on with it"}.get(chosen.key)
    can_rework = idle and ctx.mind.read(task, "guideline.md")
    values = _publishing(ctx, task) | _evidence(ctx, task, chosen, every)
    values["rework"] = Form("write", again, {"task": task}) if again and can_rework else None
    return Panel(parts=[Template(Path(__file__).with_name("evidence.html"), values)])


def _publishing(ctx: ViewContext, task: str) -> dict[str, Any]:
    settings = ctx.settings
    own = {name: str(table.get("kind", name)) for name, table in settings.targets.items()}
    return {
        "targets": _WITHOUT_SETTINGS | {k: v for k, v in own.items() if k not in _WITHOUT_SETTINGS},
        "target": settings.publish.target,
        # Opening a page must not run the user's own commands.
        "gate_runs_commands": any(command.gate for command in settings.commands.values()),
        "deliveries": _deliveries(ctx, task),
    }


def _deliveries(ctx: ViewContext, task: str) -> list[tuple[str, str, str | None]]:
    """Each target that it went to, its state there, and its address if a browser can open it."""
    with suppress(InputError):  # Publish reports the damage.
        found = (each for each in published(ctx.mind, task) if each.state != "withdrawn")
        return [(p.target, p.state, opens(ctx.hide(p.address or p.location))) for p in found]
    return []


def _evidence(
    ctx: ViewContext, task: str, version: Version, every: list[Version]
) -> dict[str, Any]:
    def hidden(record: R) -> R:
        return record.model_validate(ctx.hide(record.model_dump()))

    signature = ctx.settings.write.signature
    kept = {id: hidden(source) for id, source in ctx.mind.sources(task).items()}
    sources = Sources(kept, ctx.hide(ctx.mind.read(task, "research.md") or ""))
    try:
        found = ctx.consult("style", file=ctx.mind.locate(version.reference)).issues
        issues = [StoredIssue.model_validate(ctx.hide(each.model_dump())) for each in found]
        notice = ""
    except BrainError as error:
        issues, notice = [], f"Its style was not checked. {ctx.hide(str(error))}"
    rulings = Rulings.of(ctx.mind.read(task, version.review_file) or "")
    judged = [*map(rulings.applied, Checker(ctx).article(version.text, sources, signature))]
    steps = (
        (before, changes(before.text, version.text, signature))
        for before in reversed(every[: every.index(version)])
    )
    return {
        "versions": every,
        "version": version,
        "marking": Marking(
            version.text, sources, signature, issues, [*map(hidden, version.review)], judged
        ),
        "notice": notice,
        "change": next((step for step in steps if step[1]), None),
    }
