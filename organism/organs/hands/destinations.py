"""Find the target that a name means: a built-in kind, or one that the workspace registers."""

from collections.abc import Mapping
from importlib import import_module

from organism.errors import InputError
from organism.order import Order
from organism.organs.hands.protocol import MakeTarget, Target
from organism.workspace import Workspace

KINDS = ("site", "folder", "linkedin", "git", "mcp", "devto")


class Destinations:
    def __init__(self, workspace: Workspace, own: Mapping[str, MakeTarget]) -> None:
        self._workspace = workspace
        self._own = own

    def kind(self, name: str) -> str:
        tables, kinds = self._workspace.settings.targets, [*KINDS, *self._own]
        kind = str(tables.get(name, {}).get("kind", name))
        if kind in kinds:
            return kind
        if name in tables:
            cause = f"[targets.{name}] in brain.toml is of no known kind."
            raise InputError(cause, f"Set its `kind` to one of: {', '.join(kinds)}.")
        names = ", ".join(dict.fromkeys([*kinds, *tables]))
        raise InputError(f"There is no target {name!r}.", f"Use one of: {names}.")

    def open(self, order: Order) -> Target:
        kind = self.kind(order.target)
        make: MakeTarget = (
            self._own.get(kind) or import_module(f"organism.packs.writing.targets.{kind}").target
        )
        table = self._workspace.settings.targets.get(order.target, {})
        return make(order, dict(table), self._workspace.root)
