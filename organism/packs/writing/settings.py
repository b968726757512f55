"""The writing pack's tables in `brain.toml`."""

from typing import Literal

from pydantic import Field

from organism import Table


class WriteSettings(Table):
    signature: str | None = None
    """The last line of every article. May be empty. The default is in the article's language."""
    profile: str = "default"
    """The voice, from profiles/."""
    max_iterations: int = Field(3, ge=1, le=20)
    """How many drafts the review loop may make."""


class GroundingSettings(Table):
    nli: str | None = None
    """Takes the place of `model` under [entailment]."""


class PublishSettings(Table):
    target: str = "site"
    """Where an article goes when no target is named: the journey's "blog"."""


class ImageSettings(Table):
    enabled: bool = True
    """Whether pictures are drawn, and drawn ones used."""
    model: str = Field("gemini-3.1-flash-image", pattern=r"^[\w.-]+$")
    """A Gemini model's id."""
    size: Literal["512", "1K", "2K", "4K"] = "2K"
    """512, 1K, 2K or 4K."""
    timeout_seconds: float = Field(90, gt=0, le=3600)
    """For one request."""
