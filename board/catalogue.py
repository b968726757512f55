"""The agents and workflows, as the directory tells them."""

import shlex
from collections.abc import Callable, Iterator
from typing import Any

from organism.disk.files import read_text
from organism.errors import BrainError
from organism.kernel import loader
from organism.kernel.brain import Brain
from organism.kernel.entries import Agent, Composition
from organism.kernel.graph import reach, violations
from organism.kernel.registry import Registry

from .graph import Graph

Hide = Callable[[str], str]


def directory(brain: Brain, *, public: bool = False) -> dict[str, Any]:
    """The values for agents.html."""
    registry = brain.registry
    graph = Graph.of(registry)
    agents = [*registry.agents.values()]
    workflows = registry.compositions.values()
    return {
        "graph": graph,
        "agents": agents,
        "packs": registry.packs,
        "broken": {} if public else dict(_broken(registry)),
        "workflows": [(each, _command(registry, each, public)) for each in workflows],
        "problems": [] if public else [str(problem) for problem in violations(registry)],
    }


def entry(brain: Brain, agent: Agent, hide: Hide, *, public: bool = False) -> dict[str, Any]:
    """The values for agent.html. An agent that will not load still has its page."""
    registry, problems, arguments, manual = brain.registry, [], [], ""
    try:
        arguments = brain.verbs.arguments(agent.name)
        loader.entrypoint(registry, agent)
    except BrainError as error:
        problems.append(str(error))
    broken = bool(problems)
    try:
        manual = _body(read_text(agent.folder / "AGENTS.md"), agent.name)
    except BrainError as error:
        problems.append(str(error))
    others = registry.agents.values()
    workflows = [each for each in registry.compositions.values() if each.verb == agent.name]
    return {
        "agent": agent,
        "graph": Graph.of(registry),
        "broken": broken,
        "manual": hide(manual),
        "arguments": arguments,
        "relations": {
            "Consults": _named(registry, agent, "consults"),
            "Hands off to": _named(registry, agent, "hands_off"),
            "Called by": [other.name for other in others if _calls(registry, other, agent)],
        },
        "workflows": [(each, _command(registry, each, public)) for each in workflows],
        "problems": [] if public else problems,
    }


def _broken(registry: Registry) -> Iterator[tuple[str, str]]:
    """The built-in agents are left unloaded: that takes a second, and their tests have done it."""
    for agent in registry.agents.values():
        try:
            if registry.packs[agent.pack].origin != "built-in":
                loader.request_type(registry, agent)
                loader.entrypoint(registry, agent)
        except BrainError as error:
            yield agent.name, str(error)


def _named(registry: Registry, agent: Agent, relation: str) -> list[str]:
    return [name for name in reach(registry, agent, relation) if name in registry.agents]


def _calls(registry: Registry, caller: Agent, agent: Agent) -> bool:
    called = [*reach(registry, caller, "consults"), *reach(registry, caller, "hands_off")]
    return agent.name in called


def _command(registry: Registry, workflow: Composition, public: bool) -> str:
    """In public, a user's workflow keeps its arguments: they can name a note or a folder."""
    if public and workflow.args and registry.packs[workflow.pack].origin != "built-in":
        return f"brain {workflow.verb} …"
    return shlex.join(["brain", workflow.verb, *workflow.args])


def _body(manual: str, name: str) -> str:
    """Without the tier and the title, which head the page."""
    lines = manual.split("\n")
    while lines and (lines[0].strip() in ("", f"# {name}") or lines[0].startswith("Tier:")):
        del lines[0]
    return "\n".join(lines)
