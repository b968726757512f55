"""Answer a query: rank the passages, judge whether they cover it, and check them against disk."""

import json
import re
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from organism.organs.memory import lexical
from organism.organs.memory.coverage import covers
from organism.organs.memory.discovery import is_current
from organism.organs.memory.protocol import Embedder, Passage, Search
from organism.organs.memory.schema import AT_OR_UNDER, bounds
from organism.text import analysis

_LONGEST_QUERY = 10_000
_JUDGED = 10
"""How many of the best passages may show that the notes cover a query, whatever `k` is."""
_EXCERPT = 270
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")


class Searcher:
    def __init__(self, folder: Path, embedder: Embedder | None) -> None:
        self._embedder = embedder

    def search(
        self,
        db: sqlite3.Connection,
        query: str,
        k: int,
        topic: str | None,
        within: Path | None,
        mode: str,
    ) -> Search:
        return search(db, query, k, topic, within, mode == "hybrid")


def search(
    db: sqlite3.Connection, query: str, k: int, topic: str | None, within: Path | None, hybrid: bool
) -> Search:
    terms = lexical.parse(db, query[:_LONGEST_QUERY])
    hits = lexical.rank(db, terms, max(k, _JUDGED), topic, within)
    found = any(covers(terms, *lexical.indexed_terms(db, hit.passage)) for hit in hits[:_JUDGED])
    passages = [_passage(db, hit, terms) for hit in hits[: max(k, 0)]]

    notices = []
    if not hits and (emptiness := _emptiness(db, within)):
        notices.append(emptiness)
    elif not terms:
        notices.append("The query has no word to search by: the commonest words are not indexed.")
    elif unknown := _unknown_words(terms):
        notices.append(f"In no note: {', '.join(unknown)}.")
    if len(terms) == lexical.MOST_TERMS or len(query) > _LONGEST_QUERY:
        notices.append("The query is long, and only its start was searched.")
    if any(passage.stale for passage in passages):
        notices.append("Some of these notes have changed. Refresh them: brain ingest.")
    if hybrid:
        notices.append("The index has no embeddings, so this search was lexical.")
    return Search(found=found, mode="lexical", passages=passages, notice=" ".join(notices) or None)


def _unknown_words(terms: Sequence[lexical.Term]) -> list[str]:
    matched = {term.word for term in terms if term.passages}
    return list(dict.fromkeys(term.word for term in terms if term.word not in matched))


def _emptiness(db: sqlite3.Connection, within: Path | None) -> str | None:
    scope = f"AND {AT_OR_UNDER}" if within else ""
    if db.execute(f"SELECT 1 FROM notes WHERE passages {scope}", bounds(within)).fetchone():
        return None
    if within:
        return f"No notes have been ingested from {within}. Add them with brain ingest."
    return "No notes have been ingested. Add some: brain ingest FOLDER."


def _passage(db: sqlite3.Connection, hit: lexical.Hit, terms: Sequence[lexical.Term]) -> Passage:
    row = db.execute(
        "SELECT * FROM passages JOIN notes ON notes.id = passages.note WHERE passages.id = ?",
        (hit.passage,),
    ).fetchone()
    headings = json.loads(row["headings"])
    return Passage(
        id=row["key"],
        source=row["source"],
        title=row["title"],
        heading=headings[-1] if headings else "",
        headings=headings,
        lines=(row["first_line"], row["last_line"]),
        text=row["text"],
        topic=row["topic"],
        position=row["position"],
        public=bool(row["public"]),
        stale=not is_current(Path(row["path"]), row["stamp"], row["digest"]),
        score=hit.score,
        excerpt=_excerpt(row["plain"], row["language"], terms),
    )


def _excerpt(plain: str, language: str, terms: Sequence[lexical.Term]) -> str:
    """The text from the first sentence that holds most of the query."""

    def weight(sentence: str) -> float:
        held = {*analysis.terms(sentence, language), *analysis.ideographs(sentence)}
        return sum(term.weight for term in terms if term.forms & held)

    sentences = _SENTENCE_END.split(plain)
    start = sentences.index(max(sentences, key=weight))
    text = " ".join(" ".join(sentences[start:]).split())
    if len(text) > _EXCERPT:
        space = text.rfind(" ", _EXCERPT - 30, _EXCERPT)
        text = f"{text[: space if space > 0 else _EXCERPT]} …"
    return "".join(character for character in text if character.isprintable())
