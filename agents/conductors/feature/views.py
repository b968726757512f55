"""Starting a task from the board."""

from organism import Form, Link, Panel, ViewContext


def choosing(ctx: ViewContext) -> Panel | None:
    if sum(task.state == "draft" for task in ctx.mind.tasks()) < 2:
        return None
    how = "It ranks the backlog by priority and by what your notes hold, and asks before it starts."
    return Panel("What next?", [how, Form("feature", "Choose for me", quiet=True)])


def start(ctx: ViewContext) -> Panel | None:
    assert ctx.task
    id = ctx.task.id
    if run := next((r for r in ctx.mind.runs(unfinished=True, limit=-1) if r.task == id), None):
        words = "Answer" if run.status == "parked" else "Follow"
        return Panel(parts=[Link(words, f"/board/runs/{run.id}")])
    if ctx.task.state != "draft" or ctx.task.type == "chore":
        return None
    return Panel(parts=[Form("feature", "Start", {"task": id})])
