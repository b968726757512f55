"""What a target for articles is given, what it gives back, and what it must do."""

from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Protocol, runtime_checkable

from pydantic import Field

from organism import KeptSource, Record

PostState = Literal["draft", "local", "review", "live", "withdrawn"]


class Citation(Record):
    """A source that may be named in public."""

    title: str
    quote: str = ""
    """Plain text from the source."""
    url: str | None = None


class Post(Record):
    """An article as it may leave: no private citation, hidden comment or local path."""

    id: str
    """It stays when the title changes. At first it is the task's id."""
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
    state: PostState = "draft"
    """`local`: files that nobody else sees yet. `review`: waits for `publish --close`."""
    memo: dict[str, str] = {}
    """The target's own notes, such as the post's id and its text as delivered. Never a key."""
    notices: list[str] = []
    files: list[Path] = []
    """Those that the person is meant to take away, which are announced as artifacts."""
    address: str | None = None
    """Where readers will find it, if that is not `location`."""
    kept: Path | None = Field(default=None, exclude=True)
    """Set by Hands: the copy of what this replaced or took down."""


class Edition(Record):
    """What a post needs that the article's file does not say."""

    id: str
    slug: str
    date: datetime
    sources: dict[str, KeptSource] = {}
    """The kept sources that may be named, by id. A citation of any other note is left out."""
    edited_brief: bool = False
    """Its label says that each sentence is quoted from the notes, which is no longer so."""
    others: list[Receipt] = []
    """Of the workspace's other articles at the same target."""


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


# A target may also have any of the following. docs/targets.md says what happens without each.


@runtime_checkable
class Warns(Protocol):
    def cannot_show(self, post: Post) -> list[str]:
        """What would be cut or left out there, a sentence each. Changes nothing."""


@runtime_checkable
class Rehearses(Protocol):
    def as_sent(self, post: Post, previous: Receipt | None) -> str:
        """The text that it would be given. Changes nothing."""


@runtime_checkable
class Replaces(Protocol):
    def would_replace(self, post: Post, previous: Receipt | None) -> dict[str, bytes]:
        """What a delivery would change or remove, by file name, for Hands to keep a copy."""


@runtime_checkable
class FindsByTitle(Protocol):
    def leave_alone(self, others: list[Receipt]) -> None:
        """Told first, so that it never takes another article's post of the same title."""


@runtime_checkable
class Withdraws(Protocol):
    def would_withdraw(self, edition: Edition, previous: Receipt | None) -> dict[str, bytes]:
        """What it holds of the post, by file name, for Hands to keep a copy."""

    def withdraw(self, edition: Edition, previous: Receipt | None) -> Receipt:
        """Take the post down, however often this is called or cut off.

        The state is `withdrawn` only if that happened. Else a notice says what is left to do.
        """
