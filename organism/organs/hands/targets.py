"""Find the target that a name means, among the kinds that packs register."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from organism.errors import InputError
from organism.order import Order
from organism.workspace import Workspace

MakeTarget = Callable[[Order, dict[str, Any], Path], Any]
"""`target(order, settings, root)`, given its `[targets.NAME]` table from brain.toml.

The core asks of a target only its `problems()` and, to build it, `rebuild()`.
"""


class Targets:
    def __init__(self, workspace: Workspace, kinds: Mapping[str, MakeTarget]) -> None:
        self._workspace = workspace
        self._kinds = kinds

    def has(self, name: str) -> bool:
        return name in self._kinds or name in self._workspace.settings.targets

    def kind(self, name: str) -> str:
        tables, kinds = self._workspace.settings.targets, [*self._kinds]
        kind = str(tables.get(name, {}).get("kind", name))
        if kind in kinds:
            return kind
        if name in tables:
            cause = f"[targets.{name}] in brain.toml is of no known kind."
            raise InputError(cause, f"Set its `kind` to one of: {', '.join(kinds)}.")
        names = ", ".join(dict.fromkeys([*kinds, *tables]))
        raise InputError(f"There is no target {name!r}.", f"Use one of: {names}.")

    def open(self, order: Order) -> Any:
        make = self._kinds[self.kind(order.target)]
        table = self._workspace.settings.targets.get(order.target, {})
        return make(order, dict(table), self._workspace.root)
