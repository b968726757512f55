"""The ways to writing from other pages: a request to try, and what a run has made."""

from urllib.parse import quote

from organism import Link, Panel, ViewContext


def suggestions(ctx: ViewContext) -> Panel:
    posts = [f"write a post about {subject}" for subject in ctx.subjects()[:1]]
    return Panel(prompts=[*posts, "what should I work on next"] if posts else [])


def outcome(ctx: ViewContext) -> Panel | None:
    decision, links = ctx.decision, []
    if decision.get("target") and (address := opens(str(decision.get("location")))):
        links.append(Link("Open the published page", address))
    if ctx.task and ctx.mind.read(ctx.task.id, "draft.md"):
        asks_about = str((decision.get("checkpoint") or {}).get("file"))
        show = "?show=draft" if asks_about.endswith("/draft.md") else ""
        links.append(Link("See it beside its evidence", f"/board/tasks/{quote(ctx.task.id)}{show}"))
    return Panel(parts=links) if links else None


def opens(location: str) -> str | None:
    """A delivery's location, with this machine's paths hidden, if a browser can open it."""
    return location if location.startswith(("/site/", "https://", "http://")) else None
