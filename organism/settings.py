"""What a workspace's `brain.toml` may say."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, ValidationError

from organism.applies_to import check_subjects
from organism.disk.toml import read_toml
from organism.errors import InputError, RuleError
from organism.record import Record, explain

if TYPE_CHECKING:
    from organism.workspace import PackTables

T = TypeVar("T", bound=BaseModel)


class Table(Record):
    """A table of `brain.toml`. An unknown name in it is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class ModelSettings(Table):
    max_tokens: int = Field(64_000, ge=64)
    """The longest reply, thinking included."""
    context_tokens: int = Field(200_000, ge=1_000)
    """The model's window. A prompt and its reply must fit in it together."""
    timeout_seconds: float = Field(300, gt=0)
    """How long the model may stay silent."""
    run_tokens: int = Field(1_000_000, ge=1)
    """What one run may spend before it parks and asks."""


class RunsSettings(Table):
    keep_days: int = Field(90, ge=0, le=36_500)
    """For how long an ended run keeps its events, model calls and artifacts. 0 is for ever."""


class NotesSettings(Table):
    exclude: list[str] = []
    """Patterns, as in .gitignore, for notes that stay out of the index."""


class EmbeddingSettings(Table):
    provider: Literal["local", "gemini", "none"] = "local"
    """`local`, `none` or `gemini`, which sends every passage to Google."""
    model: str | None = None
    """A name on the Hugging Face hub or a folder; for `gemini`, a model's id."""
    languages: list[str] | None = None
    """The languages that the model suits, such as ["en", "de"]. Others are ranked by BM25 alone.

    By default all for Gemini and for a model with `multilingual` in its name; otherwise English.
    """
    background: bool = True
    """Whether changed notes are embedded by a process of their own, with no `brain ingest`."""


class EntailmentSettings(Table):
    model: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    """A DeBERTa-v3 NLI model in safetensors, by its name on the hub or its folder, or `none`."""


class ResearchSettings(Table):
    max_steps: int = Field(12, ge=1, le=100)
    """How many turns the model has for its tools."""
    searxng: str | None = None
    """The address of a SearXNG server to search with, instead of ddgs."""
    claude_search: bool = False
    """Search with Anthropic's web search instead. It needs the key, and each search is billed."""
    private_hosts: list[str] = []
    """Hosts that may be fetched although their address is private, such as "wiki.internal"."""
    timeout_seconds: float = Field(20, gt=0, le=600)
    """For the whole of one fetch."""
    max_bytes: int = Field(5_000_000, ge=1_000)
    """The largest page that is read."""


class CommandSettings(Table):
    run: str = Field(min_length=1)
    """A shell command."""
    folder: str = "."
    """Where it runs, relative to the workspace."""
    timeout_seconds: float = Field(120, gt=0)
    """After this it is stopped, and its result is unknown."""
    gate: bool = False
    """Whether vitals runs it as a check, whose failure is RED."""
    applies_to: Annotated[list[str], AfterValidator(check_subjects)] = []
    """What it is a check of, such as ["merge", "build:site"]. By default, everything."""


class McpServerSettings(Table):
    command: str = Field(min_length=1)
    """The program, which speaks MCP on stdio."""
    args: list[str] = []
    """Its arguments."""
    cwd: str = "."
    """Where it runs, relative to the workspace."""
    env: list[str] = []
    """The names of the variables that it is given. No key stands in brain.toml."""
    timeout_seconds: float = Field(60, gt=0)
    """For its start, and for each call."""
    read_only: list[str] = []
    """Its tools that change nothing. Any other is an effect, behind the gate."""
    research: bool = False
    """Whether Claude may use those when it researches. It may put words of your notes to them."""


class VitalsSettings(Table):
    allow: list[str] = []
    """Matches that are no leak, each by the name that vitals gave it."""


class ServerSettings(Table):
    hosts: list[str] = []
    """The names by which it is reached, besides `localhost` and IP addresses."""
    local_paths: bool | None = None
    """Whether a browser on this machine may name its folders. By default, unless `hosts` is set."""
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


class Settings(Table):
    """The core's tables. Each pack's are attributes too, by the names that it registers."""

    model_config = ConfigDict(extra="allow")

    packs: dict[str, StrictBool] = {}
    """`NAME = false` switches a pack off."""
    agents: dict[str, dict[str, Any]] = {}
    """Each agent reads its own table."""
    targets: dict[str, dict[str, Any]] = {}
    """Each target reads its own table."""
    commands: dict[str, CommandSettings] = {}
    mcp_servers: dict[str, McpServerSettings] = {}
    server: ServerSettings = Field(default_factory=lambda: ServerSettings.model_construct())
    vitals: VitalsSettings = Field(default_factory=lambda: VitalsSettings.model_construct())
    model: ModelSettings = Field(default_factory=lambda: ModelSettings.model_construct())
    runs: RunsSettings = Field(default_factory=lambda: RunsSettings.model_construct())
    notes: NotesSettings = Field(default_factory=lambda: NotesSettings.model_construct())
    embedding: EmbeddingSettings = Field(
        default_factory=lambda: EmbeddingSettings.model_construct()
    )
    entailment: EntailmentSettings = Field(
        default_factory=lambda: EntailmentSettings.model_construct()
    )
    research: ResearchSettings = Field(default_factory=lambda: ResearchSettings.model_construct())
    _packs: dict[str, Callable[[], BaseModel]] = {}

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in self._packs:
            return self._packs[name]()
        return super().__getattr__(name)  # type: ignore[misc]


def load_settings(path: Path, tables: "PackTables | None" = None) -> Settings:
    """Read `brain.toml`, which may be missing. Without `tables`, only the core's are judged."""
    given = read_toml(path) if path.exists() else {}
    settings = read_table(Settings, given, "", path)
    if tables is None:
        return settings
    kinds = {name: kind for name, kind in tables.kinds.items() if name not in Settings.model_fields}

    @cache
    def read(name: str) -> BaseModel:
        kind: type[BaseModel] = kinds[name]()
        return read_table(kind, given.get(name, {}), name, path)

    settings._packs.update({name: partial(read, name) for name in kinds})
    for name in [name for name in given if name not in Settings.model_fields]:
        if name in tables.on:
            with suppress(RuleError):  # A broken pack stops only what uses it.
                getattr(settings, name)
        elif tables.whole and name not in kinds and settings.packs.get(name, True):
            mend = f"Correct or remove it. For a pack that is gone, set {name} = false in [packs]."
            raise InputError(f"{path}: {name}: not a known name.", mend)
    return settings


def read_table(kind: type[T], given: object, name: str, path: Path) -> T:
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        cause = f"{path}: {explain(error, within=name)}"
        raise InputError(cause, "Correct or remove that setting.") from error
