"""The base of what a pack adds to Hands, when one function for an effect is too little."""

from typing import Any

from organism.order import Cargo, Order
from organism.organs.hands import clearance as clearances
from organism.organs.hands.clearance import Clearance
from organism.organs.hands.targets import Targets
from organism.workspace import Workspace


class Actions:
    """Subclass it, register it as `[actions.NAME]`, and get it from `ctx.hands.open(ItsClass)`.

    A method that acts outside the workspace takes a clearance, and spends it first.
    """

    def __init__(self, workspace: Workspace, targets: Targets) -> None:
        self._workspace = workspace
        self._targets = targets
        self.root = workspace.root
        """The workspace's folder."""

    @property
    def settings(self) -> Any:
        return self._workspace.settings

    def target(self, order: Order) -> Any:
        """The registered target that the order names."""
        return self._targets.open(order)

    def honour(self, clearance: Clearance | None, action: str) -> Cargo:
        """What was cleared, if it is for this action and nothing has changed since."""
        return clearances.honour(clearance, self._workspace, action)

    def spend(self, clearance: Clearance | None, action: str) -> Cargo:
        """Honour it for the last time."""
        return clearances.spend(clearance, self._workspace, action)
