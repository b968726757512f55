"""Import a pack's code on first use, in one way whether it is built in, installed or a user's."""

import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, CoroutineType, ModuleType
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from organism.errors import BrainError, RuleError
from organism.kernel import guard
from organism.kernel.contract import Decision, Opinion, Request
from organism.kernel.entries import Agent, Extension
from organism.kernel.packs import WORKSPACE_PACKAGE
from organism.kernel.registry import Registry, is_displaced, is_off
from organism.record import explain

M = TypeVar("M", bound=BaseModel)


def request_type(registry: Registry, agent: Agent) -> type[Request[Any]]:
    """The one request class in the agent's `contract.py`."""
    module = _import(registry, agent, "contract")
    found = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Request)
        # pydantic puts the base class `Request[...]` among the module's names too.
        if value.__module__ == module.__name__ and value.__name__.isidentifier()
    }
    wanted = Opinion if agent.tier == "faculty" else Decision
    if len(found) != 1 or not issubclass(getattr(next(iter(found)), "result_type", object), wanted):
        cause = f"{agent.name}'s contract.py must define exactly one request."
        mend = f"Write `class MyRequest(Request[Mine])`, where Mine subclasses {wanted.__name__}."
        raise RuleError(agent.name, "agent-layout", cause, mend)
    request = found.pop()
    if wanted is Decision and any(
        field.is_required() for field in request.result_type.model_fields.values()
    ):
        cause = f"{agent.name}'s decision has a field with no default."
        mend = "Give each one a default: a run can park or fail before it is known."
        raise RuleError(agent.name, "agent-layout", cause, mend)
    return request


def entrypoint(registry: Registry, agent: Agent) -> ModuleType:
    """The agent's `agent.py`, which has `run(request, ctx)` and a conductor's stages."""
    module = _import(registry, agent, "agent")
    if not callable(getattr(module, "run", None)):
        cause = f"{agent.name}'s agent.py has no `run(request, ctx)`."
        raise RuleError(agent.name, "agent-layout", cause, "Add that function.")
    return module


def called(function: Callable[..., Any], *arguments: Any) -> Any:
    """What a function of a pack's returns, whether or not it is `async def`."""
    result = function(*arguments)
    if isinstance(result, CoroutineType):
        from organism.kernel.awaiting import finish

        return finish(result)
    return result


def owner(registry: Registry, request: Request[Any], caller: str = "brain") -> Agent:
    """The agent whose contract defines this request, or the one that has replaced it."""
    package = type(request).__module__.removesuffix(".contract")
    for agents in (registry.agents, registry.replaced, registry.off):
        for agent in agents.values():
            if isinstance(agent, Agent) and agent.package == package:
                return registry.agent(agent.name)
    for agent in registry.displaced.values():
        if agent.package == package:
            raise is_displaced(agent)
    cause = f"{caller} sent a {type(request).__name__}, which is no registered agent's request."
    mend = "Register the agent that it belongs to."
    if not isinstance(request, Request):
        mend = "Pass the request of an agent's contract, or several as `consult_all(*requests)`."
    raise RuleError(caller, "no-unknown-name", cause, mend)


def recast(registry: Registry, agent: str, value: BaseModel, kind: type[M]) -> BaseModel:
    """Between the contract of a replaced agent, which its callers use, and its replacement's."""
    if agent not in registry.replaced or isinstance(value, kind):
        return value
    try:
        given = value.model_dump(by_alias=True, exclude_defaults=isinstance(value, Request))
        return kind.model_validate(given)
    except ValidationError as error:
        cause = f"The workspace's {agent} does not fit a {kind.__name__}: {explain(error)}"
        mend = "Give its contract the fields of the one that it replaces, or rename it."
        raise RuleError(agent, "typed-contract", cause, mend) from error


def load(entry: Extension) -> Any:
    """The function or the class that the entry names."""
    mend = "Correct its code, or `path` in the registry."
    try:
        if entry.module.startswith(WORKSPACE_PACKAGE):
            _mount_workspace(entry.module.partition(".")[0], entry.root)
        found = getattr(import_module(entry.module), entry.attribute, None)
    except (Exception, SystemExit) as error:
        why = (
            f"{type(error).__name__}: {error}" if entry.file.is_file() else "there is no such file"
        )
        cause = f"{entry.file}{_of(entry.pack)} could not be loaded: {why}."
        raise RuleError(entry.name, "agent-layout", cause, mend) from error
    if not callable(found):
        cause = f"{entry.file}{_of(entry.pack)} has no `{entry.attribute}` to call."
        raise RuleError(entry.name, "agent-layout", cause, mend)
    return found


