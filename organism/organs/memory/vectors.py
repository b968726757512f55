"""The passages' vectors in memory, and the nearest of them to a query's."""

import sqlite3
import threading
from collections.abc import Collection

import numpy
from numpy.typing import NDArray

from organism.organs.memory.lexical import Hit

_ROWS_AT_ONCE = 4096
_loading = threading.Lock()
_latest: dict[object, "VectorIndex"] = {}


def shared(db: sqlite3.Connection, edition: object, languages: Collection[str]) -> "VectorIndex":
    """One copy for all of a process's threads. Editions are random, so no two indexes share one."""
    key = edition, frozenset(languages)
    with _loading:
        if key not in _latest:
            _latest.clear()  # Freed first, so that two are never held.
            _latest[key] = VectorIndex(db, languages)
        return _latest[key]


class VectorIndex:
    """One edition of the vectors, for the passages in these languages."""

    def __init__(self, db: sqlite3.Connection, languages: Collection[str]) -> None:
        source = (
            "FROM indexed CROSS JOIN vectors USING (content) "
            f"WHERE language IN ({', '.join('?' * len(languages))})"
        )
        most = db.execute("SELECT count(*) FROM indexed").fetchone()[0]
        (width,) = db.execute("SELECT length(vector) / 2 FROM vectors").fetchone() or (0,)
        # Filled in parts, so that loading takes little more memory than the result.
        matrix = numpy.empty((most, width), numpy.float32)
        ids: list[int] = []
        cursor = db.execute(f"SELECT passage, vector {source} ORDER BY passage", [*languages])
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            part = numpy.frombuffer(b"".join(row[1] for row in rows), "<f2")
            matrix[len(ids) : len(ids) + len(rows)] = part.reshape(len(rows), width)
            ids += (row[0] for row in rows)
        self.width: int = width
        self._ids = numpy.array(ids, int)
        self._matrix = matrix[: len(ids)]

    def __len__(self) -> int:
        return len(self._ids)

    def compare(
        self,
        query: NDArray[numpy.float32],
        k: int,
        scope: Collection[int] | None,
        also: Collection[int],
    ) -> list[Hit]:
        """The cosines of the `k` nearest passages and of those in `also` that have a vector."""
        # Not `@`: BLAS would start threads that spin, for a product that memory speed limits.
        ids, cosines = self._ids, numpy.einsum("ij,j->i", self._matrix, query)
        if scope is not None:
            allowed = numpy.isin(ids, list(scope))
            ids, cosines = ids[allowed], cosines[allowed]
        if len(ids) > k:
            wanted = numpy.isin(ids, list(also))
            wanted[numpy.argpartition(cosines, -k)[-k:]] = True
            ids, cosines = ids[wanted], cosines[wanted]
        order = numpy.argsort(-cosines, kind="stable")
        return list(map(Hit, ids[order].tolist(), cosines[order].tolist()))
