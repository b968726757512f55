"""Hands as conductors see it. No faculty holds it, so it has no view."""

from typing import Protocol, TypeVar

from organism.organs.hands.actions import Actions
from organism.organs.hands.clearance import Clearance as Clearance

A = TypeVar("A", bound=Actions)


class Hands(Protocol):
    def open(self, actions: type[A]) -> A:
        """What a pack adds to Hands, by its class."""

    def act(self, clearance: Clearance | None) -> str:
        """Carry out a registered effect, or an MCP `SERVER.TOOL`. Returns what it reports."""

    def build(self, clearance: Clearance | None) -> str:
        """Run a declared command, or rebuild a target. Returns what it reports."""

    def target_kind(self, name: str) -> str:
        """The kind of target that the name means. An unknown one is refused, with the list."""

    def sweep(self, task: str) -> list[str]:
        """Remove the half-written files that a crash left in a task's folder, and name them."""
