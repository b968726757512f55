"""What a workspace's `brain.toml` may say."""

from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field, ValidationError

from organism.disk.toml import read_toml
from organism.errors import InputError
from organism.record import Record, explain


class _Section(Record):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ModelSettings(_Section):
    max_tokens: int = Field(16_000, ge=64)
    """The longest reply, thinking included."""
    context_tokens: int = Field(200_000, ge=1_000)
    """The model's window. A prompt and its reply must fit in it together."""
    timeout_seconds: float = Field(300, gt=0)
    """How long the model may stay silent."""
    run_tokens: int = Field(1_000_000, ge=1)
    """What one run may spend before it parks and asks."""


class NotesSettings(_Section):
    exclude: list[str] = []
    """Patterns, as in .gitignore, for notes that stay out of the index."""


class EmbeddingSettings(_Section):
    provider: Literal["local", "gemini", "none"] = "local"
    """`local`, `none` or `gemini`, which sends every passage to Google."""
    model: str | None = None
    """A name on the Hugging Face hub or a folder; for `gemini`, a model's id."""
    languages: list[str] | None = None
    """The languages that the model suits, such as ["en", "de"]. Others are ranked by BM25 alone.

    By default all for Gemini and for a model with `multilingual` in its name; otherwise English.
    """


class WriteSettings(_Section):
    signature: str | None = None
    """The last line of every article. May be empty. The default is in the article's language."""
    profile: str = "default"
    """The voice, from profiles/."""
    max_iterations: int = Field(3, ge=1, le=20)
    """How many drafts the review loop may make."""


class ResearchSettings(_Section):
    max_steps: int = Field(12, ge=1, le=100)
    """How many turns the model has for its tools."""
    searxng: str | None = None
    """The address of a SearXNG server to search with, instead of ddgs."""
    private_hosts: list[str] = []
    """Hosts that may be fetched although their address is private, such as "wiki.internal"."""
    timeout_seconds: float = Field(20, gt=0, le=600)
    """For the whole of one fetch."""
    max_bytes: int = Field(5_000_000, ge=1_000)
    """The largest page that is read."""


class GroundingSettings(_Section):
    nli: str | None = None
    """An entailment model, by name or folder. Needs the `nli` extra."""


class JourneySettings(_Section):
    persona: str = "brain"
    """`brain`, `plain`, or a file's name in the workspace's personas/."""


class PublishSettings(_Section):
    target: str = "site"
    """Where an article goes when no target is named: the journey's "blog"."""


class CommandSettings(_Section):
    run: str = Field(min_length=1)
    """A shell command."""
    folder: str = "."
    """Where it runs, relative to the workspace."""
    timeout_seconds: float = Field(120, gt=0)
    """After this it is stopped, and its result is unknown."""
    gate: bool = False
    """Whether vitals runs it as a check, whose failure is RED."""


class ImageSettings(_Section):
    enabled: bool = True
    """Whether pictures are drawn, and drawn ones used."""
    model: str = Field("gemini-3.1-flash-image", pattern=r"^[\w.-]+$")
    """A Gemini model's id."""
    size: Literal["512", "1K", "2K", "4K"] = "2K"
    """512, 1K, 2K or 4K."""
    timeout_seconds: float = Field(90, gt=0, le=3600)
    """For one request."""


class VitalsSettings(_Section):
    allow: list[str] = []
    """Matches that are no leak, each by the name that vitals gave it."""


class ServerSettings(_Section):
    hosts: list[str] = []
    """The names by which it is reached, besides `localhost` and IP addresses."""
    body_bytes: int = Field(2_000_000, ge=1_000)
    """The largest request."""
    tokens_a_day: int = Field(10_000_000, ge=0)
    """What all callers together may spend between two midnights, UTC."""
    runs_at_once: int = Field(8, ge=1, le=200)
    """How many runs are driven side by side."""
    queue: int = Field(200, ge=0)
    """How many more runs may wait their turn."""
    streams: int = Field(500, ge=1)
    """How many event streams may be open."""


class Settings(_Section):
    server: ServerSettings = Field(default_factory=lambda: ServerSettings.model_construct())
    images: ImageSettings = Field(default_factory=lambda: ImageSettings.model_construct())
    vitals: VitalsSettings = Field(default_factory=lambda: VitalsSettings.model_construct())
    publish: PublishSettings = Field(default_factory=lambda: PublishSettings.model_construct())
    targets: dict[str, dict[str, Any]] = {}
    """Each target reads its own table."""
    commands: dict[str, CommandSettings] = {}
    journey: JourneySettings = Field(default_factory=lambda: JourneySettings.model_construct())
    model: ModelSettings = Field(default_factory=lambda: ModelSettings.model_construct())
    notes: NotesSettings = Field(default_factory=lambda: NotesSettings.model_construct())
    embedding: EmbeddingSettings = Field(
        default_factory=lambda: EmbeddingSettings.model_construct()
    )
    research: ResearchSettings = Field(default_factory=lambda: ResearchSettings.model_construct())
    grounding: GroundingSettings = Field(
        default_factory=lambda: GroundingSettings.model_construct()
    )
    write: WriteSettings = Field(default_factory=lambda: WriteSettings.model_construct())


def load_settings(path: Path) -> Settings:
    """Read `brain.toml`. A missing file means the defaults."""
    try:
        return Settings.model_validate(read_toml(path) if path.exists() else {})
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}", "Correct or remove that setting.") from error
