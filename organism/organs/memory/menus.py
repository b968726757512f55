"""Topics and subtopics, read from the index in reading order."""

import json
import sqlite3
import unicodedata
from collections import Counter

from organism.errors import InputError
from organism.organs.memory.protocol import Topic

_FEWEST_SUBTOPICS = 3


def topics(db: sqlite3.Connection) -> list[Topic]:
    rows = db.execute(
        "SELECT topic, sum(passages) FROM notes WHERE passages GROUP BY topic "
        "ORDER BY topic COLLATE NOCASE"
    )
    return [Topic(name=name, passages=count) for name, count in rows]


def find_topic(db: sqlite3.Connection, typed: str) -> str:
    """The topic that the user means, whatever its case or Unicode form."""
    names = [topic.name for topic in topics(db)]
    if typed in names:
        return typed
    for name in names:
        if _folded(name) == _folded(typed):
            return name
    mend = f"The topics are: {', '.join(names)}." if names else "Add notes: brain ingest FOLDER."
    raise InputError(f"There is no topic {typed!r}.", mend)


def subtopics(db: sqlite3.Connection, topic: str) -> list[Topic]:
    """The notes' titles; where those are too few to choose from, their top sections."""
    rows = db.execute(
        "SELECT title, headings FROM notes JOIN passages ON passages.note = notes.id "
        "WHERE topic = ? ORDER BY position, path, first_line",
        (topic,),
    ).fetchall()
    counts = Counter(title for title, _ in rows)
    if len(counts) < _FEWEST_SUBTOPICS:
        counts = Counter(
            next((heading for heading in json.loads(headings) if heading != title), title)
            for title, headings in rows
        )
    return [Topic(name=name, passages=count) for name, count in counts.items()]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()
