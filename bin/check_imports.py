"""Hold the import rules: `python bin/check_imports.py [CHECKOUT]`.

    doors, board -> kernel -> organs -> text, over a ground layer

That is the core, which imports no pack and names no agent. A pack uses what a stranger's could.
Every import counts: relative ones, those in functions, and `import_module` of a literal name.
Modules are named here as a wheel lays them out, less the leading `organism`, so that
agents/faculties/ask/agent.py is ("agents", "faculties", "ask", "agent").
"""

import ast
import re
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Module = tuple[str, ...]

GROUND = {
    "entailment",
    "errors",
    "gemini",
    "git",
    "mcp_client",
    "order",
    "privacy",
    "record",
    "settings",
    "applies_to",
    "workspace",
    "disk",
    "_released",
}
BELOW_DOORS = {"kernel", "organs", "text", *GROUND}
MAY_IMPORT = {
    "doors": {"doors", "board", *BELOW_DOORS},
    "board": {"doors", "board", *BELOW_DOORS},
    "kernel": BELOW_DOORS,
    "packs": {"packs", "text", *GROUND},
    "organs": {"organs", "text", *GROUND},
    "text": {"text", "errors", "record"},
    **{name: {"text", *GROUND} for name in GROUND},
}
BESIDE_THE_PACKAGE = ("agents", "board")
OUTSIDE_THE_LAYERS = ("tests", "benchmarks", "examples", "bin")
EXEMPT = ("organism/__init__.py", "organism/__main__.py", "organism/_released.py")
# Built-in agents that borrow code from a pack which is not their own. Its code ships either way.
BORROWS = {"ingest": "writing", "intake": "writing", "mastery": "writing"}
# Agents' names that have other uses too. These count only where an agent's name is expected.
ORDINARY_WORDS = {"ask", "build", "code", "ingest", "review", "route", "style", "write"}
NAMESAKES = {"organism/text/privacy.py": "publish"}  # A property of Obsidian's.
TAKE_AN_AGENT = {"agent", "consult", "request", "request_type", "validate"}


@dataclass(frozen=True)
class Import:
    line: int
    name: Module  # In full: `from a.b import c` is ("a", "b", "c").
    relative: bool
    for_types_only: bool


def anchor(package: Module, level: int) -> Module:
    """Where an import with `level` leading dots starts."""
    return package[: max(len(package) - level + 1, 0)] if level else ()


def imports(node: ast.AST, package: Module, for_types_only: bool = False) -> Iterator[Import]:
    match node:
        case ast.Import(names=aliases):
            for alias in aliases:
                yield Import(node.lineno, tuple(alias.name.split(".")), False, for_types_only)
        case ast.ImportFrom(module=module, names=aliases, level=level):
            base = (*anchor(package, level), *(module.split(".") if module else ()))
            for alias in aliases:
                yield Import(node.lineno, (*base, alias.name), level > 0, for_types_only)
        case ast.Call(
            func=ast.Name(id="import_module" | "__import__") | ast.Attribute(attr="import_module"),
            args=[ast.Constant(value=str(name)), *_],
        ):
            level = len(name) - len(name.lstrip("."))
            parts = (*anchor(package, level), *name[level:].split("."))
            yield Import(node.lineno, parts, level > 0, for_types_only)
        case ast.Attribute(value=ast.Name(id="organism"), attr=name) if not name.startswith("__"):
            yield Import(node.lineno, ("organism", name), False, for_types_only)
        case ast.If(test=ast.Name(id="TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING")):
            for guarded in node.body:
                yield from imports(guarded, package, True)
            for unguarded in node.orelse:
                yield from imports(unguarded, package, for_types_only)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from imports(child, package, for_types_only)


def public_names(root: Path) -> set[str]:
    """The names that organism/__init__.py re-exports, as `from ... import X as X`."""
    tree = ast.parse((root / "organism" / "__init__.py").read_bytes())
    return {n.name for n in ast.walk(tree) if isinstance(n, ast.alias) and n.asname == n.name}


def named_agents(tree: ast.AST, names: set[str]) -> set[tuple[int, str]]:
    """Each line at which a string is an agent's name."""
    found = set()
    for node in ast.walk(tree):
        suspects, among = [node], names - ORDINARY_WORDS
        match node:
            case ast.Call(func=ast.Attribute(attr=method), args=args) if method in TAKE_AN_AGENT:
                suspects, among = [*args[:1]], names
            case ast.Compare(left=left) if re.search(r"(agent|verb)(\.name)?$", ast.unparse(left)):
                suspects, among = [*ast.walk(node)], names
        for each in suspects:
            if isinstance(each, ast.Constant) and each.value in among:
                found.add((each.lineno, str(each.value)))
    return found


