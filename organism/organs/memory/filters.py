"""Narrow a search by topic, folder, tags, dates, links and open tasks."""

import datetime
import json
import sqlite3
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from organism.errors import InputError
from organism.organs.memory import linking, menus
from organism.organs.memory.discovery import printable
from organism.organs.memory.protocol import Passage
from organism.organs.memory.schema import AT_OR_UNDER, bounds
from organism.organs.memory.visibility import Present, date_of

_FROM = "FROM notes JOIN passages ON passages.note = notes.id"
_AMONG = "IN (SELECT value FROM json_each({}))"


@dataclass(frozen=True)
class Filters:
    present: Present
    topic: str | None = None
    within: Path | None = None
    tags: Sequence[str] = ()
    since: datetime.date | None = None
    until: datetime.date | None = None
    links_to: str | None = None
    tasks: bool = False

    def lists(self) -> bool:
        """Whether these say what is wanted even with no query."""
        return bool(
            self.tags or self.since or self.until or self.links_to is not None or self.tasks
        )

    def passages(self, db: sqlite3.Connection) -> set[int] | None:
        """The passages that pass every filter. None if there is no filter."""
        tests: list[str] = []
        values: dict[str, str] = {}
        if self.topic is not None:
            tests.append("notes.topic = :topic")
            values["topic"] = menus.find_topic(db, self.present, self.topic)
        if self.within:
            tests.append(AT_OR_UNDER)
            values |= bounds(self._folder())
        if self.tasks:
            tests.append("tasks")
        for name, column, allowed in (
            ("tagged", "tags", self._tag_lists(db)),
            ("dated", "notes.id", self._dated(db)),
            ("linking", "passages.id", self._linking(db)),
        ):
            if allowed is not None:
                tests.append(f"{column} {_AMONG.format(f':{name}')}")
                values[name] = json.dumps(allowed)
        if not tests:
            return None
        if self.lists():
            # Or the count of what passed would tell of a note that has been made private.
            tests.append(f"notes.id NOT {_AMONG.format(':withdrawn')}")
            values["withdrawn"] = json.dumps([*self.present.withdrawn()])
        query = f"SELECT json_group_array(passages.id) {_FROM} WHERE {' AND '.join(tests)}"
        return set(json.loads(db.execute(query, values).fetchone()[0]))

    def lines(self, passage: Passage) -> list[str]:
        """The passage's lines that a task, a tag or a link has let it pass by."""
        from organism.text import note

        nodes = note.parse(passage.text).nodes
        wanted = tuple(f"{_folded(tag)}/" for tag in self._tags())
        tagged = [n for n in nodes if any(f"{_folded(t)}/".startswith(wanted) for t in n.tags)]
        if self.tasks:
            return [f"[ ] {node.text}" for node in nodes if node.task == "open"]
        if self.links_to is not None:
            linked = [node for node in nodes if node.links]
            name = Path(self.links_to).stem.casefold()
            tagged += [n for n in linked if name in " ".join(n.links).casefold()] or linked
        return [node.text for node in dict.fromkeys(tagged)]

    def why_none(self, db: sqlite3.Connection) -> str:
        if self.within and not Filters(self.present, within=self.within).passages(db):
            return f"No notes have been ingested from {self._folder()}. Add them with brain ingest."
        if not db.execute("SELECT 1 FROM passages").fetchone():
            return "No notes have been ingested. Add some: brain ingest FOLDER."
        if not self.lists():
            return f"No note of that topic is in {self._folder()}."
        wanted = [
            *(f"is tagged #{printable(tag).strip().lstrip('#')}" for tag in self._tags()),
            *([f"is dated {self.since} or later"] if self.since else []),
            *([f"is dated {self.until} or earlier"] if self.until else []),
            *([f"links to {printable(self.links_to)}"] if self.links_to else []),
            *(["has an open task"] if self.tasks else []),
        ]
        return f"No note {'there ' if self.topic or self.within else ''}{' and '.join(wanted)}."

    def _folder(self) -> Path | None:
        return self.within and Path(printable(str(self.within.expanduser().resolve())))

    def _tags(self) -> Sequence[str]:
        return [self.tags] if isinstance(self.tags, str) else self.tags

    def _tag_lists(self, db: sqlite3.Connection) -> list[str] | None:
        """The values of the `tags` column that have every tag, or one nested under it."""
        if not (wanted := [_folded(tag) for tag in self._tags()]):
            return None
        if not all(wanted):
            raise InputError("The tag is empty.", "Name one, as in --tag recipes.")
        return [
            stored
            for (stored,) in db.execute("SELECT DISTINCT tags FROM passages")
            if (own := [f"{_folded(tag)}/" for tag in json.loads(stored)])
            and all(any(tag.startswith(f"{each}/") for tag in own) for each in wanted)
        ]

    def _dated(self, db: sqlite3.Connection) -> list[int] | None:
        if not (self.since or self.until):
            return None
        first, last = self.since or datetime.date.min, self.until or datetime.date.max
        if first > last:
            raise InputError(f"The dates run backwards, from {first} to {last}.", "Swap them.")
        notes = db.execute("SELECT id, date, stamp FROM notes")
        return [note["id"] for note in notes if (day := date_of(note)) and first <= day <= last]

    def _linking(self, db: sqlite3.Connection) -> list[int] | None:
        if self.links_to is None:
            return None
        links = []
        if not linking.matching(db, self.present, self.links_to):
            links = linking.links_to_unwritten(db, self.present, self.links_to)
        if not links:
            note = linking.find(db, self.present, self.links_to)
            links = linking.links_to(db, self.present, note)
        return [link["passage"] for link in links]


def newest_first(db: sqlite3.Connection, passages: Collection[int]) -> list[int]:
    """Each note's passages stay together, in reading order."""
    rows = db.execute(
        f"SELECT passages.id, date, stamp {_FROM} WHERE passages.id {_AMONG.format('?')} "
        "ORDER BY position, path, first_line, passages.id",
        [json.dumps([*passages])],
    ).fetchall()
    rows.sort(key=lambda row: date_of(row) or datetime.date.min, reverse=True)
    return [row["id"] for row in rows]


def _folded(tag: str) -> str:
    bare = tag.strip().lstrip("#").removeprefix("[[").removesuffix("]]").strip("/")
    return unicodedata.normalize("NFKC", bare).casefold()
