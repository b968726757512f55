"""The saved articles, so that plain words can name one."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from organism import BrainError, FacultyContext, Thing, read_text
from organism.text import frontmatter


def articles(ctx: FacultyContext) -> Iterator[Thing]:
    """An article is touched by an edit, and by any run on its task, such as a delivery."""
    worked = {run.task: run.updated for run in reversed(ctx.mind.runs()) if run.task}
    for file in ctx.mind.locate("workspace:articles").glob("*.md"):
        if not file.is_file():
            continue
        title, touched = "", file.stat().st_mtime
        with suppress(BrainError):
            facts, body, _ = frontmatter.split(read_text(file))
            headings = (line[2:] for line in body.splitlines() if line.startswith("# "))
            title = str(facts.get("title") or next(headings, ""))
            if run := worked.get(str(facts.get("task"))):
                touched = max(touched, datetime.fromisoformat(run).timestamp())
        yield Thing(name=file.name, title=title, path=ctx.mind.refer(file), touched=touched)
