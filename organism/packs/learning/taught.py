"""Which lines of the notes lessons have been through, so that the next one teaches the rest."""

from collections.abc import Iterable

from organism import Store

Lines = dict[str, list[range]]
"""By a passage's id, counted from 0. An edit gives a passage another id, and so makes it new."""


class Taught(Store):
    migrations = (
        """CREATE TABLE taught_lines (
            passage TEXT NOT NULL, start INTEGER NOT NULL, stop INTEGER NOT NULL,
            PRIMARY KEY (passage, start, stop))""",
    )

    def lines(self) -> Lines:
        found: Lines = {}
        for passage, start, stop in self.sql("SELECT passage, start, stop FROM taught_lines"):
            found.setdefault(passage, []).append(range(start, stop))
        return found

    def add(self, passage: str, lines: range) -> None:
        self.sql("REPLACE INTO taught_lines VALUES (?, ?, ?)", passage, lines.start, lines.stop)

    def forget(self, passages: Iterable[str]) -> None:
        with self.together():
            for passage in passages:
                self.sql("DELETE FROM taught_lines WHERE passage = ?", passage)
