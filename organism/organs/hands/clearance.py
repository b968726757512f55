"""The kernel's word that one order has passed the gate."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from organism.errors import BrainError, RuleError
from organism.order import Cargo
from organism.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Clearance:
    """Only `ctx.gate` gives one that Hands honour: not a copy, and not one built by hand."""

    cargo: Cargo


_ISSUED: WeakKeyDictionary[Clearance, tuple[str, Callable[[], bool]]] = WeakKeyDictionary()


def issue(cargo: Cargo, holds: Callable[[], bool] = lambda: True) -> Clearance:
    """`holds` says whether the stage that passed the gate is still running."""
    clearance = Clearance(cargo)
    _ISSUED[clearance] = cargo.digest, holds
    return clearance


def honour(clearance: Clearance | None, workspace: Workspace, *actions: str) -> Cargo:
    """What was cleared, if it is for one of these actions and nothing has changed since."""
    issued = _ISSUED.get(clearance) if isinstance(clearance, Clearance) else None
    if not (clearance and issued and issued[1]() and clearance.cargo.order.action in actions):
        cause = f"Hands were asked to {actions[0]} without a clearance for it."
        mend = (
            "Pass `ctx.gate(order).clearance`: None until the gate is passed, then good for once."
        )
        raise RuleError("hands", "gate-before-effect", cause, mend)
    # A fresh Workspace, so that an edit to brain.toml counts too.
    cargo = Cargo.load(clearance.cargo.order.model_copy(deep=True), Workspace(workspace.root))
    if cargo.digest != issued[0]:
        cause = "It was edited after it was checked, so its clearance is void."
        raise BrainError(cause, "Resume the run to check it again.")
    return cargo


def spend(clearance: Clearance | None, workspace: Workspace, *actions: str) -> Cargo:
    """Honour it for the last time."""
    cargo = honour(clearance, workspace, *actions)
    if clearance:
        del _ISSUED[clearance]
    return cargo
