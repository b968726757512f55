"""Topics and subtopics, read from the index in reading order."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Collection

from organism.errors import InputError
from organism.organs.memory import grouping
from organism.organs.memory.grouping import FEWEST, Menu
from organism.organs.memory.protocol import Topic
from organism.organs.memory.visibility import Present

_ROLE = re.compile(r"\bRole: ?([^\n]{1,80}?) ?[-–—|] ?Topic:")
_OF_TOPIC = (
    "FROM notes CROSS JOIN passages ON passages.note = notes.id WHERE topic = ? {} "
    "ORDER BY position, path, first_line, passages.id"
)


def topics(db: sqlite3.Connection, present: Present) -> list[Topic]:
    """Those that a SUMMARY.md lists come first, in its order; the rest by name."""
    rows = db.execute(
        "SELECT topic, sum(passages) FROM notes WHERE passages "
        "AND id NOT IN (SELECT value FROM json_each(?)) GROUP BY topic ORDER BY "
        "min(position) FILTER (WHERE chapter IS NOT NULL) NULLS LAST, topic COLLATE NOCASE",
        [json.dumps(list(present.withdrawn()))],
    )
    return [Topic(name=name, passages=count) for name, count in rows]


def find_topic(db: sqlite3.Connection, present: Present, typed: str) -> str:
    """The topic that the user means, whatever its case or Unicode form."""
    exact = "SELECT 1 FROM notes WHERE topic = ? AND passages"
    if typed.isprintable() and db.execute(exact, (typed,)).fetchone():
        return typed
    return _find("topic", typed, [topic.name for topic in topics(db, present)])


def subtopics(db: sqlite3.Connection, present: Present, topic: str) -> list[Topic]:
    menu = _menu(db, present, topic)
    return [Topic(name=name, passages=len(ids)) for name, ids in menu.items()]


def passage_ids(
    db: sqlite3.Connection, present: Present, topic: str, subtopic: str | None
) -> list[int]:
    if subtopic is None:
        return [row[0] for row in db.execute(f"SELECT passages.id {_OF_TOPIC.format('')}", [topic])]
    menu = _menu(db, present, topic)
    return menu[_find("subtopic", subtopic, menu)]


def _menu(db: sqlite3.Connection, present: Present, topic: str) -> Menu:
    columns = "passages.id, note, source, title, chapter, headings"
    rows = db.execute(f"SELECT {columns} {_OF_TOPIC.format('')}", [topic]).fetchall()
    withdrawn = present.withdrawn(topic)
    rows = [row for row in rows if row["note"] not in withdrawn]
    notes: dict[int, grouping.MenuNote] = {}
    for number, note, source, title, chapter, _ in rows:
        notes.setdefault(note, grouping.MenuNote(source, title, chapter, [])).passages.append(
            number
        )
    if roles := _by_role(db, topic, rows):
        return grouping.shortened(roles)
    menu = grouping.by_note(list(notes.values()))
    return grouping.shortened(menu if len(menu) >= FEWEST else _by_heading(rows))


def _by_role(db: sqlite3.Connection, topic: str, rows: list[sqlite3.Row]) -> Menu:
    """For material that is mostly "Role: X - Topic: Y" lines. Each holds until the next."""
    query = "SELECT passages.id, plain " + _OF_TOPIC.format("AND instr(plain, 'Role:')")
    stated = {number: _ROLE.findall(plain) for number, plain in db.execute(query, [topic])}
    menu: Menu = {}
    last: dict[int, list[str]] = {}
    covered = 0
    for row in rows:
        roles = stated.get(row["id"]) or last.get(row["note"], [])
        last[row["note"]] = roles[-1:]
        covered += bool(roles)
        for name in dict.fromkeys(map(str.strip, roles or [row["title"]])):
            menu.setdefault(name, []).append(row["id"])
    return menu if 2 * covered > len(rows) and len(menu) > 1 else {}


def _by_heading(rows: list[sqlite3.Row]) -> Menu:
    """The top headings, or the first level below them that gives enough to choose from."""
    trails = [json.loads(row["headings"]) or [row["title"]] for row in rows]
    best: Menu = {}
    for depth in range(1, max(map(len, trails), default=0) + 1):
        menu: Menu = {}
        for row, trail in zip(rows, trails, strict=True):
            menu.setdefault(trail[:depth][-1], []).append(row["id"])
        best = max(best, menu, key=len)
        if len(best) >= FEWEST:
            break
    return best


def _find(kind: str, typed: str, names: Collection[str]) -> str:
    if typed in names:
        return typed
    for name in names:
        if _folded(name) == _folded(typed):
            return name
    mend = f"The {kind}s are: {', '.join(names)}." if names else "Add notes: brain ingest FOLDER."
    raise InputError(f"There is no {kind} {typed!r}.", mend)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()
