from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from organism import (
    Decision,
    Internal,
    Local,
    Positional,
    Reason,
    Record,
    Refers,
    Request,
    UserPath,
)
from organism.packs.writing.delivery.protocol import Citation, PostState

Verdict = Literal["GREEN", "YELLOW", "RED"]


class Outgoing(Record):
    """What would leave."""

    title: str
    slug: str
    pictures: list[str]
    sources: list[Citation]
    """Those that are named in public."""
    uncited: int
    """How many citations are left out, being of notes that are not public."""
    left_out: list[str]
    """A sentence for each thing that the article has and the post will not."""
    text: str = ""
    """In a dry run, as the target would be given it."""
    overwrites: str | None = None
    """In a dry run, the difference at the target that a delivery would ask about."""


class PublishDecision(Decision):
    verdict: Verdict | None = None
    location: str | None = None
    target: str | None = None
    state: PostState | None = None
    task: UserPath | None = None
    description: str | None = None
    tags: list[str] = []
    reasons: list[Reason] = []
    notices: list[str] = []
    address: str | None = None
    """Where a browser can open the result, if it is on the web."""
    changed: bool | None = None
    """Whether the article had been edited since it last went to this target, if that is known."""
    preview: Outgoing | None = None
    kept: UserPath | None = None
    """The copy of what was replaced or taken down."""

    def cautious(self) -> bool:
        return self.verdict == "YELLOW"


class PublishRequest(Request[PublishDecision]):
    article: Annotated[UserPath | None, Positional, Refers("article", needed=True)] = Field(
        default=None, description="Any Markdown article"
    )
    to: str | None = Field(default=None, description="The target. By default, brain.toml's")
    folder: Annotated[UserPath | None, Local("hint")] = Field(
        default=None, description="Where --to folder puts it"
    )
    accept_yellow: bool = Field(default=False, description="Go on despite a YELLOW")
    dry_run: bool = Field(default=False, description="Show what would leave, and send nothing")
    withdraw: bool = Field(default=False, description="Take the post down, and keep a copy")
    issue: int | None = Field(default=None, ge=1, description="The issue that the merge closes")
    close: bool = Field(default=False, description="Merge a git delivery, and close out its task")
    task: Annotated[str | None, Internal] = None
    """With `close`, the task whose delivery is meant."""
    to_default: Annotated[bool, Internal] = False
    """The default target was picked from a menu, which counts as naming it."""
    hint: Annotated[str | None, Internal] = Field(
        default=None,
        description="A folder on your own machine. It comes back as the artifact's `destination`",
    )

    @model_validator(mode="after")
    def _hint_means_folder(self) -> Self:
        if self.hint and not self.to:
            self.to = "folder"
        return self

    @model_validator(mode="after")
    def _one_errand(self) -> Self:
        if self.close and (self.withdraw or self.dry_run):
            raise ValueError("--close merges what waits, so it takes no --withdraw or --dry-run")
        return self

    def names_its_target(self, by_person: bool) -> bool:
        """A person who names the destination has answered the question whether to go on."""
        return by_person and bool(self.to or self.folder or self.to_default)
