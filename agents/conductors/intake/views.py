"""Filing, dropping and restoring a task on the board."""

from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote

from organism import Form, Input, InputError, Link, Panel, Rows, Task, ViewContext, read_text
from organism.text.headers import read_title

_IDEA = Input("text", "The idea", "Something to write about, or to change in code.", 3, True)
_REPOSITORY = Input("repo", "Repository", "For a change to code, the folder of your clone.")


def filing(ctx: ViewContext) -> Panel:
    more: list[str | Input] = ["type", "size", Input("priority", help=""), "autonomy", "issue"]
    form = Form("intake", "File it", ask=[_IDEA, _REPOSITORY], more=more, stay=True)
    return Panel("File a task", [form])


def dropped(ctx: ViewContext) -> Panel | None:
    rows: list[list[str | Form]] = [[title, _restore(id)] for id, title in _dropped(ctx)]
    return Panel("Dropped", [Rows(["Task", ""], rows)]) if rows else None


def drop(ctx: ViewContext) -> Panel | None:
    assert ctx.task
    if ctx.task.state == "complete":  # Its folder is the record of what went where.
        return None
    return Panel(parts=[Form("intake", "Drop", {"drop": ctx.task.id}, stay=True, quiet=True)])


def outcome(ctx: ViewContext) -> Panel | None:
    done, asked = ctx.decision, ctx.request
    if done["status"] != "done" or not done["title"]:
        return None
    title, id = f"“{done['title']}”", str(done["task"] or asked["drop"]).rpartition("/")[2]
    if asked["drop"]:
        return Panel(parts=[f"Dropped {title}. Nothing was deleted.", _restore(id)])
    opens = Link("Open the task", f"/board/tasks/{quote(id.removeprefix('task:'))}")
    if asked["restore"]:
        return Panel(parts=[f"{title} is back.", opens])
    if done["duplicate"]:
        same = {k: v for k, v in asked.items() if v and k not in ("repo", "offered")}
        same |= {"repo": task.headers["repository"]} if (task := _coded(ctx, id)) else {}
        again = Form("intake", "File it anyway", same | {"again": True}, stay=True, quiet=True)
        return Panel(parts=[f"That is already filed, as {title}.", [opens, again]])
    similar = [f"“{task.title}”" for each in done["similar"] if (task := ctx.mind.task(each))]
    told = f"Filed {title} in the backlog, as a {done['size']} {done['type']} task."
    return Panel(parts=[told + f" It is much like {', '.join(similar)}." * bool(similar), opens])


def _coded(ctx: ViewContext, id: str) -> Task | None:
    task = ctx.mind.task(id.removeprefix("task:"))
    return task if task and task.headers.get("repository") else None


def _restore(id: str) -> Form:
    return Form("intake", "Restore", {"restore": id}, stay=True, quiet=True)


def _dropped(ctx: ViewContext) -> Iterator[tuple[str, str]]:
    for file in sorted(ctx.mind.locate("workspace:mind/dropped").glob("*/task.md")):
        title = ""
        with suppress(InputError):
            title = read_title(read_text(file))
        yield file.parent.name, title or file.parent.name
