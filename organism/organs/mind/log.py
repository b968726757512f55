"""The event log: appended to by runs, and read by every door."""

import json
from typing import Any

from organism.organs.mind.events import SHAPES, Event
from organism.organs.mind.state import StateStore, now

FAMILY = """WITH RECURSIVE family (id) AS
    (SELECT ?1 UNION SELECT runs.id FROM runs JOIN family ON runs.parent = family.id)"""


class EventLog:
    def __init__(self, state: StateStore) -> None:
        self._state = state

    def append(self, run: str, stage: str, kind: str, data: dict[str, Any]) -> Event:
        data = SHAPES[kind].model_validate(data).model_dump(mode="json")
        at = now()
        query = "INSERT INTO events (run, stage, at, type, data) VALUES (?, ?, ?, ?, ?)"
        number = self._state.insert(query, run, stage, at, kind, json.dumps(data))
        return Event(number, run, stage, at, kind, data)

    def of_run(self, run: str) -> list[Event]:
        return self._events("", "run = ?", run)

    def last(self) -> int:
        return int(self._state.sql("SELECT coalesce(max(id), 0) FROM events")[0][0])

    def since(self, after: int) -> list[Event]:
        """Every run's events."""
        return self._events("", "id > ?", after)

    def of_family(self, run: str, after: int = 0, kind: str | None = None) -> list[Event]:
        """Its own and its descendants'. A run that it took over counts from then on."""
        where = """run IN family AND id > ?2 AND type = coalesce(?3, type)
            AND id >= (SELECT min(id) FROM events WHERE run = ?1)"""
        return self._events(FAMILY, where, run, after, kind)

    def _events(self, tables: str, where: str, *values: object) -> list[Event]:
        # As one row: after each, this thread would queue behind every busy one.
        rows = "json_group_array(json_array(id, run, stage, at, type, data))"
        found = self._state.sql(f"{tables} SELECT {rows} FROM events WHERE {where}", *values)[0][0]
        return [
            Event(id, run, stage, at, kind, json.loads(data))
            for id, run, stage, at, kind, data in sorted(json.loads(found))
        ]
