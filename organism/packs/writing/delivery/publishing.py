"""Save and deliver articles, as conductors do it: `ctx.hands.open(Publishing)`."""

from pathlib import Path

from organism import Actions, BrainError, Clearance, InputError, Order
from organism.disk import locks
from organism.disk.files import write_keeping
from organism.order import Cargo
from organism.packs.writing.delivery.proposal import Proposal
from organism.packs.writing.delivery.protocol import Drift, Edition, Preview, Receipt, Target
from organism.text.slug import slugify


class Publishing(Actions):
    def preview(self, order: Order, edition: Edition) -> Preview:
        """Changes nothing, and needs no clearance."""
        from organism.packs.writing.delivery.posts import compose

        self.target(order)  # Bad settings are refused before anyone is asked.
        return compose(Cargo.load(order, self._workspace), edition)

    def deliver(
        self,
        clearance: Clearance | None,
        edition: Edition,
        previous: Receipt | None = None,
        *,
        overwrite: Drift | None = None,
    ) -> Receipt | Drift:
        """Illustrate and deliver, unless the target has drifted other than by `overwrite`."""
        from organism.packs.writing.delivery.attachments import without_prompts
        from organism.packs.writing.delivery.illustrations import illustrate
        from organism.packs.writing.delivery.posts import compose

        cargo = self.honour(clearance, "deliver")
        target: Target = self.target(cargo.order)
        post = compose(cargo, edition).post
        notices: list[str] = []
        if self._targets.kind(cargo.order.target) == "linkedin":
            post = post.model_copy(update={"body": without_prompts(post.body)})
        else:
            post, notices = illustrate(post, self.root, self.settings.images)
        lock = self._workspace.locks / f"deliver-{slugify(cargo.order.target)}.lock"
        try:
            with locks.hold(lock, patience=60):
                found = target.drift(post, previous)
                if found and Drift(difference=found) != overwrite:
                    return Drift(difference=found)
                # Drawing takes long enough for an edit to have been made meanwhile.
                self.spend(clearance, "deliver")
                receipt = target.deliver(post, previous)
        except locks.Held as error:
            cause = f"Another delivery to {cargo.order.target} is still under way."
            raise BrainError(cause, "Resume this one when that has ended.") from error
        return receipt.model_copy(update={"notices": [*notices, *receipt.notices]})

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

    def _path(self, slug: str) -> Path:
        if slug != slugify(slug, limit=len(slug)):
            raise InputError(f"{slug!r} cannot name an article.", f"Use {slugify(slug)!r}.")
        return self._workspace.articles / f"{slug}.md"
