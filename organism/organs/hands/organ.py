"""Hands: carry out cleared effects and builds, and open what packs add."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from organism import _released
from organism.disk.shell import run_declared
from organism.errors import BrainError, InputError
from organism.order import Order
from organism.organs.hands.clearance import Clearance, spend
from organism.organs.hands.protocol import A
from organism.organs.hands.targets import MakeTarget, Targets
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.mcp_client import Server


class HandsOrgan(_released.Methods):
    _protocols = ("Hands",)

    def __init__(
        self,
        workspace: Workspace,
        *,
        targets: Mapping[str, MakeTarget],
        effects: Mapping[str, Callable[[Order], str]],
        named: Callable[[type], str],
    ) -> None:
        self._workspace = workspace
        self._targets = Targets(workspace, targets)
        self._effects = effects
        self._named = named

    def open(self, actions: type[A]) -> A:
        self._named(actions)  # Refuses a class that no pack in use has registered.
        return actions(self._workspace, self._targets)

    def problems(self, order: Order) -> list[tuple[str, str]]:
        """For Heart: why the order could not be carried out now, each with its mend."""
        if order.action == "effect" and order._server in self._workspace.settings.mcp_servers:
            return self._server(order).problems()
        if order.action not in ("deliver", "withdraw", "merge"):
            return []
        if order.payload is not None and not order.article:
            return []  # A pack's own actions carry it out, and no target.
        try:
            return list(self._targets.open(order).problems())
        except BrainError as error:
            return [(error.cause, error.mend)]

    def target_kind(self, name: str) -> str:
        return self._targets.kind(name)

    def sweep(self, task: str) -> list[str]:
        folders = [each for each in self._workspace.mind.glob("*/*") if each.name == task]
        halves = [file for each in folders for file in each.rglob(f".{'[0-9a-f]' * 12}.tmp")]
        for file in halves:
            file.unlink(missing_ok=True)
        return [file.name for file in halves]

    def build(self, clearance: Clearance | None) -> str:
        order = spend(clearance, self._workspace, "build").order
        if command := self._workspace.settings.commands.get(name := order.target):
            finished = run_declared(name, command, self._workspace.root)
            if finished.code:
                cause = f"The command {name} failed with exit {finished.code}.\n{finished.output}"
                raise BrainError(f"{cause.rstrip()}\n", "Mend that, then build again.")
            return finished.output
        if self._targets.has(name) and hasattr(target := self._targets.open(order), "rebuild"):
            return str(target.rebuild())
        raise InputError(
            f"There is no build named {name!r}.", "Add it to [commands] in brain.toml."
        )

    def act(self, clearance: Clearance | None) -> str:
        order = spend(clearance, self._workspace, "effect").order
        if order._server:
            if not isinstance(arguments := order.payload or {}, dict):
                raise InputError(
                    f"{order.target} takes named arguments.", "Give a record or a dict."
                )
            with self._server(order).session() as session:
                return session.call(order.target.partition(".")[2], arguments)
        if order.target not in self._effects:
            mend = f"Register it as [effects.{order.target}] in a registry.toml."
            raise InputError(f"There is no effect {order.target!r}.", mend)
        return str(self._effects[order.target](order))

    def _server(self, order: Order) -> "Server":
        from organism.mcp_client import Server

        return Server.declared(order._server, self._workspace)
