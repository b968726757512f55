"""The code tasks and their repositories, so that plain words can name one."""

from collections.abc import Iterator
from pathlib import Path

from organism import FacultyContext, Thing


def repositories(ctx: FacultyContext) -> Iterator[Thing]:
    named = (task.headers.get("repository") for task in ctx.mind.tasks())
    for folder in map(Path, dict.fromkeys(filter(None, named))):
        yield Thing(name=folder.name, path=ctx.mind.refer(folder))


def tasks(ctx: FacultyContext) -> Iterator[Thing]:
    for task in ctx.mind.tasks():
        if task.state != "complete" and task.headers.get("repository"):
            yield Thing(name=task.id, title=task.title, touched=task.folder.stat().st_mtime)
