"""Store runs, with the model calls that each has made and their cost."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any

from organism.disk import locks
from organism.errors import BrainError, InputError
from organism.organs.mind.log import FAMILY, EventLog
from organism.organs.mind.migrations import AT_A_QUESTION
from organism.organs.mind.protocol import RunSummary
from organism.organs.mind.state import StateStore, now
from organism.workspace import Workspace

_GRANTED = "granted"


@dataclass(frozen=True)
class Run:
    """A run as stored. Requests, states, checkpoints, answers and decisions are JSON."""

    id: str
    agent: str
    request: str
    auto: bool
    model: str
    state: str
    started: str
    updated: str
    status: str = "running"
    stage: str = "run"
    steps: int = 0
    parent: str | None = None
    task: str | None = None
    checkpoint: str | None = None
    answer: str | None = None
    child: str | None = None
    go_on: bool = False
    decision: str | None = None
    pause: str | None = None
    """The kernel's checkpoint that stopped the stage midway."""
    door: str = "command"
    """The way by which the first run of its line came in."""
    by_person: bool = True
    """Whether a person chose its arguments, and not a model or a guess."""


class RunStore:
    def __init__(self, workspace: Workspace, state: StateStore) -> None:
        self._workspace = workspace
        self._sql = state.sql
        self.together, self._durably = state.together, state.durably
        self.log = EventLog(state)

    @contextmanager
    def hold(self, run: str, patience: float = 0.25) -> Iterator[None]:
        """Be the run's only holder."""
        try:
            with locks.hold(self._workspace.locks / f"{run}.lock", patience):
                yield
        except locks.Held:
            cause = f"Run {run} is going on in another process."
            raise BrainError(cause, "Wait for it, or stop that process and resume.") from None

    def is_held(self, run: str) -> bool:
        return locks.is_held(self._workspace.locks / f"{run}.lock")

    def unshown(self, run: str) -> bool:
        """Whether a door meant to show the run's question, and died first."""
        return (self._workspace.locks / f"{run}.unshown").exists()

    def set_unshown(self, run: str, unshown: bool) -> None:
        mark = self._workspace.locks / f"{run}.unshown"
        if unshown:
            mark.touch()
        else:
            mark.unlink(missing_ok=True)

    def create(self, agent: str, request: str, auto: bool, model: str, **more: Any) -> Run:
        at = now()
        run = Run(os.urandom(5).hex(), agent, request, auto, model, request, at, at, **more)
        self._put("INSERT", run)
        return run

    def abandon(self, run: str, why: str) -> None:
        """End a run that nobody holds, so that it no longer waits to be resumed."""
        with self.together():
            found = self.get(run)
            if found.status != "done":
                decision = json.loads(found.decision or "{}") | {"status": "blocked", "run": run}
                decision |= {"message": why, "checkpoint": None, "error": None}
                self.save(replace(found, status="blocked", decision=json.dumps(decision)))
                self.log.append(run, found.stage, "done", {"status": "blocked", "message": why})

    def cancelled(self, run: str) -> bool:
        """Whether the run was told to stop, and has not been resumed since."""
        return bool(self._sql("SELECT 1 FROM cancelled WHERE run = ?", run))

    def set_cancelled(self, run: str, cancelled: bool) -> None:
        mark, unmark = "REPLACE INTO cancelled VALUES (?)", "DELETE FROM cancelled WHERE run = ?"
        self._sql(mark if cancelled else unmark, run)

    def save(self, run: Run) -> None:
        self._put("REPLACE", run)

    def get(self, run: str) -> Run:
        return _run(self._sql("SELECT * FROM runs WHERE id = ?", run)[0])

    def root(self, run: Run) -> str:
        return self._lineage(run)[-1]

    def paused(self, run: str) -> bool:
        """Whether the run, or one that it handed off to, stopped within a stage."""
        found = self.get(run)
        if found.status == "done":
            return False
        return bool(found.pause or (found.child and self.paused(found.child)))

    def awaits(self, parent: Run, child: Run) -> bool:
        """Even `go_on` waits for a paused child: it is in the middle of a model call."""
        if parent.child != child.id or parent.status == "done" or parent.pause:
            return False
        return not parent.go_on or self.paused(child.id)

    def cut_off_together(self, parent: Run, child: Run) -> bool:
        """Whether the parent's process died while it drove the child."""
        both = parent.status == child.status == "running"
        return both and parent.child == child.id and not self.is_held(parent.id)

    def find(self, id: str) -> Run:
        """The run whose id starts like this."""
        rows = self._sql("SELECT * FROM runs WHERE id >= ? AND id < ? LIMIT 2", id, f"{id}~")
        if len(rows) != 1 or not id:
            cause = f"More than one run starts with {id!r}." if rows and id else f"No run {id!r}."
            raise InputError(cause, "`brain runs` lists them.")
        return _run(rows[0])

    def waiting(self, agent: str, request: str) -> list[Run]:
        """Those that were asked just this, by no other run, and have stopped at a question."""
        query = f"""SELECT * FROM runs WHERE agent = ? AND ({AT_A_QUESTION}) AND request = ?
            AND parent IS NULL AND status IN ('parked', 'running') ORDER BY started DESC"""
        runs = [_run(row) for row in self._sql(query, agent, request)]
        return [run for run in runs if not self.cancelled(run.id)]

    def latest_unfinished(self) -> Run:
        # A run that failed before its first save has nothing to go on from.
        rows = self._sql(
            """SELECT * FROM runs WHERE status IN ('parked', 'running')
               OR status = 'failed' AND steps > 0 ORDER BY updated DESC"""
        )
        runs = [_run(row) for row in rows]
        if not runs:
            raise InputError("No run is waiting to be resumed.", "`brain runs` lists them.")
        return next((run for run in runs if not self.is_held(run.id)), runs[0])

    def summaries(self, *, unfinished: bool = False, limit: int = 50) -> list[RunSummary]:
        where = "WHERE status IN ('parked', 'running')" if unfinished else ""
        rows = self._sql(f"SELECT * FROM runs {where} ORDER BY updated DESC LIMIT ?", limit)
        return [self.summary(_run(row)) for row in rows]

    def summary(self, run: Run) -> RunSummary:
        dead = run.status == "running" and not self.is_held(run.id)
        waiting = run.pause or (None if run.answer else run.checkpoint)
        asked = json.loads(waiting)["name"] if waiting else None
        status = "interrupted" if dead else run.status
        return RunSummary.model_validate(asdict(run) | {"status": status, "checkpoint": asked})

    def kept_call(self, run: str, key: str) -> str | None:
        query = "SELECT reply FROM calls WHERE run = ? AND key = ? ORDER BY rowid DESC LIMIT 1"
        rows = self._sql(query, run, key)
        return rows[0]["reply"] if rows else None

    def calls_of_family(self, run: str) -> list[tuple[str, str, str]]:
        """The key, reply and usage of all that the run and its descendants kept, in order."""
        query = f"{FAMILY} SELECT key, reply, usage FROM calls WHERE run IN family ORDER BY rowid"
        return self._sql(query, run)

    def keep_call(self, run: str, key: str, reply: str, usage: dict[str, int]) -> None:
        with self._durably():  # A call costs money.
            row = (run, key, reply, json.dumps(usage), now())
            self._sql("INSERT INTO calls VALUES (?, ?, ?, ?, ?)", *row)
            for each in self._lineage(self.get(run)):
                self._add(each, usage)

    def usage(self, run: str) -> dict[str, int]:
        """The sum over the calls made by the run and its descendants."""
        return {name: count for name, count in self._totals(run).items() if name != _GRANTED}

    def grant(self, run: str, tokens: int) -> None:
        self._add(run, {_GRANTED: tokens})

    def granted(self, run: str) -> int:
        """The tokens that a person has allowed the run beyond its budget."""
        return self._totals(run).get(_GRANTED, 0)

    def lines(self, runs: set[str]) -> dict[str, list[str]]:
        """For each run: itself, its parent, and so on up."""
        query = """SELECT json_group_object(id, parent) FROM runs
            WHERE id IN (SELECT value FROM json_each(?)) AND parent NOT NULL"""
        parents = json.loads(self._sql(query, json.dumps([*runs]))[0][0]) if runs else {}
        above = self.lines({*parents.values()}) if parents else {}
        return {run: [run, *(above[parents[run]] if run in parents else [])] for run in runs}

    def cut_off(self, door: str) -> list[Run]:
        """The door's runs that nobody holds and no running parent will drive, oldest first."""
        query = """SELECT * FROM runs AS own WHERE status = 'running' AND door = ? AND NOT EXISTS
            (SELECT 1 FROM runs WHERE id = own.parent AND child = own.id AND status = 'running')
            ORDER BY started"""
        return [_run(row) for row in self._sql(query, door) if not self.is_held(row["id"])]

    def _lineage(self, run: Run) -> list[str]:
        return [run.id, *(self._lineage(self.get(run.parent)) if run.parent else [])]

    def _totals(self, run: str) -> dict[str, int]:
        return dict(self._sql("SELECT name, count FROM totals WHERE run = ?", run))

    def _add(self, run: str, counts: dict[str, int]) -> None:
        query = """INSERT INTO totals VALUES (?, ?, ?)
            ON CONFLICT (run, name) DO UPDATE SET count = count + excluded.count"""
        for name, count in counts.items():
            self._sql(query, run, name, count)

    def _put(self, verb: str, run: Run) -> None:
        fields = vars(run) | {"updated": now()}
        marks = ", ".join("?" * len(fields))
        self._sql(f"{verb} INTO runs ({', '.join(fields)}) VALUES ({marks})", *fields.values())


def _run(row: Any) -> Run:
    return Run(**{**row, **{flag: bool(row[flag]) for flag in ("auto", "go_on", "by_person")}})
