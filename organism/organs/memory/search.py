"""Answer a query: rank the passages, judge whether they cover it, and check them against disk."""

import heapq
import json
import re
import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from organism.organs.memory import coverage, labels
from organism.organs.memory.discovery import is_current
from organism.organs.memory.filters import Filters, newest_first
from organism.organs.memory.fusion import DEPTH, fuse
from organism.organs.memory.lexical import Term, WordHit, WordIndex, indexed
from organism.organs.memory.meaning import Comparison, Meaning
from organism.organs.memory.protocol import About, Embedder, Passage, Search
from organism.organs.memory.query import parse
from organism.organs.memory.visibility import CHANGED, passage_of
from organism.text import analysis

_JUDGED = 10
"""How many of the best passages may show that the notes cover a query, whatever `k` is."""
_LONGEST_NAME, _LEAST_FIT, _NAMED = 6, 0.3, 1.0
"""A query of so few terms, and so like a note's name, adds up to this share to its scores."""
_OUTDATED = 0.7
_EXCERPT = 270
_OPEN_LINE = re.compile(r"(?<=[^\s.!?:;,{}。！？：])\n(?=\s*\S)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_HUMP = re.compile("[a-z][A-Z]")
_LANGUAGES = "SELECT code, passages FROM languages WHERE passages ORDER BY passages DESC, code"


class Searcher:
    """Keeps what it reads of the index until the index changes. For one thread at a time."""

    def __init__(self, folder: Path, embedder: Embedder | None) -> None:
        self._meaning = Meaning(embedder) if embedder else None
        self._words: tuple[int, WordIndex] | None = None

    def search(
        self,
        db: sqlite3.Connection,
        query: str,
        k: int,
        filters: Filters,
        mode: str,
    ) -> Search:
        languages = dict(db.execute(_LANGUAGES).fetchall())
        scope = filters.passages(db)
        if not languages or scope == set():
            return Search(found=False, mode="lexical", passages=[], notice=filters.why_none(db))
        if scope and filters.lists() and not query.strip():
            return _listing(db, filters, scope, k)
        asked = parse(query, list(languages))
        index = self._word_index(db)
        terms = index.terms(db, asked.words)
        depth = max(k, DEPTH)
        hits = index.rank(db, terms, depth, scope)

        by_words = dict(hits)
        hits = _by_note(db, index, terms, hits, scope)
        near = Comparison([])
        if self._meaning and mode != "lexical" and terms:
            also = [hit.passage for hit in hits]
            near = self._meaning.compare(db, asked, languages, depth, scope, also)
        elif mode == "hybrid" and not self._meaning:
            near = Comparison([], "Embeddings are turned off, so this search was lexical.")
        if near.hits:
            hits = fuse(hits, near.hits)
        cosines = dict(near.hits) if near.calibrated else {}
        total = sum(languages.values())
        found = any(
            coverage.covers(terms, total, indexed(db, at), by_words.get(at, 0), cosines.get(at))
            for at, _ in hits[:_JUDGED]
        )
        if cosines and not found:
            found = any(_is_filed_under(db, at, terms) for at, _ in hits[:_JUDGED])
        passages = [_passage(db, hit, terms) for hit in hits[: max(k, 0)]]

        nearest = (indexed(db, at) for at, _ in hits[:_JUDGED])
        notices = [_unknown_words(terms), near.notice]
        if asked.cut:
            notices.append("The query is long, and only its start was searched.")
        if any(passage.stale for passage in passages):
            notices.append(CHANGED)
        return Search(
            found=found,
            mode="hybrid" if near.hits else "lexical",
            passages=passages,
            lacking=[] if near.hits else coverage.lacking(terms, nearest),
            notice=" ".join(filter(None, notices)) or None,
        )

    def about(self, db: sqlite3.Connection, subject: str, filters: Filters) -> About:
        from organism.organs.memory.subjects import Chooser  # a search needs no note parsed

        languages = [code for code, _ in db.execute(_LANGUAGES)]
        scope = filters.passages(db)
        if not languages or scope == set():
            return About(notes=[], notice=filters.why_none(db))
        return Chooser(db, filters.present, self._word_index(db), languages, scope).about(subject)

    def _word_index(self, db: sqlite3.Connection) -> WordIndex:
        (edition,) = db.execute("SELECT words FROM editions").fetchone()
        if not self._words or self._words[0] != edition:
            self._words = edition, WordIndex(db)
        return self._words[1]


def _by_note(
    db: sqlite3.Connection,
    index: WordIndex,
    terms: Sequence[Term],
    hits: list[WordHit],
    scope: set[int] | None,
) -> list[WordHit]:
    """Raise the passages of a note that the query names, and lower those of an outdated one."""
    called = labels.matching(db, terms) if len(terms) <= _LONGEST_NAME else {}
    fits = {note: fit for note in called if (fit := labels.fit(called[note], terms)) >= _LEAST_FIT}
    among = "IN (SELECT value FROM json_each(?))"
    scores = dict(hits)
    if fits and len(hits) >= DEPTH:
        named = json.dumps(heapq.nlargest(_JUDGED, fits, key=fits.__getitem__))
        own = {at for (at,) in db.execute(f"SELECT id FROM passages WHERE note {among}", [named])}
        scores = dict(index.rank(db, terms, _JUDGED, own & scope if scope else own)) | scores
    query = f"SELECT id, note FROM passages WHERE note {among}"
    for at, note in db.execute(query, [json.dumps([*fits])]):
        if at in scores:
            scores[at] *= 1 + _NAMED * fits[note] ** 2
    for at in index.outdated.intersection(scores):
        scores[at] *= _OUTDATED
    return [WordHit(at, scores[at]) for at in sorted(scores, key=scores.__getitem__, reverse=True)]


def _is_filed_under(db: sqlite3.Connection, passage: int, terms: Sequence[Term]) -> bool:
    """Whether one alias, tag, property or camelCase name has the whole query. Vectors miss it."""
    query = "SELECT * FROM passages JOIN notes ON notes.id = note WHERE passages.id = ?"
    row = db.execute(query, (passage,)).fetchone()
    properties = (f"{name} {value}" for name, value in json.loads(row["properties"]).items())
    texts = [*json.loads(row["aliases"]), *json.loads(row["tags"]), *properties]
    texts += filter(_HUMP.search, re.findall(r"\w+", row["plain"]))
    held = (analysis.search_terms(text, row["language"]) for text in texts)
    return any(all(not term.forms.isdisjoint(own) for term in terms) for own in held)


def _listing(db: sqlite3.Connection, filters: Filters, scope: set[int], k: int) -> Search:
    passages = [_passage(db, WordHit(at, 0), []) for at in newest_first(db, scope)[: max(k, 0)]]
    for passage in passages:
        passage.excerpt = "\n".join(map(_printable, filters.lines(passage))) or passage.excerpt
    notices = [f"These are the newest {k} of {len(scope)} passages."] * (len(scope) > k)
    notices += [CHANGED] * any(passage.stale for passage in passages)
    return Search(found=True, mode="lexical", passages=passages, notice=" ".join(notices) or None)


def _unknown_words(terms: Sequence[Term]) -> str | None:
    if not terms:
        return "The query has no word to search by: the commonest words are not indexed."
    matched = {term.word for term in terms if term.passages}
    unknown = dict.fromkeys(term.word for term in terms if term.word not in matched)
    return f"In no note: {', '.join(unknown)}." if unknown else None


def _passage(db: sqlite3.Connection, hit: WordHit, terms: Sequence[Term]) -> Passage:
    row = db.execute(
        "SELECT * FROM passages JOIN notes ON notes.id = passages.note WHERE passages.id = ?",
        (hit.passage,),
    ).fetchone()
    stale = not is_current(row["path"], row["stamp"], row["digest"])
    passage = passage_of(row, stale)
    passage.score = hit.score
    if stale:
        passage.text = ""  # So that a caller who overlooks `stale` cannot quote it.
    else:
        passage.excerpt = _excerpt(row["plain"], row["language"], terms)
    return passage


def _excerpt(plain: str, language: str, terms: Sequence[Term]) -> str:
    """The text from the first sentence that holds most of the query."""

    def weight(sentence: str) -> float:
        held = _held(sentence, language)
        return sum([term.weight for term in terms if not term.forms.isdisjoint(held)])

    # Run together, the items "red paint" and "no primer needed" would read as one.
    sentences = _SENTENCE_END.split(_OPEN_LINE.sub(" ·\n", plain))
    start = sentences.index(max(sentences, key=weight))
    text = " ".join(" ".join(sentences[start:]).split())
    if len(text) > _EXCERPT:
        space = text.rfind(" ", _EXCERPT - 30, _EXCERPT)
        text = f"{text[: space if space > 0 else _EXCERPT]} …"
    return _printable(text)


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


@lru_cache(maxsize=4096)
def _held(sentence: str, language: str) -> frozenset[str]:
    """A run's searches are on one subject, so they find many of the same passages."""
    return frozenset(analysis.terms(sentence, language) + analysis.ideographs(sentence))
