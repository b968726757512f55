"""Runs, events and threads as the doors and the board read them, whatever store holds them."""

from typing import Protocol

from organism.organs.mind.events import Event
from organism.organs.mind.protocol import RunSummary, Thread, Turn
from organism.organs.mind.runs import Run, RunStore
from organism.organs.mind.threads import ThreadStore


class History(Protocol):
    """`brain.history`. To start, answer or cancel a run, a door calls the `Brain` itself."""

    def run(self, id: str) -> Run:
        """The run whose id is, or starts with, this. Raises `InputError` unless there is one."""

    def runs(self, *, unfinished: bool = False, limit: int = 50) -> list[RunSummary]:
        """The latest first. A limit of -1 gives them all."""

    def summary(self, run: Run) -> RunSummary:
        """Its status is `interrupted` if it should be running, and no process drives it."""

    def waiting_parent(self, run: Run) -> Run | None:
        """The run that handed off to this one, if it cannot go on until this one does."""

    def cut_off(self, door: str) -> list[Run]:
        """The door's interrupted runs that no parent will drive, oldest first."""

    def cancelled(self, run: str) -> bool: ...

    def usage(self, run: str) -> dict[str, int]:
        """The sum over the model calls of the run and its descendants."""

    def events(self, run: str, after: int = 0, kind: str | None = None) -> list[Event]:
        """The run's and its descendants', in order."""

    def news(self, after: int | None) -> tuple[int, list[tuple[Event, list[str]]]]:
        """Where the log ends, and each event since `after` with its run and that run's parents."""

    def thread(self, id: str) -> Thread | None: ...

    def threads(self, limit: int = 20) -> list[Thread]:
        """The latest first."""

    def turns(self, thread: str, limit: int = 20) -> list[Turn]:
        """The last turns, oldest first."""

    def set_unshown(self, run: str, unshown: bool) -> None:
        """Note that a door is about to show the run's question, in case it dies first."""


def outermost(history: History, run: Run) -> Run:
    """The run, or the farthest parent that waits for it."""
    while parent := history.waiting_parent(run):
        run = parent
    return run


class StoredHistory:
    """`History` over the workspace's own store."""

    def __init__(self, runs: RunStore, threads: ThreadStore) -> None:
        self._runs, self._threads = runs, threads
        self.summary, self.cut_off, self.usage = runs.summary, runs.cut_off, runs.usage
        self.cancelled, self.set_unshown = runs.cancelled, runs.set_unshown
        self.events, self.thread = runs.log.of_family, threads.get
        self.threads, self.turns = threads.latest, threads.turns
        self.run, self.runs = runs.find, runs.summaries

    def waiting_parent(self, run: Run) -> Run | None:
        parent = self._runs.get(run.parent) if run.parent else None
        return parent if parent and self._runs.awaits(parent, run) else None

    def news(self, after: int | None) -> tuple[int, list[tuple[Event, list[str]]]]:
        if after is None:
            return self._runs.log.last(), []
        events = self._runs.log.since(after)
        lines = self._runs.lines({event.run for event in events})
        return events[-1].id if events else after, [(each, lines[each.run]) for each in events]
