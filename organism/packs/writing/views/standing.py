"""How an article stands: where it has gone, and whether it or its notes have changed since."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from organism import Copyable, Form, Link, ViewContext, read_text
from organism.errors import BrainError, InputError
from organism.packs.writing.changes.drift import Standing, drift
from organism.packs.writing.delivery import deliveries
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.document import Sources

STATES = {
    "draft": "a draft there",
    "local": "delivered",
    "review": "waits for a merge",
    "live": "live",
    "withdrawn": "withdrawn",
}


@dataclass(frozen=True)
class PostStatus:
    target: str
    state: str
    changed: bool
    address: str | None
    files: list[Path]
    folder: Path | None
    """Where it went, if the person chose a folder for it."""

    @property
    def words(self) -> str:
        return STATES.get(self.state, self.state)


def posts(ctx: ViewContext, task: str) -> list[PostStatus]:
    with suppress(InputError):  # Publish reports the damage.
        made, outbox = deliveries.read(ctx.mind, task), ctx.mind.locate("workspace:outbox")
        return [
            PostStatus(
                each.target,
                each.state,
                bool(each.changed) and each.state != "withdrawn",
                None
                if each.state == "withdrawn"
                else opens(ctx.hide(each.address or each.location)),
                made[each.target].receipt.files,
                folder if (folder := made[each.target].order.folder) != outbox else None,
            )
            for each in deliveries.published(ctx.mind, task)
        ]
    return []


def stale(ctx: ViewContext, task: str, text: str) -> list[Standing]:
    """The sentences whose notes no longer say what they did."""
    with suppress(BrainError):  # The gate reports notes that cannot be read.
        sources = Sources(ctx.mind.sources(task), ctx.mind.read(task, "research.md") or "")
        return drift(text, sources, ctx.memory, Checker(ctx), ctx.settings.write.signature).affected
    return []


def results(ctx: ViewContext, post: PostStatus) -> list[Link | Copyable]:
    """The page, or the texts to take elsewhere."""
    found: list[Link | Copyable] = []
    if post.address:
        what = "the pull request" if post.state == "review" else "the published page"
        found.append(Link(f"Open {what}", post.address))
    # deliveries.json travels with a clone, so what it names is read only where a page may look.
    outbox = ctx.mind.locate("workspace:outbox").resolve()
    for file in post.files:
        with suppress(InputError):
            if file.suffix in (".md", ".txt") and file.resolve().is_relative_to(outbox):
                found.append(Copyable(file.name, read_text(file), file.name))
    return found


def controls(post: PostStatus, task: str, article: str) -> list[Form]:
    to = {"article": article, "to": post.target}
    to |= {"folder": str(post.folder)} if post.folder else {}
    if post.state == "withdrawn":
        return []
    question = f"Take it down from {post.target}? A copy is kept, and you can publish it again."
    down = to | {"withdraw": True}
    return [
        *[Form("prm", "Merge it", {"task": task, "to": post.target})] * (post.state == "review"),
        *[Form("publish", "Publish the change", to)] * post.changed,
        Form("publish", "Withdraw", down, stay=True, quiet=True, confirm=question),
    ]


def opens(location: str) -> str | None:
    """A delivery's location, with this machine's paths hidden, if a browser can open it."""
    return location if location.startswith(("/site/", "https://", "http://")) else None
