"""Merge every pack's `registry.toml` into one registry. No pack is imported here, nor pydantic."""

import re
import sys
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

import organism
from organism.disk.toml import read_toml
from organism.errors import InputError, RuleError
from organism.kernel import entries, packs, policies
from organism.kernel.entries import Agent, Composition, Extension, WorkType, did_you_mean
from organism.kernel.packs import Origin, Pack
from organism.kernel.policies import Policy
from organism.workspace import Workspace

Entry = Agent | Composition | Extension | Policy | WorkType

_TIERS = {folder: tier for tier, folder in entries.FOLDERS.items()}
_CODE = re.compile(r"(?:\./)?((?:[\w-]+/)*[\w-]+)\.py(?::(\w+))?")
# The `brain` command's own words, those it has and those kept for it.
_RESERVED = "acp backup board check graph help init install mcp new probe resume runs serve"


class Registry:
    _last: "ClassVar[tuple[object, Registry] | None]" = None
    """A long-lived door loads it for every call, which would be half of a short run's cost."""

    def __init__(self) -> None:
        self._files: dict[Path, bytes | None] = {}
        self.packs: dict[str, Pack] = {}
        self.agents: dict[str, Agent] = {}
        self.compositions: dict[str, Composition] = {}
        self.work: dict[str, WorkType] = {}
        self.work_off: dict[str, WorkType] = {}
        """Those of the packs that are switched off."""
        self.policies = {policy.name: policy for policy in policies.CORE}
        self._hooks: dict[str, dict[str, Extension]] = {kind: {} for kind in entries.DEFAULT_NAMES}
        self.off: dict[str, Agent | Composition] = {}
        """The verbs of the packs that are switched off."""
        self.dormant: list[Extension] = []
        """Their extensions."""
        self.replaced: dict[str, Agent] = {}
        """The agents whose names the workspace has taken."""
        self.displaced: dict[str, Agent] = {}
        """The same, for those that are not `replaceable`: other packs go without them."""
        self._declared: dict[tuple[str, str], tuple[str, ...]] = {}
        self._calls: dict[str, tuple[str, ...]] = {}
        """Whom each agent that is not the workspace's was written to call."""
        self.notices: list[str] = []
        self.problems: list[RuleError] = []
        """Packs and entries that could not be read. They are left out, and the rest works."""
        self.unread: list[tuple[str, RuleError]] = []
        """The same, each with the kind of entry that it cost: `packs` for a whole one."""

    @classmethod
    def built_in(cls, off: set[str] | frozenset[str] = frozenset()) -> "Registry":
        registry = cls()
        core = Pack("core", "built-in", Path(organism.__path__[-1]), "organism")
        registry.packs["core"] = core
        tables = registry._tables(file := core.folder / "bin" / "registry.toml")
        for name, package in tables.pop("packs").items():
            registry._install(name, package, "built-in", off)
        registry._merge(core, file, tables)
        registry._connect()
        return registry

    @classmethod
    def load(cls, workspace: Workspace) -> "Registry":
        """While no file of it changes, a process gets the same one, so change nothing in it."""
        off, installed = packs.switched_off(workspace), packs.installed()
        given = workspace.root, workspace.registry_file.exists(), off, installed, [*sys.path]
        last = cls._last
        if last and last[0] == given and all(_bytes(f) == b for f, b in last[1]._files.items()):
            return last[1]
        registry = cls._assemble(workspace, off, installed)
        if not registry.problems:  # They may be mended in ways that no file here shows.
            cls._last = given, registry
        return registry

    @classmethod
    def _assemble(
        cls, workspace: Workspace, off: set[str], installed: list[tuple[str, str]]
    ) -> "Registry":
        registry = cls.built_in(off)
        for name, package in installed:
            registry._install(name, package, "installed", off)
        if workspace.registry_file.exists():
            registry._read(packs.of_workspace(workspace))
        for name, each in [*registry.compositions.items()]:
            if each.verb in registry.off:
                registry.off[name] = registry.compositions.pop(name)._replace(
                    pack=registry.off[each.verb].pack
                )
        registry._connect()
        return registry

    def agent(self, name: str) -> Agent:
        if name in self.agents:
            return self.agents[name]
        if name in self.off:
            raise is_off(name, self.off[name].pack)
        for problem in self.problems:
            if problem.agent == name:
                raise problem
        hint = did_you_mean(name, [*self.agents, *self.compositions])
        raise InputError(f"There is no agent called {name!r}.", hint or "See `brain --help`.")

    def agent_of_run(self, name: str) -> Agent:
        """A stored run's agent was here once, so its name is no slip of the keys."""
        if name in (*self.agents, *self.off, *(each.agent for each in self.problems)):
            return self.agent(name)
        cause = f"This run is {name}'s, and no pack here has that agent now. The run is kept."
        raise InputError(cause, "Install or mend its pack: `brain check` lists the packs.")

    def require_own(self, name: str) -> None:
        """Refuse if a namesake has displaced this agent, or one that it calls."""
        for each in (name, *self._calls.get(name, ())):
            if each in self.displaced:
                raise is_displaced(self.displaced[each])

    def role(self, role: str) -> str | None:
        """The agent that is the `conversation`, the `router` or the `gate`."""
        return next((each.name for each in self.agents.values() if each.role == role), None)

    def hooks(self, kind: str) -> dict[str, Extension]:
        return self._hooks[kind]

    @property
    def stage_files(self) -> tuple[str, ...]:
        """The files of a task that a person may edit."""
        return ("task.md", *dict.fromkeys(f for each in self.work.values() for f in each.files))

    def _connect(self) -> None:
        """Spell out `work.driver` and `work.closer`, so that the graph's rules hold for them."""
        for agent in [*self.agents.values()]:
            declared = self._declared.setdefault((agent.pack, agent.name), agent.hands_off)
            gone = () if agent.pack == "workspace" else self.displaced
            names = [n for each in declared if each not in gone for n in self._conductors(each)]
            consults = [name for name in agent.consults if name not in gone]
            # A faculty whose name a workspace's conductor has taken is lost to other packs alone.
            lost = [
                name
                for name, was in self.replaced.items()
                if agent.pack != "workspace" and was.tier != self.agents[name].tier
            ]
            edges = {"consults": consults, "hands_off": (*dict.fromkeys(names),)}
            kept: dict[str, Any] = {
                key: tuple(name for name in each if name not in lost) for key, each in edges.items()
            }
            self.agents[agent.name] = agent._replace(**kept)

    def _conductors(self, name: str) -> list[str]:
        if name not in ("work.driver", "work.closer"):
            return [name]
        named = [(getattr(w, name.removeprefix("work.")), w.pack) for w in self.work.values()]
        meant = (each for each, pack in named if pack == "workspace" or each not in self.displaced)
        return [each for each in meant if each in self.agents]

    def _install(
        self, name: str, package: str, origin: Origin, off: set[str] | frozenset[str]
    ) -> None:
        try:
            if name in self.packs or name == "workspace":
                raise ValueError(f"{package} takes another pack's name. Uninstall one of them.")
            self._read(Pack(name, origin, packs.locate(package), package, name not in off))
        except ValueError as error:
            if name not in off:
                self._leave_out("packs", name, f"The pack {name}: {error}")

    def _read(self, pack: Pack) -> None:
        self.packs[pack.name] = pack
        try:
            self._merge(pack, file := pack.folder / "registry.toml", self._tables(file))
        except InputError as error:
            if pack.on:
                self._leave_out("packs", pack.name, f"{_called(pack).capitalize()}: {error}")

    def _tables(self, file: Path) -> dict[str, Any]:
        self._files[file] = _bytes(file)  # First, so that an edit in between is seen next time.
        return read_toml(file)

    def _merge(self, pack: Pack, file: Path, tables: dict[str, Any]) -> None:
        for kind, named in tables.items():
            if kind not in entries.KINDS or not isinstance(named, dict):
                mend = f"An entry is [KIND.NAME], and the kinds are: {', '.join(entries.KINDS)}."
                if pack.on:  # Entries of any kind may be lost with it, checks among them.
                    self._leave_out("packs", kind, f"{file} has {kind!r}. {mend}")
                continue
            for name, given in named.items():
                # The built-in packs' verbs are listed in the core's file, beside the core's own.
                owner = self.packs[given.pop("pack", "core")] if pack.name == "core" else pack
                try:
                    given = _like(given, named) if kind == "work" else given
                    self._add(_entry(kind, name, entries.fields(kind, given), owner.name, pack))
                except ValueError as error:
                    if pack.on:
                        self._leave_out(kind, name, f"{name}, of {_called(pack)} ({file}): {error}")

    def _add(self, entry: Entry) -> None:
        name = entry.name
        if not self.packs[entry.pack].on:
            if isinstance(entry, Agent | Composition) and not self._verb(name):
                self.off[name] = entry
            elif isinstance(entry, Extension):
                self.dormant.append(entry)
            elif isinstance(entry, WorkType):
                self.work_off[name] = entry
        elif isinstance(entry, Agent | Composition):
            self._add_verb(entry)
        elif isinstance(entry, Extension):
            # Checks add up, so that none can be silenced by another of its name.
            key = f"{entry.pack}.{name}" if entry.kind == "checks" else name
            self._contest(self._hooks[entry.kind].get(key), entry)
            self._hooks[entry.kind][key] = entry
        elif isinstance(entry, WorkType):
            self._contest(self.work.get(name), entry)
            self.work[name] = entry
        else:
            self._contest(self.policies.get(name), entry, fixed=True)
            self.policies[name] = entry

    def _add_verb(self, entry: Agent | Composition) -> None:
        name = entry.name
        if name in _RESERVED.split():
            raise ValueError("that name is taken by one of brain's commands. Choose another.")
        held = self._verb(name)
        theirs = held if isinstance(held, Agent) and held.pack != "workspace" else None
        if theirs and not theirs.replaceable and entry.pack == "workspace":
            self.displaced[name], held = self.agents.pop(name), None
            self.notices.append(str(is_displaced(theirs)))
        if isinstance(entry, Composition):
            self._contest(held, entry, fixed=isinstance(held, Agent))
            self.compositions[name] = entry
            self.off.pop(name, None)
            return
        for other in self.agents.values():
            if other.package == entry.package:
                raise ValueError(f"{other.name} has that `path`. Use a composition instead.")
            if entry.role and other.role == entry.role and other is not held:
                raise ValueError(f"{other.name} is the {entry.role} already.")
        self._contest(held, entry, fixed=isinstance(held, Agent) and held.role == "gate")
        if isinstance(held, Agent):
            self.replaced[name] = held
        # What was composed of the replaced agent would not suit the new one.
        self.compositions = {
            word: each
            for word, each in self.compositions.items()
            if word != name and not (held and each.verb == name and each.pack != entry.pack)
        }
        self.agents[name] = entry
        if entry.pack != "workspace":
            self._calls[name] = (*entry.consults, *entry.hands_off)
        self.off.pop(name, None)

    def _verb(self, name: str) -> Agent | Composition | None:
        return self.agents.get(name) or self.compositions.get(name)

    def _contest(self, held: Entry | None, entry: Entry, *, fixed: bool = False) -> None:
        """Only the workspace may take a name that is held."""
        if held is None:
            return
        holder = _called(self.packs[held.pack])
        if fixed or entry.pack != "workspace" or held.pack == "workspace":
            raise ValueError(f"that name is taken, by {holder}. Choose another.")
        self.notices.append(f"The workspace's {entry.name} replaces that of {holder}.")

    def _leave_out(self, kind: str, name: str, cause: str) -> None:
        self.problems.append(problem := RuleError(name, "registry", cause))
        self.unread.append((kind, problem))


