"""The ways to writing from other pages: a request to try, and what a run has made."""

from urllib.parse import quote

from organism import Link, Panel, ViewContext


def suggestions(ctx: ViewContext) -> Panel:
    posts = [f"write a post about {subject}" for subject in ctx.subjects()[:1]]
    return Panel(prompts=[*posts, "what should I work on next"] if posts else [])


def outcome(ctx: ViewContext) -> Panel | None:
    if not (ctx.task and ctx.mind.read(ctx.task.id, "draft.md")):
        return None
    asked = ctx.decision.get("checkpoint") or {}
    # At "Replace it?" the file is the old article, and what would replace it is the draft.
    of_the_draft = str(asked.get("file")).endswith("/draft.md") or {"both", "again"} & {
        *asked.get("options", ())
    }
    show = "?show=draft" if of_the_draft else ""
    address = f"/board/tasks/{quote(ctx.task.id)}{show}"
    return Panel(parts=[Link("See it beside its evidence", address)])
