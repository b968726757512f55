"""A code task's plan, review, tests and diff, from the files in its folder. Git is not run."""

from pathlib import Path
from urllib.parse import quote

from organism import Form, Input, Link, Panel, Template, ViewContext
from organism.packs.coding.commands import last_lines
from organism.packs.coding.records import DIFF, PLAN, Change, Delivery, Reviewed, TestRun

_MOST_LINES = 4_000
_KINDS = {"+": "added", "-": "removed", "@": "place"}


def view(ctx: ViewContext) -> Panel | None:
    if not (ctx.task and ctx.task.headers.get("repository")):
        return None
    mind, task = ctx.mind, ctx.task.id
    change, delivery = Change.read(mind, task), Delivery.read(mind, task)
    plan, review, tests = mind.read(task, PLAN), Reviewed.read(mind, task), TestRun.read(mind, task)
    if not plan and ctx.task.type in ("article", "post", "chore"):
        return None
    idle = all(run.task != task for run in mind.runs(unfinished=True, limit=-1))
    buttons: list[Form | Link] = []
    onward: list[Panel] = []
    if delivery and delivery.pull_request:
        buttons.append(Link("Open the pull request", delivery.pull_request))
    if idle and ctx.task.state == "active":
        buttons += [Form("prm", "Merge it", {"task": task})] * bool(delivery)
        further = Input("instructions", "A further change", "Leave it empty to go on as planned.")
        onward = [Panel("Go on", [Form("code", "Go on with it", {"task": task}, [further])])]
    file = ctx.task.folder / DIFF
    lines = file.read_text("utf-8", "replace").split("\n")[:-1] if file.exists() else []
    values = {
        "repository": ctx.task.headers["repository"],
        "change": change and change.model_dump(),
        "delivery": delivery and delivery.model_dump(),
        "plan": plan,
        "review": review and review.model_dump(),
        "tests": tests and tests.model_dump() | {"output": last_lines(tests.output, 200)},
        "files": _files(lines[:_MOST_LINES]),
        "cut": max(len(lines) - _MOST_LINES, 0),
    }
    page = Template(Path(__file__).with_name("change.html"), ctx.hide(values))
    return Panel(parts=[*[buttons] * bool(buttons), page, *onward])


def link(ctx: ViewContext) -> Panel | None:
    if not (ctx.task and ctx.mind.read(ctx.task.id, PLAN)):
        return None
    address = f"/board/tasks/{quote(ctx.task.id)}"
    return Panel(parts=[Link("See its plan, diff, tests and review", address)])


def _files(lines: list[str]) -> list[dict[str, object]]:
    """Each file has three lines of heading, of which the last two name it."""
    files: list[dict[str, object]] = []
    starts = [at for at, line in enumerate(lines[:-2]) if line.startswith("diff --git ")]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        old, new = (line[4:] for line in lines[start + 1 : start + 3])
        rows = [[_KINDS.get(line[:1], ""), line[:2000]] for line in lines[start + 3 : end]]
        deleted = not new.startswith("b/")
        files.append({"path": (old if deleted else new)[2:], "deleted": deleted, "rows": rows})
    return files
