"""Save, deliver and withdraw articles, as conductors do it: `ctx.hands.open(Publishing)`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from organism import Actions, BrainError, Clearance, InputError, Order
from organism.disk import locks
from organism.disk.files import write_keeping
from organism.errors import RuleError
from organism.order import Cargo
from organism.packs.writing.delivery import earlier
from organism.packs.writing.delivery.document import document
from organism.packs.writing.delivery.proposal import Proposal
from organism.packs.writing.delivery.protocol import (
    Drift,
    Edition,
    FindsByTitle,
    Post,
    Preview,
    Receipt,
    Rehearses,
    Replaces,
    Target,
    Warns,
    Withdraws,
)
from organism.text.slug import slugify


class Publishing(Actions):
    def preview(self, order: Order, edition: Edition) -> Preview:
        """Changes nothing, and needs no clearance."""
        from organism.packs.writing.delivery.posts import compose

        self.target(order)  # Bad settings are refused before anyone is asked.
        return compose(Cargo.load(order, self._workspace), edition)

    def left_out(self, order: Order, post: Post) -> tuple[list[str], list[str]]:
        """What this target cannot show, and the illustrations that are not drawn yet."""
        target = self.target(order)
        post, notices = self._illustrated(order, post, may_draw=False)
        return target.cannot_show(post) if isinstance(target, Warns) else [], notices

    def rehearse(
        self, order: Order, post: Post, edition: Edition, previous: Receipt | None
    ) -> tuple[str, str | None]:
        """The text that the target would be given, and any drift there. Changes nothing."""
        target, post = self._open(order, edition), self._illustrated(order, post, may_draw=False)[0]
        text = target.as_sent(post, previous) if isinstance(target, Rehearses) else document(post)
        return text, target.drift(post, previous)

    def deliver(
        self,
        clearance: Clearance | None,
        edition: Edition,
        previous: Receipt | None = None,
        *,
        overwrite: Drift | None = None,
    ) -> Receipt | Drift:
        """Illustrate and deliver, unless the target has drifted other than by `overwrite`."""
        from organism.packs.writing.delivery.posts import compose

        cargo = self.honour(clearance, "deliver")
        order, target = cargo.order, self._open(cargo.order, edition)
        post, notices = self._illustrated(order, compose(cargo, edition).post, may_draw=True)
        with self._alone(order):
            found = target.drift(post, previous)
            if found and Drift(difference=found) != overwrite:
                return Drift(difference=found)
            # Drawing takes long enough for an edit to have been made meanwhile.
            self.spend(clearance, "deliver")
            keep = partial(earlier.keep, self.root, order.target, post.slug)
            if isinstance(target, Replaces):
                kept = keep(target.would_replace(post, previous))
            else:
                # It cannot say what it holds, so each version is kept as it goes.
                keep({"post.md": document(post).encode(), **post.pictures})
                kept = keep({"difference.txt": found.encode(errors="replace")} if found else {})
            receipt = target.deliver(post, previous)
        return receipt.model_copy(update={"notices": [*notices, *receipt.notices], "kept": kept})

    def can_withdraw(self, order: Order) -> bool:
        return isinstance(self.target(order), Withdraws)

    def held(self, order: Order, edition: Edition, previous: Receipt | None) -> list[str]:
        """The names of what withdrawing would keep a copy of. Changes nothing."""
        target = self._open(order, edition)
        return [*target.would_withdraw(edition, previous)] if isinstance(target, Withdraws) else []

    def withdraw(
        self, clearance: Clearance | None, edition: Edition, previous: Receipt | None
    ) -> Receipt:
        """Keep a copy of the post and take it down. The order's `payload` is the edition's id."""
        order = self.spend(clearance, "withdraw").order
        if order.payload != edition.id:
            cause = "Hands were asked to withdraw a post with a clearance for another."
            raise RuleError("hands", "gate-before-effect", cause, "Gate this order.")
        if not isinstance(target := self._open(order, edition), Withdraws):
            raise InputError(f"The target {order.target} cannot withdraw.", "Remove it there.")
        with self._alone(order):
            held = target.would_withdraw(edition, previous)
            kept = earlier.keep(self.root, order.target, edition.slug, held)
            return target.withdraw(edition, previous).model_copy(update={"kept": kept})

    def proposal(self, order: Order, receipt: Receipt) -> Proposal:
        """A delivery in review: to look at, to merge with a clearance, and to clear up after."""
        return Proposal(order, receipt, self.target(order), self._workspace.locks, self.spend)

    def article_in_the_way(self, slug: str, text: str) -> Path | None:
        """The different article that saving this one would replace, if there is one."""
        path = self._path(slug)
        return path if path.exists() and path.read_bytes() != text.encode() else None

    def save_article(self, slug: str, text: str, *, replace: bool = False) -> Path:
        """Write `articles/<slug>.md`. A replaced article is kept in `articles/.earlier/`."""
        path = self._path(slug)
        with locks.hold(self._workspace.locks / "articles.lock", patience=30):
            if not replace and self.article_in_the_way(slug, text):
                raise BrainError(f"{path} holds a different article.", "Resume the run to choose.")
            write_keeping(path, text, self._workspace.articles / ".earlier")
        return path

    def _open(self, order: Order, edition: Edition) -> Target:
        target: Target = self.target(order)
        if isinstance(target, FindsByTitle):
            target.leave_alone(edition.others)
        return target

    def _illustrated(self, order: Order, post: Post, *, may_draw: bool) -> tuple[Post, list[str]]:
        from organism.packs.writing.delivery.attachments import without_prompts
        from organism.packs.writing.delivery.illustrations import illustrate

        if self._targets.kind(order.target) == "linkedin":
            return post.model_copy(update={"body": without_prompts(post.body)}), []
        return illustrate(post, self.root, self.settings.images, may_draw=may_draw)

    @contextmanager
    def _alone(self, order: Order) -> Iterator[None]:
        lock = self._workspace.locks / f"deliver-{slugify(order.target)}.lock"
        try:
            with locks.hold(lock, patience=60):
                yield
        except locks.Held as error:
            cause = f"Another delivery to {order.target} is still under way."
            raise BrainError(cause, "Resume this one when that has ended.") from error

    def _path(self, slug: str) -> Path:
        if slug != slugify(slug, limit=len(slug)):
            raise InputError(f"{slug!r} cannot name an article.", f"Use {slugify(slug)!r}.")
        return self._workspace.articles / f"{slug}.md"
