"""The things that the core keeps, for `[things]` in the registry."""

from collections.abc import Iterator

from organism import FacultyContext, Thing
from organism.text.markdown import plain


def tasks(ctx: FacultyContext) -> Iterator[Thing]:
    for task in ctx.mind.tasks():
        if task.state != "complete":
            yield Thing(name=task.id, title=task.title, touched=task.folder.stat().st_mtime)


def dropped(ctx: FacultyContext) -> Iterator[Thing]:
    for file in ctx.mind.locate("workspace:mind/dropped").glob("*/task.md"):
        title = plain(file.read_text("utf-8-sig", "replace").partition("\n")[0])
        yield Thing(name=file.parent.name, title=title, touched=file.parent.stat().st_mtime)


def commands(ctx: FacultyContext) -> Iterator[Thing]:
    return (Thing(name=name) for name in ctx.settings.commands)
