"""On a task's page: where its article is published, and the way to preview and publish it."""

from pathlib import Path

from organism import Copyable, Form, Link, Panel, Template, ViewContext
from organism.packs.writing.delivery.deliveries import digest

from .standing import controls, posts, results, stale
from .versions import saved_article

_HERE = Path(__file__).parent
_WITHOUT_SETTINGS = {
    "site": "your static site",
    "folder": "files to download",
    "linkedin": "text to paste into LinkedIn",
}


def standing(ctx: ViewContext) -> Panel | None:
    """Above the text, so that on a phone the result comes first."""
    assert ctx.task
    task = ctx.task.id
    if not (saved := saved_article(ctx.mind, task)):
        return None
    article, text = saved
    parts = []
    if rows := posts(ctx, task):
        listed = []
        for post in rows:
            made = results(ctx, post)
            links = [each for each in made if isinstance(each, Link)]
            texts = [each for each in made if isinstance(each, Copyable)]
            listed.append((post, [*links, *controls(post, task, article)], texts))
        parts.append(Panel("Where it went", [Template(_HERE / "posts.html", {"posts": listed})]))
    if affected := stale(ctx, task, text):
        values = {
            "affected": affected,
            "refresh": Form("write", "Refresh it", {"refresh": article}),
        }
        parts.append(Panel("Its notes have changed", [Template(_HERE / "stale.html", values)]))
    return Panel(parts=parts) if parts else None


def view(ctx: ViewContext) -> Panel | None:
    assert ctx.task
    saved = saved_article(ctx.mind, ctx.task.id)
    if not saved or ctx.query.get("show", "article") != "article":
        return None
    return Panel(parts=[form(ctx, *saved)])


def form(ctx: ViewContext, article: str, text: str) -> Template:
    settings = ctx.settings
    own = {name: str(table.get("kind", name)) for name, table in settings.targets.items()}
    values = {
        "article": article,
        "targets": _WITHOUT_SETTINGS | {k: v for k, v in own.items() if k not in _WITHOUT_SETTINGS},
        "target": settings.publish.target,
        # Opening a page must not run the user's own commands.
        "gate_runs_commands": any(command.gate for command in settings.commands.values()),
        # The gate is asked again when this changes.
        "version": digest(text)[:12],
    }
    return Template(_HERE / "publishing.html", values)
