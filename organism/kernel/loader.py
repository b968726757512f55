"""Import an agent's code, on first use and in one way for built-in agents and a user's own."""

import sys
import traceback
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from organism.errors import BrainError, RuleError
from organism.kernel import guard
from organism.kernel.contract import Decision, Opinion, Request
from organism.kernel.registry import WORKSPACE_PACKAGE, Agent, Extension, Registry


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


def owner(registry: Registry, request: Request[Any], caller: str = "brain") -> Agent:
    """The agent whose contract defines this request."""
    package = type(request).__module__.removesuffix(".contract")
    for agent in registry.agents.values():
        if agent.package == package:
            return agent
    cause = f"{caller} sent a {type(request).__name__}, which is no registered agent's request."
    raise RuleError(caller, "no-unknown-name", cause, "Register the agent that it belongs to.")


def extension(entry: Extension) -> ModuleType:
    if not entry.file.is_file():
        cause = f"There is no {entry.file}."
        raise RuleError(entry.name, "agent-layout", cause, "Add it, or correct `path`.")
    _mount_workspace(entry.module.partition(".")[0], entry.file.parents[1])
    try:
        return import_module(entry.module)
    except (Exception, SystemExit) as error:
        cause = f"{entry.file} could not be loaded: {type(error).__name__}: {error}."
        raise RuleError(entry.name, "agent-layout", cause, "Correct its code.") from error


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


def _import(registry: Registry, agent: Agent, name: str) -> ModuleType:
    if not (agent.folder / f"{name}.py").is_file():
        cause = f"{agent.name} has no {agent.folder / name}.py."
        raise RuleError(agent.name, "agent-layout", cause, "Add it, or correct `path`.")
    if f"{agent.package}.{name}" in sys.modules:
        return import_module(f"{agent.package}.{name}")
    watch = guard.read_only(agent.name) if agent.tier == "faculty" else nullcontext()
    try:
        _mount(registry, agent)
        with watch:
            return import_module(f"{agent.package}.{name}")
    except BrainError:
        raise
    except (Exception, SystemExit) as error:
        cause = f"{agent.name} could not be loaded: {describe(error, agent)}."
        mend = "Correct its code."
        if isinstance(error, ModuleNotFoundError) and WORKSPACE_PACKAGE in str(error):
            mend = "Check the import. Another agent must be in `consults` or `hands_off`."
        raise RuleError(agent.name, "agent-layout", cause, mend) from error


def _mount(registry: Registry, agent: Agent) -> None:
    """Make a workspace importable, with the contracts that its agent declares beside it."""
    root, _, _ = agent.package.partition(".")
    if root == "organism":
        return
    _mount_workspace(root, agent.folder.parents[2])
    for name in agent.consults + agent.hands_off:
        other = registry.agents.get(name)
        if other and other.package.startswith("organism."):
            alias = root + other.package.removeprefix("organism")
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
