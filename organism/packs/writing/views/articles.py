"""The Writing page: start a piece, have your own draft cited, and see how each article stands."""

from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from organism import Form, Input, Link, Panel, Template, ViewContext, read_text
from organism.errors import InputError
from organism.packs.writing.delivery import editions
from organism.packs.writing.text.fields import title_of

from . import publishing
from .standing import posts, stale

_ON_A_PAGE = 10
_WRITE = Form(
    "write",
    "Write it",
    ask=[Input("topic", "Topic", "You see the guideline, research and draft in turn.", 1, True)],
    more=[
        Input("format", help="An article, a short post or a how-to."),
        Input("instructions", lines=2),
        Input("profile", "Voice", "The name of one of your profiles."),
        Input("web", "Research on the web too", ""),
    ],
)
_DRAFT = Input(
    "cite",
    "Your draft",
    "Its words stay as they are, and each sentence that your notes bear out gets a citation. "
    "A first line such as `# My title` is its title.",
    lines=4,
    required=True,
    pasted=True,
)


def view(ctx: ViewContext) -> Panel:
    files = [each for each in ctx.mind.locate("workspace:articles").glob("*.md") if each.is_file()]
    files.sort(key=lambda file: -file.stat().st_mtime)
    if chosen := next((each for each in files if each.name == ctx.query.get("article")), None):
        reference = ctx.mind.refer(chosen)
        edit = Link(f"Edit {chosen.name}", f"/board/file?{urlencode({'id': reference})}")
        return Panel(parts=[[edit], publishing.form(ctx, reference, read_text(chosen))])
    shown, pager = ctx.paged(files, _ON_A_PAGE)
    tasks = {editions.current_article(ctx.mind, id): id for id in editions.task_ids(ctx.mind)}
    values = {
        "write": Panel("Write from your notes", [_WRITE]),
        "cite": Panel("Cite a draft of your own", [Form("write", "Add citations", ask=[_DRAFT])]),
        "articles": [_row(ctx, file, tasks.get(file)) for file in shown],
        "pager": pager,
        "has_notes": bool(ctx.memory.topics()),
    }
    return Panel(parts=[Template(Path(__file__).with_name("articles.html"), values)])


def _row(ctx: ViewContext, file: Path, task: str | None) -> dict[str, Any]:
    text = ""
    with suppress(InputError):  # Its own page says why.
        text = read_text(file)
    named = found.title if task and (found := ctx.mind.task(task)) else file.stem
    title = title_of(text) or named
    alone = f"/board/views/writing?{urlencode({'article': file.name})}"
    return {
        "title": ctx.hide(title),
        "name": file.name,
        "address": f"/board/tasks/{quote(task)}" if task else alone,
        "posts": posts(ctx, task) if task else [],
        "stale": len(stale(ctx, task, text)) if task else 0,
    }
