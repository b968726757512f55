"""The base of a pack's own data: tables in the state store, or files in the workspace."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, ClassVar

from organism.disk.database import Migration
from organism.organs.mind.state import StateStore
from organism.workspace import Workspace


class Store:
    """Subclass it, register it as `[stores.NAME]`, and get it from `ctx.mind.open(ItsClass)`."""

    migrations: ClassVar[Sequence[str | Migration]] = ()
    """Append only. Each is one SQL statement, or a function of the connection."""

    def __init__(self, name: str, workspace: Workspace, readonly: bool) -> None:
        self.root = workspace.root
        """The workspace's folder."""
        self.__opening = name, workspace, readonly

    def sql(self, query: str, *values: object) -> list[Any]:
        """The statement's rows, whose columns go by name or by number."""
        return self._database.sql(query, *values)

    def erase(self, trace: Callable[[Sequence[tuple[str, str]]], Sequence[Any]]) -> bool:
        """Override it if the store quotes notes, and return whether anything was erased.

        It is called when text has left the index, and on a backup. `trace` is Memory's.
        """
        return False

    def together(self) -> AbstractContextManager[None]:
        """Store all of the writes inside, or none."""
        return self._database.together()

    @cached_property
    def _database(self) -> StateStore:
        name, workspace, readonly = self.__opening
        state = StateStore(workspace, readonly=readonly)
        try:
            state.migrate(name, self.migrations)
        except BaseException:
            state.close()
            raise
        return state

    def _close(self) -> None:
        if "_database" in vars(self):
            self._database.close()
