"""Work out all that a delivery would send and leave out, without sending any of it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from itertools import count
from pathlib import Path

from organism import ConductorContext, KeptSource, Order, Reason
from organism.packs.writing.delivery import deliveries, editions
from organism.packs.writing.delivery.deliveries import Delivery
from organism.packs.writing.delivery.figures import figures
from organism.packs.writing.delivery.identity import Article
from organism.packs.writing.delivery.posts import shown_line
from organism.packs.writing.delivery.protocol import Edition, Post, Receipt
from organism.packs.writing.delivery.publishing import Publishing
from organism.packs.writing.sources import permitted
from organism.packs.writing.text.brief_label import overclaims
from organism.packs.writing.text.citations import SOURCE_ID
from organism.packs.writing.text.unwrapping import unwrapped
from organism.text.slug import slugify

from . import listing, messages
from .contract import Outgoing, PublishDecision, PublishRequest, Verdict


@dataclass(frozen=True)
class DeliveryPlan:
    order: Order
    edition: Edition
    post: Post
    described: listing.Described
    withheld: int
    """How many citations are left out."""
    left_out: list[str]
    """All else that the article has and the post will not."""
    drawings: list[str]
    """The illustrations that are yet to be drawn, or cannot be."""
    earlier: Delivery | None
    changed: bool | None
    """Whether the article has been edited since `earlier`."""

    @property
    def previous(self) -> Receipt | None:
        return self.earlier.receipt if self.earlier else None

    @property
    def manifest(self) -> str:
        return messages.manifest(self.post, self.described.said)

    @property
    def losses(self) -> list[str]:
        """A cover that is not drawn is no loss: the article never had one."""
        drawings = self.drawings if figures(self.post.body) else []
        return [*messages.uncited(self.withheld), *self.left_out, *drawings]

    def decision(self, verdict: Verdict, reasons: list[Reason]) -> PublishDecision:
        found = PublishDecision(
            verdict=verdict,
            reasons=reasons,
            target=self.order.target,
            changed=self.changed,
        )
        if verdict != "RED":  # A credential may be what made it so.
            found.description, found.tags = self.post.description, self.post.tags
            found.notices = self.left_out
            found.preview = Outgoing(
                title=self.post.title,
                slug=self.post.slug,
                pictures=[*self.post.pictures],
                sources=[*self.post.citations.values()],
                uncited=self.withheld,
                left_out=self.losses,
            )
        return found


def make(
    ctx: ConductorContext, request: PublishRequest, target: str, article: Article, task: str | None
) -> DeliveryPlan:
    """With no `task`, it is planned as a new post."""
    publishing, known = ctx.hands.open(Publishing), editions.every(ctx.mind)
    kept = known.get(task or "", editions.Kept())
    fields = article.fields
    order = Order(target=target, article=article.file, issue=request.issue)
    order.folder = folder(request, target, ctx)
    sources, cited = _sources(ctx, article, task), {*SOURCE_ID.findall(article.text)}
    edition = Edition(
        id=kept.post or task or f"new-{ctx.run}",
        slug=kept.slug or "",
        date=_stated_date(fields.get("date")) or kept.date or now(),
        sources=permitted(ctx.memory, {id: sources[id] for id in cited & {*sources}}, "target"),
        edited_brief=overclaims(
            unwrapped(article.text), [*sources.values()], ctx.settings.write.signature
        ),
        others=deliveries.of_others(ctx.mind, task, target),
    )
    preview = publishing.preview(order, edition)
    stated = shown_line(fields.get("slug"))
    if not edition.slug:
        title = preview.post.title + "-post" * (fields.get("format") == "post")
        edition.slug = _unused(slugify(stated or title), {each.slug for each in known.values()})
    elif stated and not re.fullmatch(rf"{re.escape(slugify(stated))}(-\d+)?", edition.slug):
        preview.notices.append(f"Its `slug` is not used: the post keeps its name, {edition.slug}.")
    made = deliveries.read(ctx.mind, task) if task and ctx.mind.task(task) else {}
    described = listing.describe(
        ctx, article, preview.post, listing.recall(kept, made), ask_model=not request.dry_run
    )
    if described.is_new and described.kept.by_model and task:
        editions.keep(ctx.mind, task, **described.to_keep)  # It was paid for.
    order = order.model_copy(update=dict(described.listing))
    post = preview.post.model_copy(update={**dict(described.listing), "slug": edition.slug})
    earlier = made.get(target)
    cannot_show, drawings = publishing.left_out(order, post)
    return DeliveryPlan(
        order,
        edition,
        post,
        described,
        preview.withheld,
        [*preview.notices, *cannot_show],
        drawings,
        earlier,
        earlier.changed(article.text) if earlier else None,
    )


def folder(request: PublishRequest, target: str, ctx: ConductorContext) -> Path | None:
    """A remote caller chooses no path on this machine."""
    if ctx.remote and target == "folder":
        return ctx.mind.locate("workspace:outbox")
    return None if ctx.remote else request.folder


def now() -> datetime:
    return datetime.now(UTC).astimezone().replace(microsecond=0)


def _sources(ctx: ConductorContext, article: Article, task: str | None) -> dict[str, KeptSource]:
    """A copy has a task of its own, and cites the sources of the one that it names."""
    holder = next((each for each in (article.named, task) if each and ctx.mind.task(each)), None)
    return ctx.mind.sources(holder) if holder else {}


def _unused(slug: str, taken: set[str | None]) -> str:
    names = (f"{slug}-{number}" if number > 1 else slug for number in count(1))
    return next(name for name in names if name not in taken)


def _stated_date(value: object) -> datetime | None:
    with suppress(ValueError, OverflowError):
        value = datetime.fromisoformat(value) if isinstance(value, str) else value
        if isinstance(value, date):
            moment = value if isinstance(value, datetime) else datetime.combine(value, time())
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None
