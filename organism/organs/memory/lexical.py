"""The word index: BM25 over each passage's headings and text, in the note's own language."""

import math
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from organism.organs.memory.schema import AT_OR_UNDER, bounds
from organism.text import analysis
from organism.text.stopwords import STOPWORDS

MOST_TERMS = 64
# The nearest heading, the headings above it, the text, and single Chinese characters.
_BM25 = "bm25(words, 2.0, 1.0, 1.0, 1.0)"
# How people ask, as opposed to what they ask about. Such words are rare in notes, so weigh much.
_FRAMING = re.compile(
    r"^(?:please )?(?:explain|describe|summari[sz]e|(?:tell|teach|show) me) "
    r"|\b(?:(?:beginner'?s?|brief|short|quick|gentle|practical|complete) )?"
    r"(?:guide|introduction|intro|overview|primer|tutorial) (?:to|of|on) "
    r"| (?:for beginners|explained|simply|in simple terms|please)$"
)


@dataclass(frozen=True)
class Term:
    """One word of a query."""

    word: str
    forms: frozenset[str]
    """Its stem in each language of the notes."""
    passages: int
    """How many passages hold it."""
    weight: float
    """Its inverse document frequency: the rarer, the more it says about the query."""


@dataclass(frozen=True)
class Hit:
    passage: int
    score: float


def add(db: sqlite3.Connection, passage: int, trail: list[str], text: str, language: str) -> None:
    """Index a passage. `trail` is the note's title, then the headings that lead to the passage."""
    *outer, nearest = dict.fromkeys(trail)
    fields = [analysis.terms(part, language) for part in (nearest, " ".join(outer), text)]
    fields.append(analysis.ideographs(" ".join([*trail, text])))
    db.execute(
        "INSERT INTO words (rowid, heading, context, body, ideographs) VALUES (?, ?, ?, ?, ?)",
        (passage, *map(" ".join, fields)),
    )


def parse(db: sqlite3.Connection, query: str) -> list[Term]:
    """The query's terms. It is too short to tell its language from, so the notes' are tried."""
    totals = "SELECT code, passages FROM languages WHERE passages ORDER BY passages DESC, code"
    languages = dict(db.execute(totals).fetchall())
    if not languages:
        return []
    asked = " ".join(analysis.words(query))
    words = _FRAMING.sub("", asked).split()
    likeliest = max(languages, key=lambda code: len(STOPWORDS.get(code, frozenset()) & {*words}))
    found: dict[str, tuple[str, frozenset[str]]] = {}
    for word in dict.fromkeys(words):
        stems = analysis.terms(word, likeliest)
        readings = [analysis.terms(word, code) for code in languages]
        for at, stem in enumerate(stems):
            forms = frozenset(other[at] for other in readings if len(other) == len(stems))
            found.setdefault(stem, (word, forms))
    total = sum(languages.values())
    terms = []
    for word, forms in list(found.values())[:MOST_TERMS]:
        count = db.execute("SELECT count(*) FROM words(?)", (_any_of(forms),)).fetchone()[0]
        terms.append(Term(word, forms, count, math.log((total + 1) / (count + 0.5))))
    return [term for at, term in enumerate(terms) if not _straddles(terms, at)]


def rank(
    db: sqlite3.Connection, terms: Sequence[Term], k: int, topic: str | None, within: Path | None
) -> list[Hit]:
    forms = frozenset(form for term in terms if term.passages for form in term.forms)
    if not forms:
        return []
    filters = ["notes.topic = :topic"] * (topic is not None) + [AT_OR_UNDER] * (within is not None)
    # The plus keeps SQLite from running the whole match once for each passage in scope.
    scope = (
        "AND +rowid IN (SELECT passages.id FROM notes JOIN passages ON passages.note = notes.id "
        f"WHERE {' AND '.join(filters)})"
    )
    rows = db.execute(
        f"SELECT rowid, -{_BM25} AS score FROM words WHERE words MATCH :match "
        f"{scope if filters else ''} ORDER BY score DESC, rowid LIMIT :k",
        {"match": _any_of(forms), "k": k, "topic": topic, **bounds(within)},
    )
    return [Hit(*row) for row in rows]


def indexed_terms(db: sqlite3.Connection, passage: int) -> tuple[list[str], list[str]]:
    """The terms of a passage's headings, and those of its text."""
    query = "SELECT heading, context, body, ideographs FROM words WHERE rowid = ?"
    heading, context, body, ideographs = db.execute(query, (passage,)).fetchone()
    return f"{context} {heading}".split(), f"{body} {ideographs}".split()


def _straddles(terms: Sequence[Term], at: int) -> bool:
    """Whether this is an unknown pair of characters that only joins two known words."""
    if terms[at].passages or not 0 < at < len(terms) - 1:
        return False
    return all(terms[n].passages and terms[n].word == terms[at].word for n in (at - 1, at + 1))


def _any_of(forms: frozenset[str]) -> str:
    # A term holds no quotation mark, so quoting it keeps FTS5's operators out of reach.
    return " OR ".join(f'"{form}"' for form in sorted(forms))