def call(entry: Extension, *arguments: Any) -> Any:
    try:
        return called(load(entry), *arguments)
    except BrainError:
        raise
    except Exception as error:
        cause = f"{entry.file} failed: {type(error).__name__}: {error}."
        raise BrainError(cause, "Correct its code.") from error


def registered(registry: Registry, kind: str, code: type) -> str:
    """The name under which a pack that is on has registered this class."""
    for entry in (*registry.hooks(kind).values(), *registry.dormant):
        if (entry.kind, entry.module, entry.attribute) == (kind, code.__module__, code.__name__):
            if entry in registry.dormant:
                raise is_off(entry.name, entry.pack)
            return entry.name
    cause = f"{code.__name__} is not among the registry's {kind}."
    mend = f'Add [{kind}.NAME] with path = "FILE.py:{code.__name__}", then run `brain check`.'
    raise RuleError(code.__name__, "no-unknown-name", cause, mend)


def check_page(agent: Agent) -> None:
    """An agent's AGENTS.md opens with its tier."""
    page = agent.folder / "AGENTS.md"
    text = page.read_text("utf-8-sig", "replace") if page.is_file() else ""
    first = next((line for line in text.splitlines() if line.strip() and line[0] != "#"), "")
    if not first.replace("*", "").lower().startswith(f"tier: {agent.tier}"):
        cause = f"{agent.name} needs an AGENTS.md that opens with `Tier: {agent.tier}`."
        raise RuleError(agent.name, "agent-layout", cause, f"Write it in {page}.")


def describe(error: BaseException, agent: Agent) -> str:
    """An unexpected error, with the last line of the agent's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith(str(agent.folder))]
    place = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def _of(pack: str) -> str:
    return "" if pack in ("core", "workspace") else f", of the pack {pack},"


def _import(registry: Registry, agent: Agent, name: str) -> ModuleType:
    if f"{agent.package}.{name}" in sys.modules:
        return import_module(f"{agent.package}.{name}")
    if not (agent.folder / f"{name}.py").is_file():
        cause = f"{agent.name} has no {agent.folder / name}.py."
        raise RuleError(agent.name, "agent-layout", cause, "Add it, or correct `path`.")
    watch = guard.read_only(agent.name) if agent.tier == "faculty" else nullcontext()
    try:
        _mount(registry, agent)
        with watch:
            return import_module(f"{agent.package}.{name}")
    except BrainError:
        raise
    except (Exception, SystemExit) as error:
        cause = f"{agent.name}{_of(agent.pack)} could not be loaded: {describe(error, agent)}."
        mend = "Correct its code."
        if isinstance(error, ModuleNotFoundError) and WORKSPACE_PACKAGE in str(error):
            mend = "Check the import. Another agent must be in `consults` or `hands_off`."
        raise RuleError(agent.name, "agent-layout", cause, mend) from error


def _mount(registry: Registry, agent: Agent) -> None:
    """Put the contracts that the agent declares beside it, whichever pack they come from."""
    root = agent.package.rsplit(".", 3)[0]
    if root == "organism":
        return
    if root.startswith(WORKSPACE_PACKAGE):
        _mount_workspace(root, agent.folder.parents[2])
    written_for = {} if agent.pack == "workspace" else registry.replaced | registry.displaced
    for name in (*agent.consults, *agent.hands_off, *registry.displaced):
        other = written_for.get(name) or registry.agents.get(name) or registry.off.get(name)
        if isinstance(other, Agent) and other.pack != agent.pack:
            alias = ".".join([root, *other.package.split(".")[-3:]])
            sys.modules[f"{alias}.contract"] = _import(registry, other, "contract")
            sys.modules[alias] = sys.modules[other.package]


def _mount_workspace(package: str, folder: Path) -> None:
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(folder)]


class _SourceOnly(SourceFileLoader):
    """Bytecode would litter the user's workspace, and can hide an edit made within a second."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class _WorkspaceFinder:
    """Finds a workspace's modules, also those that an agent imports while it runs."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith(WORKSPACE_PACKAGE):
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _SourceOnly(name, spec.loader.path)
        return spec


_FINDER = _WorkspaceFinder()
