"""The consult graph, laid out in two columns that fit a phone: conductors, then faculties."""

from dataclasses import dataclass
from statistics import fmean

from organism.kernel.entries import Agent
from organism.kernel.graph import ANY, reach
from organism.kernel.registry import Registry

_WIDTH, _TOP, _ROW = 360, 50, 50
_BOX_WIDTH, _BOX_HEIGHT = 96, 34
_LEFT = {"conductor": 52, "faculty": _WIDTH - _BOX_WIDTH - 4}
_LABEL_CHARACTERS = 11
_SWEEPS = 4


@dataclass(frozen=True)
class Box:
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
    nodes: list[Box]
    edges: list[Edge]
    height: int
    width: int = _WIDTH
    box: tuple[int, int] = (_BOX_WIDTH, _BOX_HEIGHT)

    @classmethod
    def of(cls, registry: Registry) -> "Graph":
        columns = _columns(registry)
        span = (max(map(len, columns)) - 1) * _ROW
        nodes = {
            agent.name: _node(agent, _TOP + row * span // max(len(column) - 1, 1))
            for column in columns
            for row, agent in enumerate(column)
        }
        edges = [
            Edge(agent.name, name, kind, name in getattr(agent, kind), _path(source, nodes[name]))
            for agent in columns[0]
            for source in [nodes[agent.name]]
            for kind in ("consults", "hands_off")
            for name in reach(registry, agent, kind)
            if name in nodes
        ]
        return cls([*nodes.values()], edges, _TOP + span + _BOX_HEIGHT // 2 + 6)


def _columns(registry: Registry) -> list[list[Agent]]:
    """Move each agent level with the middle of its neighbours, so that few lines cross."""
    agents = registry.agents
    columns = [[agent for agent in agents.values() if agent.tier == tier] for tier in _LEFT]
    neighbours: dict[str, list[str]] = {name: [] for name in agents}
    for agent in agents.values():
        for other in filter(agents.__contains__, (*agent.consults, *agent.hands_off)):
            neighbours[agent.name].append(other)
            neighbours[other].append(agent.name)
    for moving in columns[::-1] * _SWEEPS:
        level = {
            each.name: row / len(column) for column in columns for row, each in enumerate(column)
        }
        middle = {name: fmean([level[n] for n in near] or [1]) for name, near in neighbours.items()}
        moving.sort(key=lambda agent: (ANY not in agent.hands_off, middle[agent.name]))
    return columns


def _node(agent: Agent, y: int) -> Box:
    name = agent.name
    label = name if len(name) <= _LABEL_CHARACTERS else name[: _LABEL_CHARACTERS - 1] + "…"
    wildcard = ANY in (*agent.consults, *agent.hands_off)
    return Box(name, label, agent.tier, _LEFT[agent.tier], y, wildcard)


def _path(source: Box, target: Box) -> str:
    if target.tier == "faculty":
        start, end = source.x + _BOX_WIDTH, target.x
        middle = (start + end) // 2
        return f"M{start} {source.y}C{middle} {source.y} {middle} {target.y} {end} {target.y}"
    bend = source.x - min(18 + abs(target.y - source.y) // 5, 64)
    leaves, arrives = source.y + 6, target.y - 4
    return f"M{source.x} {leaves}C{bend} {leaves} {bend} {arrives} {target.x - 6} {arrives}"