def is_off(name: str, pack: str) -> InputError:
    cause = f"{name} belongs to the {pack} pack, which is switched off."
    return InputError(cause, f"Remove `{pack} = false` under [packs] in brain.toml.")


def is_displaced(agent: Agent) -> InputError:
    cause = f"The {agent.pack} pack cannot do its tasks until you rename your own `{agent.name}`."
    mend = "It has an agent of that name too. Rename your entry in the workspace's registry.toml."
    return InputError(cause, mend)


def _like(given: Any, others: dict[str, Any]) -> Any:
    """A work type, over the keys of the one in its file that it says it is `like`."""
    if not isinstance(given, dict) or "like" not in given:
        return given
    if not isinstance(model := others.get(str(given["like"])), dict):
        raise ValueError("`like` must name another work type in this file.")
    return {key: value for key, value in (model | given).items() if key != "like"}


def _bytes(file: Path) -> bytes | None:
    try:
        with file.open("rb") as opened:
            return opened.read(1_000_001)
    except OSError:
        return None


def _called(pack: Pack) -> str:
    if pack.origin == "built-in":
        return "the built-in core" if pack.name == "core" else f"the built-in pack {pack.name}"
    return "the workspace" if pack.origin == "workspace" else f"the pack {pack.name}"


def _entry(kind: str, name: str, fields: dict[str, Any], pack: str, home: Pack) -> Entry:
    if not entries.NAME.fullmatch(name):
        raise ValueError("a name is lower-case letters and digits, with inner hyphens.")
    if kind == "compositions":
        return Composition(name, pack, **fields)
    if kind == "work":
        return WorkType(name, pack, **fields)
    if kind == "policies":
        return Policy(name, pack, **fields)
    path = fields.pop("path").replace("\\", "/")
    if kind == "agents":
        parts = PurePosixPath(path).parts
        if len(parts) != 3 or parts[0] != "agents" or parts[1] not in _TIERS or "." in parts[2]:
            raise ValueError("`path` must be agents/conductors/NAME or agents/faculties/NAME.")
        package = ".".join((home.package, *parts))
        return Agent(name, pack, _TIERS[parts[1]], home.folder / path, package, **fields)
    found, usual = _CODE.fullmatch(path), entries.DEFAULT_NAMES[kind]
    # A workspace's other folders may be read as notes, or written by runs.
    within = "extensions/" if home.origin == "workspace" else ""
    if not (found and found[1].startswith(within) and (found[2] or usual)):
        raise ValueError(f"`path` must be {within}NAME.py{'' if usual else ':CLASS'}.")
    module = f"{home.package}.{found[1].replace('/', '.')}".removesuffix(".__init__")
    file = home.folder / f"{found[1]}.py"
    return Extension(name, pack, kind, home.folder, file, module, found[2] or usual, fields)