def declared_agents(agents: dict[str, Any]) -> dict[Module, set[Module]]:
    """For each agent's directory, those of the agents that it consults or hands off to."""
    homes = {name: Path(entry["path"]).parts for name, entry in agents.items()}
    return {
        homes[name]: {
            homes[other]
            for other in (*entry.get("consults", ()), *entry.get("hands_off", ()))
            if other in homes
        }
        for name, entry in agents.items()
    }


class Rules:
    """Each method returns the rule that an import breaks, or None."""

    def __init__(self, root: Path) -> None:
        self.public = public_names(root)
        registry = tomllib.loads((root / "bin" / "registry.toml").read_text(encoding="utf-8"))
        self.agents = registry.get("agents", {})
        self.declared = declared_agents(self.agents)

    def broken_by(self, source: Module, found: Import) -> str | None:
        top = found.name[0]
        if top != "organism" and top not in BESIDE_THE_PACKAGE:
            return None
        target = found.name[1:] if top == "organism" else found.name
        if target[:1] == ("agents",) and target[3:4] == ("agent",):
            return "only the loader imports an agent's agent.py"
        if source[0] in OUTSIDE_THE_LAYERS:
            return None
        if source[0] == "agents":
            return self.for_agent(source[:3], target, found)
        if target[:1] == ("agents",):
            return "the framework never imports an agent"
        if top != "organism":
            return f"a wheel has no top-level `{top}`: use a relative import"
        return self.for_layer(source, target, found)

    def for_agent(self, home: Module, target: Module, found: Import) -> str | None:
        if target[:1] == ("packs",):
            own = self.agents.get(home[-1], {}).get("pack"), BORROWS.get(home[-1])
            allowed = target[1:2] in [(name,) for name in own]
            return None if allowed else "an agent imports no pack but its own"
        if target[:1] == ("text",) or (len(target) == 1 and target[0] in self.public):
            return None
        if target[:1] != ("agents",):
            return "an agent imports only `from organism import <public name>` and organism.text"
        if target[:3] != home:
            if target[3:4] != ("contract",):
                return "an agent imports nothing of another agent but its contract"
            if target[:3] not in self.declared.get(home, ()):
                return f"{home[-1]} does not declare {target[2]} in bin/registry.toml"
        return None if found.relative else "agents are reached by relative import"

    def for_layer(self, source: Module, target: Module, found: Import) -> str | None:
        layer = source[0]
        if not target:
            return None  # For `organism.__path__`; any other attribute counts as an import.
        if target[0] in self.public:
            if layer in ("doors", "board", "packs"):
                return None
            return f"{layer} lies below the public API: import the name from its own module"
        if target[0] not in MAY_IMPORT[layer]:
            return f"{layer} may import only {', '.join(sorted(MAY_IMPORT[layer]))}"
        another_organ = layer == target[0] == "organs" and target[1:2] != source[1:2]
        if another_organ and not (found.for_types_only and target[2:3] == ("protocol",)):
            return "organs never import one another, except a protocol under TYPE_CHECKING"
        return None


def violations(root: Path) -> Iterator[str]:
    rules = Rules(root)
    for folder in ("organism", *BESIDE_THE_PACKAGE, *OUTSIDE_THE_LAYERS):
        for file in sorted((root / folder).rglob("*.py")):
            path = file.relative_to(root)
            if path.as_posix() in EXEMPT:
                continue
            parts = path.with_suffix("").parts
            source = parts[1:] if folder == "organism" else parts
            if folder == "organism" and source[0] not in MAY_IMPORT:
                yield f"{path}:1: belongs to no layer: move it, or add it to bin/check_imports.py"
                continue
            try:
                tree = ast.parse(file.read_bytes())
            except SyntaxError as error:
                yield f"{path}:{error.lineno}: cannot be parsed: {error.msg}"
                continue
            for found in imports(tree, ("organism", *source[:-1])):
                if rule := rules.broken_by(source, found):
                    yield f"{path}:{found.line}: imports {'.'.join(found.name)}, but {rule}"
            core = source[0] in MAY_IMPORT and source[0] != "packs"
            if core:
                for line, name in sorted(
                    named_agents(tree, {*rules.agents} - {NAMESAKES.get(path.as_posix(), "")})
                ):
                    yield f"{path}:{line}: names the agent {name}, but the core knows only roles"


def main(arguments: list[str]) -> int:
    root = Path(arguments[0]) if arguments else Path(__file__).resolve().parent.parent
    found = list(violations(root))
    print("\n".join(found) or "The import rules hold.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
