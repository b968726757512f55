"""Store conversations: the state of each, its finished turns, and the turn under way."""

import time

from organism.errors import BrainError, StaleError
from organism.organs.mind.protocol import Thread, Turn
from organism.organs.mind.runs import RunStore
from organism.organs.mind.state import StateStore, now

_PATIENCE_SECONDS = 120


def refuse_stale(thread: Thread | None, turn: int | None) -> None:
    """A "1" means what the menu said that the person saw, so a reply to an older one is void."""
    last = thread.turns if thread else 0
    if turn not in (None, last):
        cause = f"That replies to turn {turn}, but the conversation is at turn {last}."
        raise StaleError(cause, "Nothing was done. Read its last question, and reply to that.")


class ThreadStore:
    def __init__(self, state: StateStore, runs: RunStore) -> None:
        self._state = state
        self._runs = runs

    def get(self, id: str) -> Thread | None:
        rows = self._state.sql("SELECT * FROM threads WHERE id = ?", id)
        return Thread(**rows[0]) if rows else None

    def latest(self, limit: int = 20) -> list[Thread]:
        rows = self._state.sql("SELECT * FROM threads ORDER BY updated DESC LIMIT ?", limit)
        return [Thread(**row) for row in rows]

    def turns(self, thread: str, limit: int = 20) -> list[Turn]:
        query = "SELECT said, reply, run FROM turns WHERE thread = ? ORDER BY number DESC LIMIT ?"
        return [Turn(**row) for row in reversed(self._state.sql(query, thread, limit))]

    def open(self, id: str) -> Thread:
        self._state.sql("INSERT OR IGNORE INTO threads (id, updated) VALUES (?, ?)", id, now())
        thread = self.get(id)
        assert thread
        return thread

    def begin(self, id: str, run: str, said: str | None, turn: int | None = None) -> Thread:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (thread := self._claim(id, run, said, turn)):
            if time.monotonic() > deadline:
                cause = f"Another turn of thread {id} is still going on."
                raise BrainError(cause, "Wait for its reply, then say this again.")
            time.sleep(0.05)
        return thread

    def end(self, id: str, run: str, state: str, reply: str) -> None:
        with self._state.together():
            self._state.sql(
                """INSERT INTO turns SELECT id, turns, pending, ?, run FROM threads
                   WHERE id = ? AND run = ?""",
                *(reply, id, run),
            )
            self._state.sql(
                """UPDATE threads SET state = ?, turns = turns + 1, run = NULL, pending = NULL,
                   updated = ? WHERE id = ? AND run = ?""",
                *(state, now(), id, run),
            )

    def _claim(self, id: str, run: str, said: str | None, turn: int | None) -> Thread | None:
        with self._state.together():
            thread = self.open(id)
            refuse_stale(thread, turn)
            if thread.run and thread.run != run:
                if self._runs.is_held(thread.run):
                    return None
                cancelled = self._runs.cancelled(thread.run)
                # Replayed by a person's turn, a model's words would count as the person's.
                promoted = self._runs.get(run).by_person > self._runs.get(thread.run).by_person
                if cancelled or promoted:
                    self._state.sql("UPDATE threads SET pending = NULL WHERE id = ?", id)
                elif said in (None, thread.pending):
                    # The same answer is graded again, and must not count twice.
                    moved = "UPDATE OR IGNORE reviews SET run = ? WHERE run = ?"
                    self._state.sql(moved, run, thread.run)
                if not cancelled:
                    self._runs.abandon(thread.run, f"A later turn, run {run}, took its place.")
            query = "UPDATE threads SET run = ?, pending = coalesce(?, pending) WHERE id = ?"
            self._state.sql(query, run, said, id)
            return self.get(id)
