"""Hands: article files, deliveries, builds and a workspace's own effects."""

from collections.abc import Callable, Mapping
from pathlib import Path

from organism.disk import locks
from organism.disk.files import write_keeping
from organism.errors import BrainError, InputError
from organism.order import Cargo, Order
from organism.organs.hands.clearance import Clearance, honour, spend
from organism.organs.hands.destinations import Destinations
from organism.organs.hands.protocol import Drift, Edition, MakeTarget, Preview, Receipt
from organism.packs.writing.delivery.proposal import Proposal
from organism.text.slug import slugify
from organism.workspace import Workspace


class HandsOrgan:
    def __init__(
        self,
        workspace: Workspace,
        *,
        targets: Mapping[str, MakeTarget],
        effects: Mapping[str, Callable[[Order], str]],
    ) -> None:
        self._workspace = workspace
        self._destinations = Destinations(workspace, targets)
        self._effects = effects

    def problems(self, order: Order) -> list[tuple[str, str]]:
        """For Heart: why the order could not be carried out now, each with its mend."""
        if order.action not in ("deliver", "merge"):
            return []
        try:
            return list(self._destinations.open(order).problems())
        except BrainError as error:
            return [(error.cause, error.mend)]

    def target_kind(self, name: str) -> str:
        return self._destinations.kind(name)

    def preview(self, order: Order, edition: Edition) -> Preview:
        from organism.packs.writing.delivery.posts import compose

        self._destinations.open(order)  # Bad settings are refused before anyone is asked.
        return compose(Cargo.load(order, self._workspace), edition)

    def deliver(
        self,
        clearance: Clearance | None,
        edition: Edition,
        previous: Receipt | None = None,
        *,
        overwrite: Drift | None = None,
    ) -> Receipt | Drift:
        from organism.packs.writing.delivery.attachments import without_prompts
        from organism.packs.writing.delivery.illustrations import illustrate
        from organism.packs.writing.delivery.posts import compose

        cargo = honour(clearance, self._workspace, "deliver")
        target, post = self._destinations.open(cargo.order), compose(cargo, edition).post
        notices: list[str] = []
        if self.target_kind(cargo.order.target) == "linkedin":
            post = post.model_copy(update={"body": without_prompts(post.body)})
        else:
            post, notices = illustrate(post, self._workspace)
        lock = self._workspace.locks / f"deliver-{slugify(cargo.order.target)}.lock"
        try:
            with locks.hold(lock, patience=60):
                found = target.drift(post, previous)
                if found and Drift(difference=found) != overwrite:
                    return Drift(difference=found)
                # Drawing takes long enough for an edit to have been made meanwhile.
                spend(clearance, self._workspace, "deliver")
                receipt = target.deliver(post, previous)
        except locks.Held as error:
            cause = f"Another delivery to {cargo.order.target} is still under way."
            raise BrainError(cause, "Resume this one when that has ended.") from error
        return receipt.model_copy(update={"notices": [*notices, *receipt.notices]})

    def proposal(self, order: Order, receipt: Receipt) -> Proposal:
        return Proposal(order, receipt, self._destinations.open(order), self._workspace)

    def sweep(self, task: str) -> list[str]:
        folders = [each for each in self._workspace.mind.glob("*/*") if each.name == task]
        halves = [file for each in folders for file in each.rglob(f".{'[0-9a-f]' * 12}.tmp")]
        for file in halves:
            file.unlink(missing_ok=True)
        return [file.name for file in halves]

    def build(self, clearance: Clearance | None) -> str:
        from organism.organs.hands.commands import build

        return build(spend(clearance, self._workspace, "build").order.target, self._workspace)

    def act(self, clearance: Clearance | None) -> str:
        order = spend(clearance, self._workspace, "effect").order
        if order.target not in self._effects:
            mend = f"Register it as [effects.{order.target}] in the workspace's registry.toml."
            raise InputError(f"There is no effect {order.target!r}.", mend)
        return str(self._effects[order.target](order))

    def article_in_the_way(self, slug: str, text: str) -> Path | None:
        path = self._path(slug)
        return path if path.exists() and path.read_bytes() != text.encode() else None

    def save_article(self, slug: str, text: str, *, replace: bool = False) -> Path:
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
