"""Match a query against what notes are called and tagged, as opposed to what they say."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from organism.organs.memory.lexical import Term
from organism.organs.memory.query import GENERIC
from organism.text import analysis

if TYPE_CHECKING:
    from organism.organs.memory.reading import FileNote

_NUMBERING = re.compile(r"\A(?:[a-z]{1,8}[-_]?(?=\d+[-_]))?\d[\d._-]*[-_ ]+")
_ASIDE = re.compile(r"\(([^()]*)\)")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_SUBTITLE = re.compile(r" [-–—] |: ")


class Label(NamedTuple):
    """A name or a tag that has some of a query's terms."""

    is_tag: bool
    held: frozenset[int]
    """Which of the query's terms it has."""
    share: float
    """How much of the label those are. "Mitre joint" has half for "scarf joint"."""


def store(db: sqlite3.Connection, at: int, note: "FileNote") -> None:
    db.execute("DELETE FROM labels WHERE note = ?", (at,))
    kinds: dict[frozenset[str], str] = {}
    for kind, labels in (
        ("name", [note.name, *note.aliases]),
        ("title", [note.title]),
        ("tag", note.own_tags),
    ):
        for reading in {reading for label in labels for reading in _readings(label)}:
            for terms in _with_and_without_generic_words(reading, note.language):
                kinds.setdefault(terms, kind)
    db.executemany(
        "INSERT INTO labels VALUES (?, ?, ?, ?, ?)",
        [
            (term, at, number, len(terms), kind)
            for number, (terms, kind) in enumerate(kinds.items())
            for term in terms
        ],
    )


def matching(db: sqlite3.Connection, terms: Sequence[Term]) -> dict[int, list[Label]]:
    """By note. A title that many notes share is left out."""
    query = (
        "SELECT note, label, size, kind, term FROM labels JOIN notes ON id = note "
        "WHERE term IN (SELECT value FROM json_each(?)) AND (kind != 'title' OR title = own_title)"
    )
    found: dict[tuple[int, int, int, str], set[str]] = defaultdict(set)
    forms = json.dumps([form for term in terms for form in term.forms])
    for note, label, size, kind, term in db.execute(query, (forms,)):
        found[note, label, size, kind].add(term)
    labels = defaultdict(list)
    for (note, _, size, kind), own in found.items():
        held = frozenset(at for at, term in enumerate(terms) if term.forms & own)
        labels[note].append(Label(kind == "tag", held, len(own) / size))
    return labels


def fit(labels: Sequence[Label], terms: Sequence[Term]) -> float:
    """From 0 to 1: how nearly the query is one of the note's names."""
    names = (label for label in labels if not label.is_tag)
    return max((label.share * weight(label.held, terms) for label in names), default=0)


def weight(held: frozenset[int], terms: Sequence[Term]) -> float:
    """The share of the query that these of its terms are."""
    total = sum(term.weight for term in terms)
    return sum(terms[at].weight for at in sorted(held)) / total if terms else 1


def _readings(label: str) -> Iterator[str]:
    """`Networks/04 Interdomain routing (BGP)` also goes by `Interdomain routing` and by `BGP`."""
    if label.isdigit():
        return
    yield label
    label = _NUMBERING.sub("", label.replace("___", "/").rpartition("/")[2])
    yield _HUMP.sub(" ", _ASIDE.sub(" ", label))
    yield from (aside for aside in _ASIDE.findall(label) if re.fullmatch("[A-Za-z]{2,5}", aside))
    if len(parts := _SUBTITLE.split(label)) == 2 and re.search(r"\d$", parts[0]):
        yield parts[1]


def _with_and_without_generic_words(label: str, language: str) -> Iterator[frozenset[str]]:
    words = analysis.words(label)
    for kept in (words, [word for word in words if word not in GENERIC]):
        if terms := frozenset(analysis.terms(" ".join(kept), language)):
            yield terms
