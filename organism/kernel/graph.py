"""The consult graph: its rules, checked whole before a conductor runs and again on each call."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from organism.errors import RuleError
from organism.kernel.entries import Agent, did_you_mean
from organism.kernel.registry import Registry

if TYPE_CHECKING:
    import networkx

ORGANS = ("mind", "memory", "heart", "hands", "senses")
ANY = "*"
"""In `consults` or `hands_off`: whichever agent the other rules allow."""


def violations(registry: Registry, start: str | None = None) -> list[RuleError]:
    """Every broken rule, or only those among the agents that `start` can reach."""
    import networkx

    graph = _graph(registry)
    if start:
        graph = graph.subgraph({start, *networkx.descendants(graph, start)})
    found = [] if start else [*registry.problems, *_composition_violations(registry)]
    for agent in registry.agents.values():
        if agent.name in graph:
            found.extend(agent_violations(registry, agent))
    for group in networkx.strongly_connected_components(graph):
        if (knot := graph.subgraph(group)).number_of_edges():
            ring = [edge[0] for edge in networkx.find_cycle(knot, min(group))]
            cause = f"{ring[0]} is in a cycle: {' -> '.join([*ring, ring[0]])}."
            found.append(RuleError(ring[0], "no-cycle", cause, "Remove one of these edges."))
    return found


def agent_violations(registry: Registry, agent: Agent) -> Iterator[RuleError]:
    """The rules that one entry can break by itself."""
    for relation, names in (("consults", agent.consults), ("hands_off", agent.hands_off)):
        for name in names:
            if agent.tier == "conductor" and (name == ANY or name in registry.off):
                continue
            if name not in registry.agents:
                yield _unknown(agent.name, relation, name, list(registry.agents))
            elif error := edge_violation(agent, relation, registry.agents[name]):
                yield error
    for organ in agent.organs:
        if organ not in ORGANS:
            yield _unknown(agent.name, "organs", organ, list(ORGANS))
        elif error := organ_violation(agent, organ):
            yield error


def edge_violation(caller: Agent, relation: str, callee: Agent) -> RuleError | None:
    """Why `caller` may not consult, or hand off to, `callee`."""
    who, whom = caller.name, callee.name
    if caller.tier == "faculty":
        return sink_violation(caller, f"reach {whom}")
    if relation == "consults" and callee.tier == "conductor":
        cause = f"{who} may not consult {whom}, which is a conductor."
        mend = "Hand off to it, or make the opinion a faculty."
        return RuleError(who, "no-conductor-consulted", cause, mend)
    if relation == "hands_off" and callee.tier == "faculty":
        cause = f"{who} may not hand off to {whom}, which is a faculty."
        return RuleError(who, "hand-off-to-conductors", cause, "Consult it instead.")
    if ANY in callee.hands_off:
        cause = f"{who} may not hand off to {whom}, which can hand off to any conductor."
        return RuleError(who, "no-cycle", cause, "Hand off to the conductor that you mean.")
    if not {whom, ANY} & {*getattr(caller, relation)}:
        return _undeclared(who, relation, whom)
    return None


def reach(registry: Registry, agent: Agent, relation: str) -> list[str]:
    """The names in `consults` or `hands_off`, with a wildcard spelled out."""
    if ANY not in getattr(agent, relation):
        return [name for name in getattr(agent, relation) if name not in registry.off]
    others = registry.agents.values()
    return [other.name for other in others if not edge_violation(agent, relation, other)]


def sink_violation(faculty: Agent, attempt: str) -> RuleError:
    cause = f"{faculty.name} may not {attempt}: a faculty consults nobody and hands off to nobody."
    return RuleError(faculty.name, "faculty-is-a-sink", cause, "Let a conductor call both.")


def organ_violation(agent: Agent, organ: str) -> RuleError | None:
    """Why the agent may not use the organ."""
    if organ == "heart" and agent.role != "gate":
        cause = f"{agent.name} may not read Heart: only the gate's faculty does."
        return RuleError(agent.name, "only-vitals-reads-heart", cause, "Consult that instead.")
    if organ == "hands" and agent.tier == "faculty":
        cause = f"{agent.name} may not hold Hands: a faculty has no effects."
        return RuleError(agent.name, "no-faculty-holds-hands", cause, "Make it a conductor.")
    if organ not in agent.organs:
        return _undeclared(agent.name, "organs", organ)
    return None


def permit_server(agent: Agent, server: str) -> None:
    if not {server, "*"} & {*agent.servers}:
        raise _undeclared(agent.name, "servers", server)


def _graph(registry: Registry) -> "networkx.DiGraph[str]":
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph()
    for agent in registry.agents.values():
        graph.add_node(agent.name)
        graph.add_edges_from((agent.name, name) for name in agent.consults + agent.hands_off)
    return graph


def _composition_violations(registry: Registry) -> Iterator[RuleError]:
    for composition in registry.compositions.values():
        if composition.verb not in registry.agents:
            yield _unknown(composition.name, "verb", composition.verb, list(registry.agents))


def _unknown(agent: str, key: str, name: str, known: list[str]) -> RuleError:
    cause = f"{agent} names {name!r} in `{key}`, and there is no such thing."
    mend = did_you_mean(name, known) or f"Choose from: {', '.join(known)}."
    return RuleError(agent, "no-unknown-name", cause, mend)


def _undeclared(agent: str, key: str, name: str) -> RuleError:
    cause = f"{agent} used {name} without declaring it."
    mend = f'Add "{name}" to `{key}` under [agents.{agent}] in the registry.'
    return RuleError(agent, "declared-only", cause, mend)
