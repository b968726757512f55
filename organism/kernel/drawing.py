"""The consult graph as data, Mermaid or Graphviz text."""

from dataclasses import dataclass

from organism.kernel.graph import ORGANS, reach
from organism.kernel.registry import Registry


@dataclass(frozen=True)
class Drawing:
    nodes: dict[str, str]
    """Each name's kind: conductor, faculty or organ. Organs are capitalised."""
    edges: list[tuple[str, str, str]]
    """From, to, and how: consults, hands_off or uses."""

    @classmethod
    def of(cls, registry: Registry) -> "Drawing":
        nodes: dict[str, str] = {agent.name: agent.tier for agent in registry.agents.values()}
        edges = []
        for agent in registry.agents.values():
            for how in ("consults", "hands_off"):
                edges += [(agent.name, name, how) for name in reach(registry, agent, how)]
            edges += [(agent.name, organ.title(), "uses") for organ in agent.organs]
            nodes |= {organ.title(): "organ" for organ in agent.organs if organ in ORGANS}
        return cls(nodes, [edge for edge in edges if edge[1] in nodes])

    def data(self) -> dict[str, object]:
        return {
            "nodes": [{"name": name, "kind": kind} for name, kind in self.nodes.items()],
            "edges": [{"from": a, "to": b, "kind": kind} for a, b, kind in self.edges],
        }

    def mermaid(self) -> str:
        shapes = {"conductor": '["{}"]', "faculty": '(["{}"])', "organ": '[("{}")]'}
        arrows = {"consults": "-->", "hands_off": "==>", "uses": "-.->"}
        # Numbered ids: an agent may well be called `end` or `style`, which Mermaid reserves.
        ids = {name: f"n{number}" for number, name in enumerate(self.nodes)}
        lines = [ids[name] + shapes[kind].format(name) for name, kind in self.nodes.items()]
        lines += [f"{ids[a]} {arrows[kind]} {ids[b]}" for a, b, kind in self.edges]
        return "\n  ".join(["flowchart LR", *lines])

    def dot(self) -> str:
        shapes = {"conductor": "box", "faculty": "ellipse", "organ": "cylinder"}
        styles = {"consults": "solid", "hands_off": "bold", "uses": "dotted"}
        lines = [f'"{name}" [shape={shapes[kind]}];' for name, kind in self.nodes.items()]
        lines += [f'"{a}" -> "{b}" [style={styles[kind]}];' for a, b, kind in self.edges]
        return "\n  ".join(["digraph organism {", "rankdir=LR;", *lines]) + "\n}"
