"""Erase what was quoted from a note out of past runs and conversations."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from organism.organs.mind.events import brief
from organism.organs.mind.runs import Run, RunStore
from organism.organs.mind.state import StateStore
from organism.text._overlap import Erased, WordRuns

ERASED = "(Erased: it quoted a note that is now private or deleted.)"
_OF_A_RUN = ("request", "state", "checkpoint", "answer", "decision", "pause")
_WORKING = ("chunk", "tool_call", "tool_result", "review")
"""The events that only show work being done. A sentence may be spread over several."""


class Eraser:
    """A run keeps its place in the history, its cost and its outcome. It loses only words."""

    def __init__(self, state: StateStore, runs: RunStore) -> None:
        self._state, self._sql, self._runs = state, state.sql, runs

    def may_quote(self, text: str) -> bool:
        """A quick first test, for when there are many texts."""
        return any(hash(run) in self._every_run for run in WordRuns(text).runs)

    def erase(self, erased: Erased) -> bool:
        """Returns whether there was anything to erase."""
        quoting = [run for run, text in self._texts() if erased.is_in(text)]
        turns = [row for row in self._sql("SELECT * FROM turns") if erased.is_in(row["reply"])]
        with self._state.together():
            for run in {*quoting, *(turn["run"] for turn in turns)}:
                self._from_run(run, erased)
            # An unfinished lesson cannot go on without its question, so the thread starts over.
            threads = [
                self._sql("UPDATE threads SET state = NULL WHERE id = ?", id)
                for id, state in self._sql("SELECT id, state FROM threads WHERE state NOT NULL")
                if erased.is_in(_words(state))
            ]
        return bool(quoting or turns or threads)

    @cached_property
    def _every_run(self) -> set[int]:
        return {hash(run) for _, text in self._texts() for run in WordRuns(text).runs}

    def _texts(self) -> Iterator[tuple[str, str]]:
        """Each run, with all the words that are stored under it."""
        for id, *fields in self._sql(f"SELECT id, {', '.join(_OF_A_RUN)} FROM runs"):
            calls = self._sql("SELECT reply FROM calls WHERE run = ?", id)
            events = self._runs.log.of_run(id)
            streamed = "".join(event.data["text"] for event in events if event.type == "chunk")
            stored = [*fields, *(reply for (reply,) in calls)]
            parts = [*map(_words, filter(None, stored)), *_strings([e.data for e in events])]
            yield id, "\n".join([streamed, *parts])

    def _from_run(self, id: str, erased: Erased) -> None:
        run = self._runs.get(id)
        said = self._sql("SELECT thread, number FROM turns WHERE run = ?", id)
        for thread, number in said:
            # What the person said next may be the answer to the question that this turn asked.
            where = "WHERE thread = ?1 AND number BETWEEN ?2 AND ?2 + 1"
            self._sql(f"UPDATE turns SET said = NULL {where}", thread, number)
            self._sql("UPDATE turns SET reply = ? WHERE run = ?", ERASED, id)
        for number, reply in self._sql("SELECT rowid, reply FROM calls WHERE run = ?", id):
            if run.status == "done" or erased.is_in(_words(reply)):
                self._sql("DELETE FROM calls WHERE rowid = ?", number)
        for event in self._runs.log.of_run(id):
            if event.type in _WORKING:
                self._sql("DELETE FROM events WHERE id = ?", event.id)
            else:
                left = brief(event.data) if event.type == "consult" else event.data
                data = json.dumps(_cut(left, erased))
                self._sql("UPDATE events SET data = ? WHERE id = ?", data, event.id)
        self._runs.save(_without(run, erased, is_turn=bool(said)))


def _without(run: Run, erased: Erased, *, is_turn: bool) -> Run:
    fields: dict[str, Any] = {
        name: cut_from_json(stored, erased)
        for name in _OF_A_RUN
        if (stored := getattr(run, name)) and _has(_words(stored), erased)
    }
    if run.status == "done":
        # Beside its sentences there are single words, such as the answer that fills a gap.
        fields["state"] = "{}"
        if is_turn and run.decision:
            emptied = {"reply": ERASED, "choices": [], "options": [], "menu": "", "subject": ""}
            decision = _cut(json.loads(run.decision), erased)
            fields["decision"] = json.dumps({k: emptied.get(k, v) for k, v in decision.items()})
            request = json.loads(run.request)
            fields["request"] = json.dumps({k: v for k, v in request.items() if k != "say"})
    return replace(run, **fields)


def cut_from_json(stored: str, erased: Erased) -> str:
    return json.dumps(_cut(json.loads(stored), erased))


def _has(text: str, erased: Erased) -> bool:
    return erased.is_in(text) or erased.is_quoted_in(text)


def _cut(value: Any, erased: Erased) -> Any:
    if isinstance(value, dict):
        return {name: _cut(each, erased) for name, each in value.items()}
    if isinstance(value, list):
        return [_cut(each, erased) for each in value]
    if isinstance(value, str) and _has(value, erased):
        return erased.cut_from(value).strip() or ERASED
    return value


def _words(stored: str) -> str:
    """The strings in stored JSON, however deeply one document is wrapped in another."""
    try:
        value = json.loads(stored)
    except (ValueError, RecursionError):
        return stored
    return "\n".join(_words(s) if s[:1] in ("{", "[") else s for s in _strings([value]))


def _strings(values: Sequence[Any]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            yield from _strings([*value.values()] if isinstance(value, dict) else value)
