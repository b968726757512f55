"""Let go of the working detail of runs that ended long ago. docs/runs.md states the rule."""

import json
import shutil
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from organism.organs.mind.state import StateStore
from organism.workspace import Workspace

_OLD = """WITH RECURSIVE
    above (id) AS (
        SELECT id FROM runs WHERE status IN ('parked', 'running') OR updated >= ?
        UNION SELECT parent FROM runs JOIN above USING (id) WHERE parent NOT NULL),
    needed (id) AS (
        SELECT id FROM above UNION SELECT runs.id FROM runs JOIN needed ON parent = needed.id)
    SELECT id FROM runs WHERE id NOT IN needed"""
_OF_THEM = "run IN (SELECT value FROM json_each(?))"
# Who answered what, and how it ended, stay. So does what the kernel needs to resume a run.
_EVENTS = f"events WHERE {_OF_THEM} AND type NOT IN ('checkpoint', 'done', 'error')"
_CALLS = f"calls WHERE {_OF_THEM} AND key NOT LIKE 'place/%' AND key NOT LIKE 'wait/%'"


class Pruned(NamedTuple):
    events: int = 0
    calls: int = 0
    artifacts: int = 0


def when_due(workspace: Workspace, state: StateStore, days: int) -> None:
    """At most once a day, and never before the store has had the rule for that many days."""
    due = "SELECT 1 FROM pruning WHERE last != date('now') AND began < date('now', ?)"
    if days and state.sql(due, f"-{days} days"):
        state.sql("UPDATE pruning SET last = date('now')")
        prune(workspace, state, days)


def prune(workspace: Workspace, state: StateStore, days: int) -> Pruned:
    cutoff = datetime.now(UTC) - timedelta(days=days)
    # In one transaction, so that no run is resumed between being chosen and being pruned.
    with state.together():
        old = [row[0] for row in state.sql(_OLD, cutoff.isoformat(timespec="microseconds"))]
        counts = []
        for rows in (_EVENTS, _CALLS):
            state.sql(f"DELETE FROM {rows}", json.dumps(old))
            counts.append(state.sql("SELECT changes()")[0][0])
        announced = "SELECT json_extract(data, '$.sha256') FROM events WHERE type = 'artifact'"
        needed = {row[0] for row in state.sql(announced)}
        files = [file for file in workspace.artifacts.glob("[!.]*") if file.name not in needed]
        for file in files:
            file.unlink(missing_ok=True)
        for run in {folder.name for folder in workspace.compose.glob("*")}.intersection(old):
            shutil.rmtree(workspace.compose / run, ignore_errors=True)
    return Pruned(counts[0], counts[1], len(files))
