"""The passages nearest to a query's vector: guessed from all their codes, then compared exactly."""

import json
import sqlite3
import threading
from collections.abc import Collection

import numpy
from numpy.typing import NDArray

from organism.organs.memory import codes
from organism.organs.memory.lexical import Hit

_RESCORED, _RESCORED_SHARE = 600, 0.005
"""How many of the best guesses are compared exactly: so many, or this share of all the passages."""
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
    """One edition of the codes, for the passages in these languages."""

    def __init__(self, db: sqlite3.Connection, languages: Collection[str]) -> None:
        self._blocks = [b for b in codes.blocks(db) if b.passages and b.language in languages]
        self._blocks.sort()  # Ties then fall alike, whichever blocks were stored.
        self._ids = numpy.frombuffer(b"".join(block.passages for block in self._blocks), "<i8")
        self.width = len(self._blocks[0].centre) // 4 if self._blocks else 0

    def __len__(self) -> int:
        return len(self._ids)

    def compare(
        self,
        db: sqlite3.Connection,
        query: NDArray[numpy.float32],
        k: int,
        scope: Collection[int] | None,
        also: Collection[int],
    ) -> list[Hit]:
        """The cosines of the `k` nearest passages and of those in `also` that have a vector."""
        allowed = slice(None) if scope is None else numpy.isin(self._ids, list(scope))
        ids = self._ids[allowed]
        most = max(_RESCORED, 4 * k, int(_RESCORED_SHARE * len(ids)))
        if len(ids) > most:
            ids = ids[_least(self._guesses(query)[allowed], most) | numpy.isin(ids, list(also))]
        ids, cosines = _cosines(db, ids, query)
        if len(ids) > k:
            wanted = _least(-cosines, k) | numpy.isin(ids, list(also))
            ids, cosines = ids[wanted], cosines[wanted]
        order = numpy.lexsort((ids, -cosines))
        return list(map(Hit, ids[order].tolist(), cosines[order].tolist()))

    def _guesses(self, query: NDArray[numpy.float32]) -> NDArray[numpy.float32]:
        """Each passage's squared distance from the query, by the law of cosines.

        Seen from the block's centre, the share of signs in which two vectors differ is about the
        angle between them, as a share of a half turn.
        """
        centres = numpy.frombuffer(b"".join(block.centre for block in self._blocks), "<f4")
        away = query - centres.reshape(-1, self.width)
        asked = numpy.frombuffer(codes.signs(away), "<u8").reshape(-1, len(away))
        cosine = numpy.cos(numpy.linspace(0, numpy.pi, self.width + 1, dtype=numpy.float32))
        guesses = []
        for at, length in enumerate(numpy.linalg.norm(away, axis=1)):
            bits = numpy.frombuffer(self._blocks[at].bits, "<u8").reshape(len(asked), -1)
            own = numpy.frombuffer(self._blocks[at].distances, "<f4")
            differ = numpy.bitwise_count(bits ^ asked[:, at, None]).sum(axis=0, dtype=numpy.uint16)
            guesses.append(length**2 + own * (own - 2 * length * cosine.take(differ)))
        return numpy.concatenate(guesses)


def _least(values: NDArray[numpy.float32], count: int) -> NDArray[numpy.bool]:
    chosen = numpy.zeros(len(values), bool)
    chosen[numpy.argpartition(values, count)[:count]] = True
    return chosen


def _cosines(
    db: sqlite3.Connection, ids: NDArray[numpy.int64], query: NDArray[numpy.float32]
) -> tuple[NDArray[numpy.int64], NDArray[numpy.float32]]:
    rows = db.execute(
        "SELECT passage, vector FROM json_each(?) CROSS JOIN indexed ON passage = value "
        "CROSS JOIN vectors USING (content)",
        [json.dumps(ids.tolist())],
    ).fetchall()
    matrix = numpy.frombuffer(b"".join(row[1] for row in rows), "<f2").reshape(-1, len(query))
    # Not `@`: BLAS would start threads that spin, for a product that memory speed limits.
    cosines = numpy.einsum("ij,j->i", matrix.astype(numpy.float32), query)
    return numpy.array([row[0] for row in rows], int), cosines
