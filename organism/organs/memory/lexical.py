"""BM25 over each passage's headings and text, in the note's own language.

FTS5 stores where each term occurs, but the scores are summed here: its `bm25()` looks up a
passage's length for every match, and gives the commonest terms no weight at all.
"""

import heapq
import json
import math
import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from organism.organs.memory.query import Word
from organism.text import analysis

K1, B = 1.0, 0.75
_REREAD, _NEARNESS = 30, 0.5
"""How many of the best passages gain from having the query's words close together, and how much."""
_MANY_PASSAGES = 20_000
"""Below this, importing numpy would cost a command more than it saves."""
_MOST_CACHED = 3_000_000


class Term(NamedTuple):
    """One word of a query, with what the index knows of it."""

    word: str
    forms: frozenset[str]
    passages: int
    """How many passages hold it."""
    weight: float
    """Its inverse document frequency: the rarer, the more it says about the query."""


class Hit(NamedTuple):
    passage: int
    score: float


class WordIndex:
    """One edition of the word index. It keeps what it has read, so make a new one on a change."""

    def __init__(self, db: sqlite3.Connection) -> None:
        query = "SELECT json_group_array(passage), json_group_array(length) FROM indexed"
        ids, lengths = map(json.loads, db.execute(query).fetchone())
        average = sum(lengths) / len(lengths) if any(lengths) else 1
        damping = [K1 * (1 - B + B * length / average) for length in lengths]
        self._total = len(ids)
        self._scorer = (_Arrays if len(ids) > _MANY_PASSAGES else _Lists)(ids, damping)
        self._postings: dict[frozenset[str], tuple[Any, Any]] = {}
        self._cached = 0

    def terms(self, db: sqlite3.Connection, words: Sequence[Word]) -> list[Term]:
        terms = []
        for typed, forms in words:
            count = len(self._read(db, forms)[0])
            terms.append(Term(typed, forms, count, math.log((self._total + 1) / (count + 0.5))))
        return [term for at, term in enumerate(terms) if not _straddles(terms, at)]

    def rank(
        self, db: sqlite3.Connection, terms: Sequence[Term], k: int, scope: Collection[int] | None
    ) -> list[Hit]:
        postings = [(term.weight, *self._read(db, term.forms)) for term in terms if term.passages]
        hits = self._scorer.best(postings, k, scope)
        # Pairs of characters overlap, so they are always neighbours and their order says nothing.
        spaced = [term for term in terms if term.passages and analysis.is_spaced(term.word)]
        if len(spaced) > 1:
            hits[:_REREAD] = (
                Hit(passage, score + _NEARNESS * _nearness(spaced, indexed(db, passage).terms))
                for passage, score in hits[:_REREAD]
            )
        return sorted(hits, key=lambda hit: -hit.score)

    def _read(self, db: sqlite3.Connection, forms: frozenset[str]) -> tuple[Any, Any]:
        """The passages that hold any of these forms, and how strongly each does, from 0 to 1."""
        if forms not in self._postings:
            if self._cached > _MOST_CACHED:
                self._postings, self._cached = {}, 0
            query = "SELECT group_concat(doc) FROM mentions WHERE term = ?"
            lists = (db.execute(query, (form,)).fetchone()[0] for form in forms)
            self._postings[forms] = self._scorer.strengths(",".join(filter(None, lists)))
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


_Postings = Sequence[tuple[float, Any, Any]]


class _Lists:
    def __init__(self, ids: list[int], damping: list[float]) -> None:
        self._damping = dict(zip(ids, damping, strict=True))

    def strengths(self, mentions: str) -> tuple[Any, Any]:
        counts = Counter(json.loads(f"[{mentions}]"))
        return list(counts), [n / (n + self._damping[passage]) for passage, n in counts.items()]

    def best(self, postings: _Postings, k: int, scope: Collection[int] | None) -> list[Hit]:
        scores: dict[int, float] = {}
        for weight, passages, strengths in postings:
            for passage, strength in zip(passages, strengths, strict=True):
                scores[passage] = scores.get(passage, 0) + weight * strength
        allowed = sorted(scores if scope is None else scores.keys() & scope)
        return [Hit(at, scores[at]) for at in heapq.nlargest(k, allowed, key=scores.__getitem__)]


class _Arrays:
    """Gives what `_Lists` does, faster."""

    def __init__(self, ids: list[int], damping: list[float]) -> None:
        import numpy

        self._damping = numpy.zeros(max(ids) + 1)
        self._damping[ids] = damping

    def strengths(self, mentions: str) -> tuple[Any, Any]:
        import numpy

        passages, n = numpy.unique(numpy.fromstring(mentions, int, sep=","), return_counts=True)
        return passages, n / (n + self._damping[passages])

    def best(self, postings: _Postings, k: int, scope: Collection[int] | None) -> list[Hit]:
        import numpy

        scores = numpy.zeros_like(self._damping)
        for weight, passages, strengths in postings:
            scores[passages] += weight * strengths
        allowed = numpy.flatnonzero(scores)
        if scope is not None:
            allowed = allowed[numpy.isin(allowed, list(scope))]
        if len(allowed) > k:
            allowed = allowed[scores[allowed] >= numpy.partition(scores[allowed], -k)[-k]]
        best = allowed[numpy.argsort(-scores[allowed], kind="stable")[:k]]
        return list(map(Hit, best.tolist(), scores[best].tolist()))


def _nearness(terms: Sequence[Term], text: Sequence[str]) -> float:
    """Büttcher, Clarke and Lushman's term proximity: each term gains from its neighbours."""
    number = {form: at for at, term in enumerate(terms) for form in term.forms}
    places = [(place, number[word]) for place, word in enumerate(text) if word in number]
    gains = [0.0] * len(terms)
    for (start, first), (end, second) in pairwise(places):
        if first != second:
            gains[first] += terms[second].weight / (end - start) ** 2
            gains[second] += terms[first].weight / (end - start) ** 2
    return sum(min(t.weight, 1) * gain / (gain + K1) for t, gain in zip(terms, gains, strict=True))


def _straddles(terms: Sequence[Term], at: int) -> bool:
    """Whether this is an unknown pair of characters that only joins two known words."""
    if terms[at].passages or not 0 < at < len(terms) - 1:
        return False
    return all(terms[n].passages and terms[n].word == terms[at].word for n in (at - 1, at + 1))
