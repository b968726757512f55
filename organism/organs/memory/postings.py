"""Where each term occurs, as arrays, for an index so large that FTS5's lists are slow to read.

The commoner terms' lists and the passages' lengths are packed as of one moment. An id is never
used twice, so they stay right for all passages up to the last one packed, less those in
`postings_gone`. A search adds the later passages itself, until there are enough to pack again.
"""

import sqlite3
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from organism.disk.database import transaction

if TYPE_CHECKING:
    from numpy.typing import NDArray

MANY_PASSAGES = 20_000
"""Below this, importing numpy would cost a command more than it saves."""
_COMMON = 100
"""Mentions. FTS5 gives fewer about as quickly."""
_MOST_CHANGES = 2000
MENTIONS = "SELECT group_concat(doc) FROM mentions WHERE term = ?"

SCHEMA = (
    # Little-endian arrays of uint32: ids in order, and how often the term occurs in each.
    "CREATE TABLE postings (term TEXT PRIMARY KEY, passages BLOB, counts BLOB)",
    # One row or none. `lengths` is int32 by id, with -1 where there is no passage.
    "CREATE TABLE postings_packed (last INTEGER, lengths BLOB)",
    "CREATE TABLE postings_gone (passage INTEGER PRIMARY KEY)",
    """CREATE TRIGGER posting_removed AFTER DELETE ON indexed BEGIN
        INSERT INTO postings_gone SELECT old.passage FROM postings_packed WHERE old.passage <= last;
    END""",
)


def store(db: sqlite3.Connection) -> None:
    """Pack them, if the index is large and has changed much since they last were."""
    if size(db) <= MANY_PASSAGES:
        if _last(db):
            drop(db)
        return
    query = "SELECT count(*) + (SELECT count(*) FROM postings_gone) FROM indexed WHERE passage > ?"
    if _last(db) and db.execute(query, (_last(db),)).fetchone()[0] <= _MOST_CHANGES:
        return
    with transaction(db):
        now = lengths(db)
        drop(db)
        common = "SELECT term, group_concat(doc) FROM mentions GROUP BY term HAVING count(*) >= ?"
        for term, mentions in db.execute(common, (_COMMON,)):
            arrays = (each.astype("<u4").tobytes() for each in _counted(mentions))
            db.execute("INSERT INTO postings VALUES (?, ?, ?)", (term, *arrays))
        db.execute("INSERT INTO postings_packed VALUES (?, ?)", (len(now) - 1, now.tobytes()))


def drop(db: sqlite3.Connection) -> None:
    """They tell which words a removed passage had, so erasing one takes them too."""
    with transaction(db):
        for table in ("postings", "postings_packed", "postings_gone"):
            db.execute(f"DELETE FROM {table}")


def size(db: sqlite3.Connection) -> int:
    total: int = db.execute("SELECT coalesce(sum(passages), 0) FROM languages").fetchone()[0]
    return total


def lengths(db: sqlite3.Connection) -> "NDArray[Any]":
    """Each passage's by its id, with -1 where there is none."""
    import numpy

    last, packed = db.execute("SELECT * FROM postings_packed").fetchone() or (0, b"")
    later = "SELECT group_concat(passage), group_concat(length) FROM indexed WHERE passage > ?"
    ids, sizes = map(_numbers, db.execute(later, (last,)).fetchone())
    found = numpy.full(ids.max(initial=last) + 1, -1, "<i4")
    found[: len(packed) // 4] = numpy.frombuffer(packed, "<i4")
    found[ids] = sizes
    gone = db.execute("SELECT group_concat(passage) FROM postings_gone").fetchone()[0]
    found[_numbers(gone)] = -1
    return found


class Arrays:
    """Scores one edition of a large index, as `lexical._Lists` does a small one."""

    def __init__(self, db: sqlite3.Connection, k1: float, b: float) -> None:
        sizes = lengths(db)
        self._present = sizes >= 0
        self.total = int(self._present.sum())
        average = int(sizes.sum(where=self._present, dtype=int)) / self.total if self.total else 0
        self._damping = k1 * (1 - b + b * sizes / (average or 1))
        self._last = _last(db)
        self._has_later = len(sizes) > self._last + 1
        self._has_gone = bool(db.execute("SELECT 1 FROM postings_gone LIMIT 1").fetchall())

    def strengths(self, db: sqlite3.Connection, forms: Collection[str]) -> tuple[Any, Any]:
        import numpy

        lists = [each for form in forms for each in self._lists(db, form) if len(each[0])]
        if len(lists) > 1:
            every, counts = map(numpy.concatenate, zip(*lists, strict=True))
            passages, places = numpy.unique(every, return_inverse=True)
            n = numpy.bincount(places, counts)
        else:
            passages, n = lists[0] if lists else _counted(None)
        return passages, n / (n + self._damping[passages])

    def best(
        self, postings: Sequence[tuple[float, Any, Any]], k: int, scope: Collection[int] | None
    ) -> list[tuple[int, float]]:
        import numpy

        scores = numpy.zeros_like(self._damping)
        for weight, passages, strengths in postings:
            numpy.add.at(scores, passages, weight * strengths)
        if scope is not None:
            allowed = numpy.sort(numpy.fromiter(scope, int, len(scope)))
            allowed = allowed[scores[allowed] > 0]
        elif enough := [passages for _, passages, _ in postings if len(passages) >= k]:
            # The best of all are no worse than the best of one term's, which are quickly found.
            floor = numpy.partition(scores[min(enough, key=len)], -k)[-k]
            allowed = numpy.flatnonzero(scores >= floor)
        else:
            allowed = numpy.flatnonzero(scores > 0)
        if len(allowed) > k:
            allowed = allowed[scores[allowed] >= numpy.partition(scores[allowed], -k)[-k]]
        best = allowed[numpy.argsort(-scores[allowed], kind="stable")[:k]]
        return list(zip(best.tolist(), scores[best].tolist(), strict=True))

    def _lists(self, db: sqlite3.Connection, form: str) -> list[tuple[Any, Any]]:
        import numpy

        packed = db.execute("SELECT passages, counts FROM postings WHERE term = ?", (form,))
        if not (row := packed.fetchone()):
            return [_counted(db.execute(MENTIONS, (form,)).fetchone()[0])]
        passages, n = numpy.frombuffer(row[0], "<u4").astype(int), numpy.frombuffer(row[1], "<u4")
        if self._has_gone:
            there = self._present[passages]
            passages, n = passages[there], n[there]
        if not self._has_later:
            return [(passages, n)]
        phrase = '"{}"'.format(form.replace('"', '""'))
        query = "SELECT rowid, * FROM words WHERE words MATCH ? AND rowid > ?"
        later = {
            at: " ".join(fields).split().count(form)
            for at, *fields in db.execute(query, (phrase, self._last))
        }
        return [(passages, n), (numpy.array([*later], int), numpy.array([*later.values()], int))]


def _last(db: sqlite3.Connection) -> int:
    last: int = db.execute("SELECT coalesce(max(last), 0) FROM postings_packed").fetchone()[0]
    return last


def _numbers(listed: str | None) -> "NDArray[Any]":
    import numpy

    return numpy.fromstring(listed or "", int, sep=",")


def _counted(mentions: str | None) -> tuple[Any, Any]:
    import numpy

    return numpy.unique(_numbers(mentions), return_counts=True)
