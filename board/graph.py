"""The consult graph, laid out in two columns that fit a phone.

Conductors are on the left, each above those that it hands off to, and faculties on the right.
"""

from dataclasses import dataclass
from statistics import fmean

from organism.kernel.graph import ANY, reach
from organism.kernel.registry import Agent, Registry

_WIDTH, _TOP, _ROW = 360, 50, 50
_BOX_WIDTH, _BOX_HEIGHT = 96, 34
_LEFT = {"conductor": 52, "faculty": _WIDTH - _BOX_WIDTH - 4}
_LABEL_CHARACTERS = 11


@dataclass(frozen=True)
class Node:
    name: str
    label: str
    tier: str
    x: int
    y: int
    """Of its middle."""
    wildcard: bool


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    kind: str
    named: bool
    """False for an edge that only a wildcard gives. It is drawn when its source is picked."""
    path: str


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[Edge]
    height: int
    width: int = _WIDTH
    box: tuple[int, int] = (_BOX_WIDTH, _BOX_HEIGHT)

    @classmethod
    def of(cls, registry: Registry) -> "Graph":
        conductors = _conductors(registry)
        columns = [conductors, _faculties(registry, conductors)]
        span = (max(map(len, columns)) - 1) * _ROW
        nodes = {
            agent.name: _node(agent, _TOP + row * span // max(len(column) - 1, 1))
            for column in columns
            for row, agent in enumerate(column)
        }
        edges = [
            Edge(agent.name, name, kind, name in getattr(agent, kind), _path(source, nodes[name]))
            for agent in conductors
            for source in [nodes[agent.name]]
            for kind in ("consults", "hands_off")
            for name in reach(registry, agent, kind)
            if name in nodes
        ]
        return cls([*nodes.values()], edges, _TOP + span + _BOX_HEIGHT // 2 + 6)


def _conductors(registry: Registry) -> list[Agent]:
    """Depth first, so that a hand-off is a short arc downward. A ring is cut where it closes."""
    agents = {name: agent for name, agent in registry.agents.items() if agent.tier == "conductor"}
    seen: set[str] = set()
    finished: list[Agent] = []

    def visit(name: str) -> None:
        if name in agents and name not in seen:
            seen.add(name)
            for child in reversed(agents[name].hands_off):
                visit(child)
            finished.append(agents[name])

    for name in reversed(agents):
        visit(name)
    return sorted(finished[::-1], key=lambda agent: ANY not in agent.hands_off)


def _faculties(registry: Registry, conductors: list[Agent]) -> list[Agent]:
    """Each level with the middle of those that consult it, so that few lines cross."""

    def middle(faculty: Agent) -> float:
        rows = [row for row, agent in enumerate(conductors) if faculty.name in agent.consults]
        return fmean(rows or [len(conductors)])

    return sorted((each for each in registry.agents.values() if each.tier == "faculty"), key=middle)


def _node(agent: Agent, y: int) -> Node:
    name = agent.name
    label = name if len(name) <= _LABEL_CHARACTERS else name[: _LABEL_CHARACTERS - 1] + "…"
    wildcard = ANY in (*agent.consults, *agent.hands_off)
    return Node(name, label, agent.tier, _LEFT[agent.tier], y, wildcard)


def _path(source: Node, target: Node) -> str:
    if target.tier == "faculty":
        start, end = source.x + _BOX_WIDTH, target.x
        middle = (start + end) // 2
        return f"M{start} {source.y}C{middle} {source.y} {middle} {target.y} {end} {target.y}"
    bend = source.x - min(18 + abs(target.y - source.y) // 5, 64)
    leaves, arrives = source.y + 6, target.y - 4
    return f"M{source.x} {leaves}C{bend} {leaves} {bend} {arrives} {target.x - 6} {arrives}"
