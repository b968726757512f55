"""Hands as conductors see it, and what a target must do. No faculty holds it, so it has no view."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from organism.order import Order
from organism.organs.hands.clearance import Clearance as Clearance
from organism.packs.writing.text.citations import KeptSource
from organism.record import Record

if TYPE_CHECKING:
    from organism.packs.writing.delivery.proposal import Proposal


class Citation(Record):
    """A source that may be named in public."""

    title: str
    quote: str = ""
    """Plain text from the source."""
    url: str | None = None


class Post(Record):
    """An article as it may leave: no private citation, hidden comment or local path."""

    id: str
    """Its task's id, which stays when the title changes."""
    slug: str
    """Kept from the first delivery. It may hold letters of any script."""
    title: str
    headline: bool = True
    """False if the title only names it, as with a post that opens on its first line."""
    deck: str = ""
    description: str = ""
    tags: list[str] = []
    language: str = "en"
    date: datetime
    """Of the first delivery."""
    fields: dict[str, Any] = {}
    """The rest of the author's front matter."""
    body: str
    """Markdown without the title and the deck, and with the footnotes of `citations`."""
    citations: dict[str, Citation] = {}
    """By footnote label. Any other footnote is the author's aside."""
    pictures: dict[str, bytes] = {}
    """By flat ASCII file name, which is also its address in `body`."""
    cover: str | None = None
    """A name in `pictures`."""


class Receipt(Record):
    """What a target says of a delivery. It gets this back at the next one."""

    location: str
    """A path or an address to show the person."""
    state: Literal["draft", "local", "review", "live"] = "draft"
    """`local`: files that nobody else sees yet. `review`: waits for `publish --close`."""
    memo: dict[str, str] = {}
    """The target's own notes, such as the post's id and its text as delivered. Never a key."""
    notices: list[str] = []
    files: list[Path] = []
    """Those that the person is meant to take away, which are announced as artifacts."""


class Edition(Record):
    """What a post needs that the article's file does not say."""

    id: str
    slug: str
    date: datetime
    sources: dict[str, KeptSource] = {}
    """The kept sources that may be named, by id. A citation of any other note is left out."""


class Preview(Record):
    """What would leave, before any illustration."""

    post: Post
    withheld: int
    """How many citations are left out."""
    notices: list[str]


class Drift(Record):
    """A delivery that was not made, because it would destroy something at the target."""

    difference: str


class Target(Protocol):
    """A place to deliver to. A call that fails raises `BrainError`."""

    def problems(self) -> list[tuple[str, str]]:
        """Why it could not be reached or written now, each with its mend. Changes nothing."""

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        """As a diff, what a delivery would destroy that is not ours. Changes nothing.

        Ours is what `previous` delivered, and whatever a cut-off delivery of `post` left.
        """

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        """Make or update the one post, however often this is called or cut off."""


class Hands(Protocol):
    def article_in_the_way(self, slug: str, text: str) -> Path | None:
        """The different article that saving this one would replace, if there is one."""

    def save_article(self, slug: str, text: str, *, replace: bool = False) -> Path:
        """Write `articles/<slug>.md`. A replaced article is kept in `articles/.earlier/`."""

    def target_kind(self, name: str) -> str:
        """The kind of target that the name means. An unknown one is refused, with the list."""

    def preview(self, order: Order, edition: Edition) -> Preview:
        """Changes nothing, and needs no clearance."""

    def deliver(
        self,
        clearance: Clearance | None,
        edition: Edition,
        previous: Receipt | None = None,
        *,
        overwrite: Drift | None = None,
    ) -> Receipt | Drift:
        """Illustrate and deliver, unless the target has drifted other than by `overwrite`."""

    def proposal(self, order: Order, receipt: Receipt) -> "Proposal":
        """A delivery in review: to look at, to merge with a clearance, and to clear up after."""

    def sweep(self, task: str) -> list[str]:
        """Remove the half-written files that a crash left in a task's folder, and name them."""

    def build(self, clearance: Clearance | None) -> str:
        """Rebuild the site, or run a declared command. Returns what it reports."""

    def act(self, clearance: Clearance | None) -> str:
        """Carry out one of the workspace's own effects. Returns what it reports."""


MakeTarget = Callable[[Order, dict[str, Any], Path], Target]
"""`target(order, settings, workspace)`, given its `[targets.NAME]` table from brain.toml."""
