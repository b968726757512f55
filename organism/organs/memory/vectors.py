"""The passages nearest to a query's vector: guessed from all their codes, then compared exactly."""

import json
import sqlite3
import threading
from collections.abc import Collection

import numpy
from numpy.typing import NDArray

from organism.organs.memory import codes
from organism.organs.memory.lexical import WordHit

_RESCORED, _RESCORED_SHARE = 600, 0.002
"""How many of the best guesses are compared exactly: so many, or this share of all the passages."""
_SHORTLIST = 8
"""So many times that number get a second, closer guess."""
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
        centres = numpy.frombuffer(b"".join(block.centre for block in self._blocks), "<f4")
        self._centres = centres.reshape(len(self._blocks), self.width)
        self._starts = numpy.cumsum([0, *(len(block.passages) // 8 for block in self._blocks)])

    def __len__(self) -> int:
        return len(self._ids)

    def compare(
        self,
        db: sqlite3.Connection,
        query: NDArray[numpy.float32],
        k: int,
        scope: Collection[int] | None,
        also: Collection[int],
    ) -> list[WordHit]:
        """The cosines of the `k` nearest passages and of those in `also` that have a vector."""
        ids = self._ids
        places = numpy.arange(len(ids))
        if scope is not None:
            places = places[numpy.isin(ids, list(scope))]
        most = max(_RESCORED, 4 * k, int(_RESCORED_SHARE * len(places)))
        kept = places[numpy.isin(ids[places], list(also))]
        away = query - self._centres
        if len(places) > _SHORTLIST * most:
            places = places[_least(self._by_signs(away)[places], _SHORTLIST * most)]
        if len(places) > most:
            places = places[_least(self._by_query(away, places), most)]
        ids = ids[numpy.union1d(places, kept)]
        ids, cosines = _cosines(db, ids, query)
        if len(ids) > k:
            wanted = _least(-cosines, k) | numpy.isin(ids, list(also))
            ids, cosines = ids[wanted], cosines[wanted]
        order = numpy.lexsort((ids, -cosines))
        return list(map(WordHit, ids[order].tolist(), cosines[order].tolist()))

    def _by_signs(self, away: NDArray[numpy.float32]) -> NDArray[numpy.float32]:
        """Each passage's squared distance from the query, by the law of cosines.

        `away` is the query as seen from each block's centre. From there, the share of signs in
        which two vectors differ is about the angle between them, as a share of a half turn.
        """
        asked = numpy.frombuffer(codes.signs(away), "<u8").reshape(-1, len(away))
        cosine = numpy.cos(numpy.linspace(0, numpy.pi, self.width + 1, dtype=numpy.float32))
        guesses = []
        for at, length in enumerate(numpy.linalg.norm(away, axis=1)):
            bits = numpy.frombuffer(self._blocks[at].bits, "<u8").reshape(len(asked), -1)
            own = numpy.frombuffer(self._blocks[at].distances, "<f4")
            differ = numpy.bitwise_count(bits ^ asked[:, at, None]).sum(axis=0, dtype=numpy.uint16)
            guesses.append(length**2 + own * (own - 2 * length * cosine.take(differ)))
        return numpy.concatenate(guesses)

    def _by_query(
        self, away: NDArray[numpy.float32], places: NDArray[numpy.int64]
    ) -> NDArray[numpy.float32]:
        """The same for these places, in order. It uses the query's values, and not only signs."""
        # A value of a unit vector is about sqrt(2 / (pi * width)) in size.
        scale = (numpy.pi / (2 * self.width)) ** 0.5
        edges = numpy.searchsorted(places, self._starts)
        guesses = []
        for at in numpy.flatnonzero(numpy.diff(edges)):
            own = numpy.frombuffer(self._blocks[at].distances, "<f4")
            rows = places[edges[at] : edges[at + 1]] - self._starts[at]
            words = numpy.frombuffer(self._blocks[at].bits, "<u8").reshape(-1, len(own)).T
            packed = numpy.ascontiguousarray(words[rows]).view(numpy.uint8)
            bits = numpy.unpackbits(packed, axis=1, count=self.width)
            along = scale * (2 * numpy.einsum("ij,j->i", bits, away[at]) - away[at].sum())
            guesses.append((away[at] ** 2).sum() + own[rows] * (own[rows] - 2 * along))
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
