"""A task's piece beside its evidence. No model is called."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from organism import Form, Input, Panel, Template, ViewContext
from organism.errors import BrainError, InputError
from organism.packs.writing.checks.reviews import StoredIssue
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.document import Sources
from organism.packs.writing.grounding.rulings import Rulings
from organism.packs.writing.sources import traced
from organism.packs.writing.text.article import OWN_DRAFT
from organism.record import Record
from organism.text import frontmatter

from .marking import Marking
from .versions import Version, changes, versions

R = TypeVar("R", bound=Record)

_LONGEST = 500_000
_WRITTEN = ("", "article", "post", "docs", "research")


def view(ctx: ViewContext) -> Panel | None:
    assert ctx.task
    task, show = ctx.task.id, ctx.query.get("show", "")
    every = [replace(each, text=ctx.hide(each.text)) for each in versions(ctx.mind, task)]
    chosen = next((each for each in reversed(every) if show in ("", each.key)), None)
    idle = all(run.task != task for run in ctx.mind.runs(unfinished=True, limit=-1))
    if not chosen:
        if show:
            return Panel(parts=["This task has no such version."])
        start = [Form("write", "Go on with it", {"task": task})] * (
            idle and ctx.task.state == "active"
        )
        later = "Once there is one, each sentence stands here beside its source."
        written = ctx.task.type in _WRITTEN and not ctx.task.headers.get("repository")
        return Panel("No draft yet", [later, *start]) if written else None
    if len(chosen.text) > _LONGEST:
        raise InputError(f"This piece is over the limit of {_LONGEST:,} characters.", "Split it.")
    values = _evidence(ctx, task, chosen, every)
    values["rework"] = _rework(ctx, task, chosen) if idle else []
    values["addresses"] = _addresses(ctx, task)
    return Panel(parts=[Template(Path(__file__).with_name("evidence.html"), values)])


def _rework(ctx: ViewContext, task: str, version: Version) -> list[Form]:
    saved, file = version.key == "article", version.reference
    if not ctx.mind.read(task, "guideline.md"):
        own = saved and frontmatter.split(version.text)[0].get("kind") == OWN_DRAFT
        return [Form("write", "Look for citations again", {"cite": file}, quiet=True)] * own
    if not saved:
        return [Form("write", "Go on with it", {"task": task})] * (version.key == "draft")
    change = Input("instructions", "What to change", "Such as “make it shorter”.", required=True)
    return [
        Form("write", "Revise it", {"revise": file}, [change], quiet=True),
        Form("write", "Go through the stages again", {"task": task}, quiet=True),
        Form("write", "Make a short post of it", {"from": file}, quiet=True),
    ]


def _addresses(ctx: ViewContext, task: str) -> dict[str, str]:
    """Of each source's note, wherever that is now."""
    kept, found = ctx.mind.sources(task), {}
    with suppress(BrainError):
        for id, trace in traced(ctx.memory, kept.values()).items():
            if trace.source and not trace.withheld:
                lines = [line for line in kept[id].text.split("\n") if line.strip()]
                words = ctx.hide(max(lines, key=len, default=""))
                found[id] = ctx.note(trace.source, kept[id].lines, words)
    return found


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
