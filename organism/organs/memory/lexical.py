"""BM25 over each passage's headings and text, in the note's own language.

FTS5 stores where each term occurs, but the scores are summed here: its `bm25()` looks up a
passage's length for every match, and gives the commonest terms no weight at all.
"""

import heapq
import json
import math
import sqlite3
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import compress, count, pairwise, starmap
from typing import Any, NamedTuple

from organism.organs.memory import postings
from organism.organs.memory.query import Word
from organism.text import analysis

K1, B = 1.0, 0.75
_REREAD, _NEARNESS = 30, 0.5
"""How many of the best passages gain from having the query's words close together, and how much."""
_MOST_CACHED = 3_000_000


class Term(NamedTuple):
    """One word of a query, with what the index knows of it."""

    word: str
    forms: frozenset[str]
    passages: int
    """How many passages hold it."""
    weight: float
    """Its inverse document frequency: the rarer, the more it says about the query."""


class WordHit(NamedTuple):
    passage: int
    score: float


class WordIndex:
    """One edition of the word index. It keeps what it has read, so make a new one on a change."""

    def __init__(self, db: sqlite3.Connection) -> None:
        large = postings.size(db) > postings.MANY_PASSAGES
        self._scorer = postings.Arrays(db, K1, B) if large else _Lists(db)
        self._total = self._scorer.total
        self._postings: dict[frozenset[str], tuple[Any, Any]] = {}
        self._cached = 0
        query = "SELECT id FROM passages WHERE note IN (SELECT id FROM notes WHERE outdated)"
        self.outdated = {passage for (passage,) in db.execute(query)}
        """The passages of notes whose status says that they no longer hold."""

    def terms(self, db: sqlite3.Connection, words: Sequence[Word]) -> list[Term]:
        terms = []
        for typed, forms in words:
            held = len(self._read(db, forms)[0])
            terms.append(Term(typed, forms, held, math.log((self._total + 1) / (held + 0.5))))
        return [term for at, term in enumerate(terms) if not _straddles(terms, at)]

    def rank(
        self, db: sqlite3.Connection, terms: Sequence[Term], k: int, scope: Collection[int] | None
    ) -> list[WordHit]:
        lists = [(term.weight, *self._read(db, term.forms)) for term in terms if term.passages]
        hits = list(starmap(WordHit, self._scorer.best(lists, k, scope)))
        # Pairs of characters overlap, so they are always neighbours and their order says nothing.
        spaced = [term for term in terms if term.passages and analysis.is_spaced(term.word)]
        if len(spaced) > 1:
            places = {form: at for at, term in enumerate(spaced) for form in term.forms}
            weights = [term.weight for term in spaced]
            for rank, (passage, score) in enumerate(hits[:_REREAD]):
                gain = _nearness(places, weights, indexed(db, passage).terms)
                hits[rank] = WordHit(passage, score + _NEARNESS * gain)
        return sorted(hits, key=lambda hit: -hit.score)

    def _read(self, db: sqlite3.Connection, forms: frozenset[str]) -> tuple[Any, Any]:
        """The passages that hold any of these forms, and how strongly each does, from 0 to 1."""
        if forms not in self._postings:
            if self._cached > _MOST_CACHED:
                self._postings, self._cached = {}, 0
            self._postings[forms] = self._scorer.strengths(db, forms)
            self._cached += len(self._postings[forms][0]) + 100
        return self._postings[forms]


class Indexed(NamedTuple):
    heading: list[str]
    terms: list[str]
    """All of the passage's terms in order, those of its headings first."""


def indexed(db: sqlite3.Connection, passage: int) -> Indexed:
    query = "SELECT context, heading, body, ideographs FROM words WHERE rowid = ?"
    row = db.execute(query, (passage,)).fetchone()
    return Indexed(row["heading"].split(), " ".join(row).split())


class _Lists:
    """Scores one edition of a small index, with no need of numpy."""

    def __init__(self, db: sqlite3.Connection) -> None:
        query = "SELECT json_group_array(passage), json_group_array(length) FROM indexed"
        ids, lengths = map(json.loads, db.execute(query).fetchone())
        average = sum(lengths) / len(lengths) if any(lengths) else 1
        damping = (K1 * (1 - B + B * length / average) for length in lengths)
        self._damping = dict(zip(ids, damping, strict=True))
        self.total = len(ids)

    def strengths(self, db: sqlite3.Connection, forms: Collection[str]) -> tuple[Any, Any]:
        lists = (db.execute(postings.MENTIONS, (form,)).fetchone()[0] for form in forms)
        counts = Counter(json.loads(f"[{','.join(filter(None, lists))}]"))
        return list(counts), [n / (n + self._damping[passage]) for passage, n in counts.items()]

    def best(
        self, lists: Sequence[tuple[float, Any, Any]], k: int, scope: Collection[int] | None
    ) -> list[tuple[int, float]]:
        scores: dict[int, float] = {}
        for weight, passages, strengths in lists:
            for passage, strength in zip(passages, strengths, strict=True):
                scores[passage] = scores.get(passage, 0) + weight * strength
        allowed = sorted(scores if scope is None else scores.keys() & scope)
        return [(at, scores[at]) for at in heapq.nlargest(k, allowed, key=scores.__getitem__)]


def _nearness(number: Mapping[str, int], weights: Sequence[float], text: Sequence[str]) -> float:
    """Büttcher, Clarke and Lushman's term proximity: each term gains from its neighbours.

    `number` gives each form of a query's term the place of that term's weight.
    """
    gains = [0.0] * len(weights)
    for start, end in pairwise(compress(count(), map(number.__contains__, text))):
        first, second = number[text[start]], number[text[end]]
        if first != second:
            gains[first] += weights[second] / (end - start) ** 2
            gains[second] += weights[first] / (end - start) ** 2
    return sum([min(w, 1) * n / (n + K1) for w, n in zip(weights, gains, strict=True) if n])


def _straddles(terms: Sequence[Term], at: int) -> bool:
    """Whether this is an unknown pair of characters that only joins two known words."""
    if terms[at].passages or not 0 < at < len(terms) - 1:
        return False
    return all(terms[n].passages and terms[n].word == terms[at].word for n in (at - 1, at + 1))
