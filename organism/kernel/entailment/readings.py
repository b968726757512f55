"""What the model has read before, so that after an edit it reads only what changed."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

_MOST = 20_000

Texts = tuple[str, ...]


class Readings:
    """It keeps a hash of each text and never the text. If it fails, the model reads afresh."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def get(self, inputs: Sequence[Texts]) -> dict[Texts, bytes]:
        found = {}
        with suppress(sqlite3.Error), self._opened() as db:
            for texts in inputs:
                query = "SELECT reading FROM readings WHERE hash = ?"
                if row := db.execute(query, [_hash(texts)]).fetchone():
                    found[texts] = row[0]
        return found

    def put(self, read: Mapping[Texts, bytes]) -> None:
        with suppress(sqlite3.Error), self._opened() as db:
            rows = [(_hash(texts), reading) for texts, reading in read.items()]
            db.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?)", rows)
            newest = "SELECT max(rowid) FROM readings"
            db.execute(f"DELETE FROM readings WHERE rowid <= ({newest}) - ?", [_MOST])

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._file)) as db, db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("CREATE TABLE IF NOT EXISTS readings (hash BLOB UNIQUE, reading BLOB)")
            yield db


def _hash(texts: Texts) -> bytes:
    return sha256(json.dumps(texts).encode()).digest()
