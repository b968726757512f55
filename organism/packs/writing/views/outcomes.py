"""What `write` and `publish` have done, with the result first and the way onward."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from organism import Copyable, Form, Link, Panel, Template, ViewContext, read_text
from organism.errors import InputError
from organism.packs.writing.text.fields import title_of
from organism.text.counts import counted

from .standing import posts, results

_MEANS = {
    "draft": "It is a draft there, and not live.",
    "local": "It is only on this machine, until you upload or post it.",
    "review": "It waits for review, and is not live until it is merged.",
    "live": "It is live.",
}


def written(ctx: ViewContext) -> Panel | None:
    done = ctx.decision
    if done["status"] != "done" or not (done["article"] and done["verdict"] and ctx.task):
        return None
    title = ctx.task.title
    with suppress(InputError):
        text = read_text(ctx.mind.locate(done["article"]))
        title = title_of(text) or title
    told = [f"“{title}” is saved."]
    if issues := len(done["open"]):
        what = "sentence" if ctx.request["cite"] else "issue"
        told.append(f"{counted(issues, what)} {'wants' if issues == 1 else 'want'} a look.")
    told.append(
        {
            "GREEN": "Every check passed.",
            "YELLOW": "The checks have doubts, which you will be asked about before it goes.",
            "RED": "It cannot be published until what the checks found is mended.",
        }[done["verdict"]]
    )
    if behind := [post.target for post in posts(ctx, ctx.task.id) if post.changed]:
        told.append(f"What is at {', '.join(behind)} does not have this change yet.")
    return Panel(parts=[" ".join(told), Link("See it beside its evidence", _page(ctx))])


def published(ctx: ViewContext) -> Panel | None:
    done, asked = ctx.decision, ctx.request
    if done["status"] != "done" or asked["close"]:
        return None
    if asked["withdraw"]:
        gone = f"It is withdrawn from {done['target']}. Publishing it again brings it back."
        return Panel(parts=[gone, *done["notices"]]) if done["state"] == "withdrawn" else None
    if not (preview := done["preview"]):
        return None
    title, target, facts = f"“{preview['title']}”", done["target"], _facts(done)
    if asked["dry_run"]:
        same = {"article": asked["article"], "to": target}
        onward = [Form("publish", f"Publish it to {target}", same)] * _is_named(asked)
        text = [Copyable(f"As {target} would be given it", preview["text"])] * bool(preview["text"])
        told = f"Nothing was sent. This is what would leave of {title}."
        return Panel(parts=[told, facts, *text, [*onward]])
    there = [post for post in posts(ctx, ctx.task.id) if post.target == target] if ctx.task else []
    made = [each for post in there for each in results(ctx, post)]
    back = [Link("Back to the article", _page(ctx))] if ctx.task else []
    where = "" if made else f", at {done['location']}"
    told = f"{title} went to {target}{where}. {_MEANS.get(done['state'], '')}"
    links = [each for each in made if isinstance(each, Link)]
    texts = [each for each in made if isinstance(each, Copyable)]
    return Panel(parts=[told, [*links, *back], *texts, facts])


def _facts(done: Mapping[str, Any]) -> Template:
    preview = done["preview"]
    notices = [*dict.fromkeys([*preview["left_out"], *done["notices"]])]
    values = {"done": done, "preview": preview, "notices": notices}
    return Template(Path(__file__).with_name("outgoing.html"), values)


def _is_named(asked: Mapping[str, Any]) -> bool:
    """Whether a form can ask for the same again. A terminal may have named any file."""
    return str(asked["article"]).startswith("workspace:articles/") and not asked["folder"]


def _page(ctx: ViewContext) -> str:
    assert ctx.task
    return f"/board/tasks/{quote(ctx.task.id)}"
