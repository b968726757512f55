"""Read the built-in registry and a workspace's own. No agent is imported here, nor pydantic."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import Any, Literal
from zlib import crc32

import organism
from organism.disk.toml import read_toml
from organism.errors import InputError, RuleError
from organism.workspace import Workspace

Tier = Literal["conductor", "faculty"]
WORKSPACE_PACKAGE = "organism_workspace_"
FOLDERS: dict[Tier, str] = {"conductor": "conductors", "faculty": "faculties"}
_TIERS = {folder: tier for tier, folder in FOLDERS.items()}
NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")

# The `brain` command's own words, those it has and those kept for it.
_RESERVED = "acp backup board check graph help init install mcp new probe resume runs serve"

# For each table: the keys that hold text, all required, and those that hold a list of text.
_KEYS = {
    "agents": (("path", "summary"), ("consults", "hands_off", "organs", "examples")),
    "compositions": (("verb", "summary"), ("args", "examples")),
    **dict.fromkeys(("readers", "checks", "effects", "targets"), (("path",), ())),
}


@dataclass(frozen=True)
class Agent:
    name: str
    tier: Tier
    folder: Path
    package: str
    """The import name of its folder."""
    summary: str
    consults: tuple[str, ...] = ()
    hands_off: tuple[str, ...] = ()
    organs: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Composition:
    """A verb that is another verb with some arguments fixed."""

    name: str
    verb: str
    summary: str
    args: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Extension:
    """A workspace's addition to an organ: one file in its `extensions/`."""

    kind: str
    name: str
    file: Path
    module: str


@dataclass
class Registry:
    agents: dict[str, Agent] = field(default_factory=dict)
    compositions: dict[str, Composition] = field(default_factory=dict)
    extensions: list[Extension] = field(default_factory=list)
    problems: list[RuleError] = field(default_factory=list)
    """Entries that could not be read. They are left out, and the other verbs still work."""

    @classmethod
    def built_in(cls) -> "Registry":
        registry = cls()
        home = Path(organism.__path__[-1])
        registry._read(home / "bin" / "registry.toml", home, "organism")
        return registry

    @classmethod
    def load(cls, workspace: Workspace) -> "Registry":
        registry = cls.built_in()
        if workspace.registry_file.exists():
            package = f"{WORKSPACE_PACKAGE}{crc32(bytes(workspace.root)):08x}"
            registry._read(workspace.registry_file, workspace.root, package)
        return registry

    def agent(self, name: str) -> Agent:
        if name in self.agents:
            return self.agents[name]
        for problem in self.problems:
            if problem.agent == name:
                raise problem
        hint = did_you_mean(name, [*self.agents, *self.compositions])
        raise InputError(f"There is no agent called {name!r}.", hint or "See `brain --help`.")

    def _read(self, file: Path, root: Path, package: str) -> None:
        try:
            tables = read_toml(file)
        except InputError as error:
            self.problems.append(RuleError(file.name, "registry", error.cause, error.mend))
            return
        for kind, entries in tables.items():
            if kind not in _KEYS or not isinstance(entries, dict):
                mend = f"An entry is [KIND.NAME], and the kinds are: {', '.join(_KEYS)}."
                self.problems.append(RuleError(kind, "registry", f"{file} has {kind!r}.", mend))
                continue
            for name, entry in entries.items():
                try:
                    self._add(kind, name, _fields(kind, entry), root, package)
                except ValueError as error:
                    cause = f"{name}, in {file}: {error}"
                    self.problems.append(RuleError(name, "registry", cause))

    def _add(self, kind: str, name: str, fields: dict[str, Any], root: Path, package: str) -> None:
        if not NAME.fullmatch(name):
            raise ValueError("a name is lower-case letters and digits, with inner hyphens.")
        if kind not in ("agents", "compositions"):
            path = fields["path"].replace("\\", "/")
            if not (found := re.fullmatch(r"(?:\./)?extensions/([\w-]+)\.py", path)):
                raise ValueError("`path` must be extensions/NAME.py.")
            module = f"{package}.extensions.{found[1]}"
            self.extensions.append(Extension(kind, name, root / path, module))
            return
        if name in self.agents or name in self.compositions or name in _RESERVED.split():
            raise ValueError("that name is taken. Choose another.")
        if kind == "compositions":
            self.compositions[name] = Composition(name, **fields)
            return
        parts = PurePosixPath(fields.pop("path").replace("\\", "/")).parts
        if len(parts) != 3 or parts[0] != "agents" or parts[1] not in _TIERS or "." in parts[2]:
            raise ValueError("`path` must be agents/conductors/NAME or agents/faculties/NAME.")
        folder = root.joinpath(*parts)
        if twin := next((a.name for a in self.agents.values() if a.folder == folder), None):
            raise ValueError(f"{twin} has that `path`. Use a composition for a second name.")
        module = ".".join((package, *parts))
        self.agents[name] = Agent(name, _TIERS[parts[1]], folder, module, **fields)


def did_you_mean(word: str, known: list[str]) -> str:
    nearest = get_close_matches(word.lower(), known, n=1)
    return f"Did you mean `{nearest[0]}`?" if nearest else ""


def _fields(kind: str, entry: object) -> dict[str, Any]:
    texts, lists = _KEYS[kind]
    if not isinstance(entry, dict):
        raise ValueError(f"write it as a table, [{kind}.NAME].")
    for key, value in entry.items():
        if key not in texts + lists:
            hint = did_you_mean(key, [*texts, *lists]) or f"Use {', '.join(texts + lists)}."
            raise ValueError(f"`{key}` is not a known key. {hint}")
        if key in lists and not (
            isinstance(value, list) and all(isinstance(item, str) for item in value)
        ):
            raise ValueError(f'`{key}` must be a list of text, such as ["one", "two"].')
    for key in texts:
        if not isinstance(entry.get(key), str):
            raise ValueError(f'it needs `{key} = "..."`.')
    return {key: tuple(value) if key in lists else value for key, value in entry.items()}
