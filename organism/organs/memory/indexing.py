"""What ranking stores about each passage: its terms, and a vector of its meaning."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence

from organism.disk.database import transaction
from organism.errors import BrainError
from organism.organs.memory import codes
from organism.organs.memory.protocol import Embedder
from organism.text import analysis

SCHEMA = (
    # Rows share the passages' ids and hold analysed terms, so FTS5 only splits on spaces.
    """CREATE VIRTUAL TABLE words USING fts5(
        heading, context, body, ideographs, tokenize = "ascii tokenchars '+#'")""",
    "CREATE VIRTUAL TABLE mentions USING fts5vocab(words, instance)",
    # `content` is a hash of what is embedded: `trail`, then the passage's plain text.
    """CREATE TABLE indexed (
        passage INTEGER PRIMARY KEY, language TEXT, length INTEGER, trail TEXT, content BLOB)""",
    "CREATE INDEX indexed_by_content ON indexed (content, language)",
    # Found by `content` alone: VACUUM may renumber the rows.
    "CREATE TABLE vectors (content BLOB NOT NULL UNIQUE, vector BLOB NOT NULL)",
    # Every query needs these totals, and counting them would cost more than the query.
    "CREATE TABLE languages (code TEXT PRIMARY KEY, passages INTEGER)",
    # A searcher's caches last until an edition changes. Random, so that a rebuilt index differs.
    "CREATE TABLE editions (words INTEGER, vectors INTEGER, embedder TEXT)",
    "INSERT INTO editions VALUES (random(), random(), NULL)",
    """CREATE TRIGGER passage_indexed AFTER INSERT ON indexed BEGIN
        INSERT INTO languages VALUES (new.language, 1)
            ON CONFLICT (code) DO UPDATE SET passages = passages + 1;
        UPDATE editions SET words = random();
    END""",
    """CREATE TRIGGER passage_unindexed AFTER DELETE ON passages BEGIN
        UPDATE languages SET passages = passages - 1
            WHERE code = (SELECT language FROM indexed WHERE passage = old.id);
        DELETE FROM indexed WHERE passage = old.id;
        DELETE FROM words WHERE rowid = old.id;
        UPDATE editions SET words = random();
    END""",
)

_BATCH = 128
"""Passages to a transaction: the most work that a killed run loses."""
_MERGED_PAGES = 64


def add(
    db: sqlite3.Connection,
    passage_id: int,
    trail: Sequence[str],
    names: Sequence[str],
    plain: str,
    language: str,
    *,
    around: str = "",
    properties: str = "",
) -> None:
    """Index a passage. `trail` is the note's title, then the headings that lead to the passage.

    `names` are the note's others, and `around` is the passage's tags and the list items above it.
    """
    steps = list(dict.fromkeys(trail))
    # Another name counts for what the title does, but a word that both have counts once.
    own = analysis.search_terms(steps[0], language)
    others = dict.fromkeys(analysis.search_terms(" ".join(names), language))
    title = own + [term for term in others if term not in own]
    *outer, heading = [title, *(analysis.search_terms(step, language) for step in steps[1:])]
    context = [term for step in outer for term in step] + analysis.search_terms(around, language)
    body = analysis.search_terms(plain, language) + analysis.search_terms(properties, language)
    ideographs = analysis.ideographs(" ".join([*steps, *names, around, plain, properties]))
    # The nearest heading is written twice, which is how it comes to count double.
    fields = (heading * 2, context, body, ideographs)
    db.execute(
        "INSERT INTO words (rowid, heading, context, body, ideographs) VALUES (?, ?, ?, ?, ?)",
        (passage_id, *map(" ".join, fields)),
    )
    lead = ". ".join(steps)
    content = hashlib.blake2b(_embedded(lead, plain).encode(errors="replace"), digest_size=16)
    db.execute(
        "INSERT INTO indexed VALUES (?, ?, ?, ?, ?)",
        (passage_id, language, len(heading) + len(context) + len(body), lead, content.digest()),
    )


def settle(db: sqlite3.Connection) -> None:
    """Tidy the word index after a batch of changes, by a bounded amount of work."""
    db.execute("INSERT INTO words (words, rank) VALUES ('merge', ?)", (_MERGED_PAGES,))


def drop_spare_vectors(db: sqlite3.Connection) -> None:
    """A vector outlives its passage until now, in case the same text turns up in another note."""
    db.execute("DELETE FROM vectors WHERE content NOT IN (SELECT content FROM indexed)")


def embed(
    db: sqlite3.Connection, embedder: Embedder, progress: Callable[[str], None]
) -> str | None:
    """Give a vector to each passage that lacks one. Returns a notice if that could not finish."""
    due = _due(db, embedder)
    # A service says how many fit in one request, so that what it was paid for is saved at once.
    size = getattr(embedder, "batch", _BATCH)
    for start in range(0, len(due), size):
        progress(f"Embedding passages: {start} of {len(due)}")
        try:
            _embed_batch(db, embedder, due[start : start + size], progress)
        except BrainError as error:
            return (
                f"{len(due) - start} of the passages could not be embedded, and are searched by "
                f"their words alone until the next brain ingest. {error}"
            )
    return None


def unembedded(db: sqlite3.Connection, embedder: Embedder | None) -> int:
    """How many distinct passages `embed` has still to do."""
    return len(_due(db, embedder)) if embedder else 0


def _due(db: sqlite3.Connection, embedder: Embedder) -> list[bytes]:
    languages = db.execute("SELECT code FROM languages WHERE passages").fetchall()
    suited = [code for (code,) in languages if embedder.suits(code)]
    query = f"SELECT DISTINCT content FROM indexed WHERE language IN ({_marks(suited)})"
    if made_by(db) != embedder.name:
        return [content for (content,) in db.execute(query, suited)]
    query += (
        " AND passage BETWEEN ? AND ?"
        " AND NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.content = indexed.content)"
    )
    spans = codes.may_lack_vectors(db, suited)
    return [*dict.fromkeys(row[0] for span in spans for row in db.execute(query, [*suited, *span]))]


def _embed_batch(
    db: sqlite3.Connection, embedder: Embedder, batch: list[bytes], progress: Callable[[str], None]
) -> None:
    rows = db.execute(
        "SELECT content, trail, plain FROM indexed JOIN passages ON passages.id = passage "
        f"WHERE content IN ({_marks(batch)})",
        batch,
    )
    texts = {content: _embedded(trail, plain) for content, trail, plain in rows}
    if not texts:  # Another ingest has removed them.
        return
    vectors = embedder.documents(list(texts.values()), progress).astype("<f2")
    with transaction(db):
        # Only now, so that a new model that never works does not cost the old one's vectors.
        if made_by(db) != embedder.name or _width(db) not in (None, vectors[0].nbytes):
            db.execute("DELETE FROM vectors")
        # Another ingest may have erased a passage while the model was at work on it.
        db.executemany(
            "INSERT OR REPLACE INTO vectors SELECT ?1, ?2 "
            "WHERE EXISTS (SELECT 1 FROM indexed WHERE content = ?1)",
            zip(texts, (vector.tobytes() for vector in vectors), strict=True),
        )
        db.execute("UPDATE editions SET vectors = random(), embedder = ?", (embedder.name,))


def made_by(db: sqlite3.Connection) -> str | None:
    name: str | None = db.execute("SELECT embedder FROM editions").fetchone()[0]
    return name


def _width(db: sqlite3.Connection) -> int | None:
    row = db.execute("SELECT length(vector) FROM vectors LIMIT 1").fetchone()
    return row[0] if row else None


def _embedded(trail: str, plain: str) -> str:
    return f"{trail}\n{plain}"


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
