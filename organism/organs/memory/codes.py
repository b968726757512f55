"""Each vector as one bit a dimension, in blocks of passages, so that a search can scan them all.

A block is a row of the index itself, and a trigger deletes it in the transaction that changes any
of its passages or vectors. So a stored block is always right, after a kill too, and keeps nothing
of an erased note. A search works out for itself whichever blocks are not stored.
"""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from organism.disk.database import transaction

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

_SHIFT = 12
"""A block has the passages whose ids differ only in so many low bits. Part of the format."""
_FEW_LOOSE = 1000
"""Passages. A search works out so many at once, and an ingest is spared importing numpy."""

_OF_CONTENT = f"block IN (SELECT passage >> {_SHIFT} FROM indexed WHERE content = {{}}.content)"
SCHEMA = (
    """CREATE TABLE codes (
        block INTEGER, language TEXT, waiting INTEGER, passages BLOB, centre BLOB, distances BLOB,
        bits BLOB)""",
    "CREATE UNIQUE INDEX codes_by_block ON codes (block, language, waiting)",
    *(
        f"CREATE TRIGGER {name} AFTER {event} BEGIN DELETE FROM codes WHERE {blocks}; END"
        for name, event, blocks in (
            ("passage_uncoded", "INSERT ON indexed", f"block = new.passage >> {_SHIFT}"),
            ("passage_code_removed", "DELETE ON indexed", f"block = old.passage >> {_SHIFT}"),
            ("vector_uncoded", "INSERT ON vectors", _OF_CONTENT.format("new")),
            ("vector_code_removed", "DELETE ON vectors", _OF_CONTENT.format("old")),
        )
    ),
)


class PackedCodes(NamedTuple):
    """The codes of a block's passages in one language. Numbers are little-endian."""

    block: int
    language: str
    waiting: int
    """How many passages have no vector, and so no code."""
    passages: bytes = b""
    """Their ids, as int64."""
    centre: bytes = b""
    """The mean of their vectors, as float32. Signs tell much more once it is taken away."""
    distances: bytes = b""
    """Each vector's from the centre, as float32."""
    bits: bytes = b""
    """The first 64 signs of each vector, then the next 64 of each, and so on."""


def blocks(db: sqlite3.Connection) -> Iterator[PackedCodes]:
    yield from map(PackedCodes._make, db.execute("SELECT * FROM codes"))
    for number in _loose(db):
        yield from _coded(db, number)


def store(db: sqlite3.Connection) -> None:
    """Store the blocks that are missing, one to a transaction."""
    if db.execute("SELECT embedder FROM editions").fetchone()[0] is None:
        return
    count = "SELECT count(*) FROM indexed WHERE passage BETWEEN ? AND ?"
    sizes = {number: db.execute(count, _span(number)).fetchone()[0] for number in _loose(db)}
    if sum(sizes.values()) <= _FEW_LOOSE:
        return
    for number in filter(sizes.get, sizes):
        with transaction(db):
            db.executemany("REPLACE INTO codes VALUES (?, ?, ?, ?, ?, ?, ?)", _coded(db, number))


def may_lack_vectors(db: sqlite3.Connection, languages: list[str]) -> list[tuple[int, int]]:
    """Ranges of ids, outside which every passage in these languages has its vector."""
    short = db.execute("SELECT block, language FROM codes WHERE waiting")
    numbers = {number for number, language in short if language in languages}
    return [_span(number) for number in sorted(numbers.union(_loose(db)))]


def signs(vectors: "NDArray[float32]") -> bytes:
    """`PackedCodes.bits` for the rows of a matrix."""
    import numpy

    packed = numpy.packbits(vectors > 0, axis=1)
    words = numpy.zeros((len(packed), -(-packed.shape[1] // 8) * 8), numpy.uint8)
    words[:, : packed.shape[1]] = packed
    return words.view("<u8").T.tobytes()


def _span(number: int) -> tuple[int, int]:
    return number << _SHIFT, (number + 1 << _SHIFT) - 1


def _loose(db: sqlite3.Connection) -> list[int]:
    (last,) = db.execute("SELECT coalesce(max(passage), -1) FROM indexed").fetchone()
    stored = {number for (number,) in db.execute("SELECT block FROM codes")}
    return [number for number in range((last >> _SHIFT) + 1) if number not in stored]


def _coded(db: sqlite3.Connection, number: int) -> list[PackedCodes]:
    import numpy

    query = (
        "SELECT language, passage, vector FROM indexed LEFT JOIN vectors USING (content) "
        "WHERE passage BETWEEN ? AND ?"
    )
    rows = sorted(db.execute(query, _span(number)), key=lambda row: row["language"])
    coded = []
    for language, group in groupby(rows, key=lambda row: row["language"]):
        every = list(group)
        if not (own := [row for row in every if row["vector"]]):
            coded.append(PackedCodes(number, language, len(every)))
            continue
        vectors = numpy.frombuffer(b"".join(row["vector"] for row in own), "<f2").astype("<f4")
        vectors = vectors.reshape(len(own), -1)
        centre = vectors.mean(axis=0)
        vectors -= centre
        ids = numpy.array([row["passage"] for row in own], "<i8")
        distances = numpy.linalg.norm(vectors, axis=1)
        arrays = ids.tobytes(), centre.tobytes(), distances.tobytes(), signs(vectors)
        coded.append(PackedCodes(number, language, len(every) - len(own), *arrays))
    return coded
