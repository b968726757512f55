"""Load every pack's code, and list all that is wrong with it, for `brain check`."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from pydantic import BaseModel

from organism.errors import InputError, RuleError
from organism.kernel import arguments, loader
from organism.kernel.entries import DEFAULT_NAMES, Agent, Extension, did_you_mean
from organism.kernel.graph import violations
from organism.kernel.registry import Registry
from organism.kernel.services import Services
from organism.organs.hands.actions import Actions
from organism.organs.mind.store import Store
from organism.settings import Settings

_BASES = {"actions": Actions, "stores": Store, "settings": BaseModel}


def problems(brain: Services) -> Iterator[RuleError]:
    registry = brain.registry
    yield from violations(registry)
    trials: list[Callable[[], None]] = [partial(_agent, brain, a) for a in registry.agents.values()]
    trials += [partial(_hook, e) for kind in DEFAULT_NAMES for e in registry.hooks(kind).values()]
    for trial in trials:
        try:
            trial()
        except RuleError as error:
            yield error
    try:
        _ = brain.workspace.settings
    except InputError as error:
        yield RuleError(brain.workspace.settings_file.name, "registry", error.cause, error.mend)


def idle_checks(registry: Registry) -> Iterator[str]:
    """Checks that wait for an effect that is not here. No fault: its pack may be optional."""
    effects = [
        *registry.hooks("effects"),
        *registry.hooks("actions"),
        *(e.name for e in registry.dormant if e.kind in ("effects", "actions")),
    ]
    for check in registry.hooks("checks").values():
        for subject in check.options["applies_to"]:
            action, _, target = subject.partition(":")
            if action == "effect" and target and target not in effects:
                mend = did_you_mean(target, effects) or "Correct its `applies_to`."
                yield f"The check {check.name} applies to {subject}, which no pack declares. {mend}"


def _agent(brain: Services, agent: Agent) -> None:
    request = loader.request_type(brain.registry, agent)
    list(arguments.parameters(agent.name, request))
    loader.entrypoint(brain.registry, agent)
    loader.check_page(agent)
    kind = getattr(import_module(request.__module__), "Settings", None)
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        try:
            if agent.name in brain.workspace.settings.agents:
                brain.own_settings(agent.name, kind)
        except InputError as error:
            raise RuleError(agent.name, "typed-contract", error.cause, error.mend) from error


def _hook(entry: Extension) -> None:
    code, base = loader.load(entry), _BASES.get(entry.kind)
    if base and not (isinstance(code, type) and issubclass(code, base)):
        cause = f"{entry.attribute}, in {entry.file}, is not a subclass of {base.__name__}."
        raise RuleError(entry.name, "agent-layout", cause, "Make it one.")
    if entry.kind == "settings" and entry.name in Settings.model_fields:
        cause = f"{entry.pack} claims [{entry.name}] in brain.toml, which is the core's."
        raise RuleError(entry.name, "registry", cause, "Choose another name.")
