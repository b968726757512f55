"""The repositories of the code tasks, so that plain words can name one."""

from collections.abc import Iterator
from pathlib import Path

from organism import FacultyContext, Thing


def repositories(ctx: FacultyContext) -> Iterator[Thing]:
    named = (task.headers.get("repository") for task in ctx.mind.tasks())
    for folder in map(Path, dict.fromkeys(filter(None, named))):
        yield Thing(name=folder.name, path=ctx.mind.refer(folder))
