"""The workspace: where it is, and where each thing lives in it."""

import os
import shlex
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from organism.disk.files import full_path, write_atomic
from organism.errors import InputError

if TYPE_CHECKING:
    from organism.settings import Settings

_STARTER_SETTINGS = """\
# This file marks the folder as a workspace of organism-brain. Every setting is optional.

# [packs]
# NAME = false

# [model]
# max_tokens = 64000
# context_tokens = 200000
"""

_MADE_OF = ("agents", "extensions", "profiles", "few-shot", "personas", "prompts")
_WRITES = ("mind", "articles", "illustrations", "published", "site", "outbox", ".brain")
OWN_FOLDERS = (*_MADE_OF, *_WRITES)

SHAREABLE = ("task.md", "edition.json", "deliveries.json")
"""A task's files that hold nothing from the notes but what has been published."""
# State, and everything in a task's folder that quotes the notes. A clone needs what is left.
_IGNORED = (
    "/.brain/",
    "/mind/*/*/*",
    *(f"!/mind/*/*/{name}" for name in SHAREABLE),
    "__pycache__/",
)


class PackTables(NamedTuple):
    """The tables that packs add to `brain.toml`."""

    kinds: Mapping[str, Callable[[], Any]]
    """By name, how to import each one's class."""
    on: frozenset[str]
    whole: bool
    """False if a pack could not be read, so that an unknown table may be its."""


class Workspace:
    # Not a dataclass: importing that module would add a sixth to the time of `brain --help`.
    def __init__(
        self,
        root: Path,
        named: bool = False,
        tables: PackTables | None = None,
        copy_of: Path | None = None,
    ) -> None:
        self.root: Final = root
        self.named: Final = named
        """Whether the user chose it, by flag or by `BRAIN_WORKSPACE`."""
        self.tables: Final = tables
        """Set by the kernel, which knows the packs."""
        self.copy_of: Final = copy_of
        """The workspace for which this one stands in a test. Its MCP servers stay there."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Workspace) and other.root == self.root

    def __hash__(self) -> int:
        return hash(self.root)

    def __repr__(self) -> str:
        return f"Workspace({self.root!r})"

    def reread(self, tables: PackTables | None = None) -> "Workspace":
        """The same workspace, with its settings not yet read, so that an edit to them is seen."""
        return Workspace(self.root, self.named, tables or self.tables, self.copy_of)

    @classmethod
    def find(cls, named: Path | None = None) -> "Workspace":
        """The named folder, else `BRAIN_WORKSPACE`, else the nearest upward, else `~/brain`."""
        if chosen := named or os.environ.get("BRAIN_WORKSPACE"):
            root = full_path(chosen)
            if root.exists() and not root.is_dir():
                raise InputError(f"The workspace {root} is a file.", "Name a folder.")
            return cls(root, named=True)
        here = Path.cwd()
        marked = (folder for folder in (here, *here.parents) if cls(folder).exists)
        return cls(next(marked, Path.home().resolve() / "brain"))

    @property
    def exists(self) -> bool:
        return self.settings_file.is_file()

    @property
    def settings_file(self) -> Path:
        return self.root / "brain.toml"

    @property
    def registry_file(self) -> Path:
        return self.root / "registry.toml"

    @property
    def mind(self) -> Path:
        return self.root / "mind"

    @property
    def articles(self) -> Path:
        return self.root / "articles"

    @property
    def state(self) -> Path:
        return self.root / ".brain" / "state.db"

    @property
    def locks(self) -> Path:
        return self.root / ".brain" / "locks"

    @property
    def compose(self) -> Path:
        """A folder for each run that waits for the host's reply."""
        return self.root / ".brain" / "compose"

    @property
    def artifacts(self) -> Path:
        """The server's copy of each file that a run announced, by its hash."""
        return self.root / ".brain" / "server" / "artifacts"

    @property
    def graph_seal(self) -> Path:
        return self.root / ".brain" / "graph.sound"

    @property
    def index(self) -> Path:
        return self.root / ".brain" / "index"

    @property
    def roots_file(self) -> Path:
        return self.root / ".brain" / "folders.json"

    @property
    def own_folders(self) -> tuple[Path, ...]:
        """What the organism writes or is made of. Never notes, so it cannot cite itself."""
        return tuple(self.root / name for name in OWN_FOLDERS)

    @cached_property
    def settings(self) -> "Settings":
        from organism.settings import load_settings  # pydantic: too slow for `brain --help`

        return load_settings(self.settings_file, self.tables)

    def command(self, *words: str) -> str:
        """A `brain` command to show, which names the workspace only if it would not be found."""
        named = [] if self == Workspace.find() else ["--workspace", str(self.root)]
        return shlex.join(["brain", *words, *named])

    def create(self) -> bool:
        """Add whatever the workspace lacks. Returns whether it is new."""
        new = not self.exists
        for folder in (self.articles, *(self.mind / s for s in ("draft", "active", "complete"))):
            folder.mkdir(parents=True, exist_ok=True)
        ignore = self.root / ".gitignore"
        before = ignore.read_bytes() if ignore.exists() else b""
        if missing := [rule for rule in _IGNORED if rule.encode() not in before.splitlines()]:
            gap = b"\n" if before and not before.endswith(b"\n") else b""
            write_atomic(ignore, before + gap + "\n".join([*missing, ""]).encode())
        if new:
            write_atomic(self.settings_file, _STARTER_SETTINGS)
        return new
