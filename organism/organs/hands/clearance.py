"""The kernel's word that one order has passed the gate."""

from dataclasses import dataclass
from weakref import WeakSet

from organism.errors import BrainError, RuleError
from organism.order import Cargo
from organism.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Clearance:
    """Only `ctx.gate` gives one that Hands honour: not a copy, and not one built by hand."""

    cargo: Cargo


_ISSUED: WeakSet[Clearance] = WeakSet()


def issue(cargo: Cargo) -> Clearance:
    clearance = Clearance(cargo)
    _ISSUED.add(clearance)
    return clearance


def honour(clearance: Clearance | None, workspace: Workspace, *actions: str) -> Cargo:
    """What was cleared, if it is for one of these actions and nothing has changed since."""
    if not clearance or clearance not in _ISSUED or clearance.cargo.order.action not in actions:
        cause = f"Hands were asked to {actions[0]} without a clearance for it."
        mend = "Pass `ctx.gate(order).clearance`, which is None until the gate is passed."
        raise RuleError("hands", "gate-before-effect", cause, mend)
    cargo = clearance.cargo
    # A fresh Workspace, so that an edit to brain.toml counts too.
    if Cargo.load(cargo.order, Workspace(workspace.root)).digest != cargo.digest:
        cause = "It was edited after it was checked, so its clearance is void."
        raise BrainError(cause, "Resume the run to check it again.")
    return cargo
