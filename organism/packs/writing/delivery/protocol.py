"""What a target for articles is given, what it gives back, and what it must do."""

from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Protocol

from organism import KeptSource, Record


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
    edited_brief: bool = False
    """Its label says that each sentence is quoted from the notes, which is no longer so."""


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
