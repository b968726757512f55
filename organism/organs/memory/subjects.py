"""Decide which notes a subject is about, before any passage is chosen."""

import heapq
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from organism.organs.memory import coverage, labels, linking, whole
from organism.organs.memory.evidence import Aboutness, NoteEvidence, SubjectTerms
from organism.organs.memory.lexical import Term, WordIndex
from organism.organs.memory.protocol import About
from organism.organs.memory.query import GENERIC, parse
from organism.organs.memory.visibility import CHANGED, Present
from organism.text import analysis

_HITS, _CANDIDATES, _MOST_NOTES, _NEAREST = 200, 12, 12, 3
_CLOSE = 0.8
_STUB = 4
"""Terms. A note of no more has been named and not yet written."""
_JOINED = re.compile(r",|&| (?:and|or|vs\.?|versus) ", re.IGNORECASE)
_SETTING = re.compile(r"(.+?) (?:in|with) ", re.IGNORECASE)
# A note called "TCP" has no need to say that it is on a protocol.
_KIND = re.compile(
    r" (?:algorithm|protocol|theorem|principle|method|technique|framework)\s*$", re.IGNORECASE
)


class _Candidate(NamedTuple):
    row: sqlite3.Row
    evidence: NoteEvidence
    score: float


class _Choice(NamedTuple):
    note: _Candidate
    verdict: Aboutness


@dataclass(frozen=True)
class Chooser:
    db: sqlite3.Connection
    present: Present
    index: WordIndex
    languages: Sequence[str]
    scope: Collection[int] | None
    """The passages that may be used. None is all."""

    def about(self, text: str) -> About:
        candidates = self._candidates(text)
        chosen = _choose(candidates)
        if not any(choice.verdict.labelled for choice in chosen):
            chosen = self._each_of_several(text) or chosen
        if chosen and chosen[0].note.evidence.is_namesake and (head := _SETTING.match(text)):
            chosen += self._in_its_setting(head[1], candidates)
        if not chosen and (name := _KIND.sub("", text)) != text:
            chosen = self._namesakes(name)
        chosen.sort(key=lambda choice: choice.note.row["outdated"])
        # A note that has changed is left out, and no lesser one takes its place.
        current = [choice for choice in chosen if not choice.note.evidence.passages[0].stale]
        notes = [
            whole.note(self.db, self.present, choice.note.row, choice.verdict.part)
            for choice in current
        ]
        nearest = [] if notes else [each.row["source"] for each in candidates[:_NEAREST]]
        return About(notes=notes, nearest=nearest, notice=CHANGED if current != chosen else None)

    def _each_of_several(self, text: str) -> list[_Choice]:
        """For "scarf joints and mitre joints", if each has a note of its own."""
        parts = [part for part in _JOINED.split(text) if part.strip()]
        chosen: dict[int, _Choice] = {}
        for part in parts if 1 < len(parts) <= 4 else []:
            if not (own := self._namesakes(part)):
                return []
            chosen |= {choice.note.row["id"]: choice for choice in own}
        return [*chosen.values()]

    def _in_its_setting(self, name: str, candidates: Sequence[_Candidate]) -> list[_Choice]:
        """For "sorting in Python", the note called "Sorting", if it speaks of Python."""
        called = {choice.note.row["id"] for choice in self._namesakes(name)}
        own = (c for c in candidates if c.row["id"] in called and not c.evidence.is_namesake)
        return [_Choice(each, verdict) for each in own if (verdict := each.evidence.verdict())]

    def _namesakes(self, text: str) -> list[_Choice]:
        return [c for c in _choose(self._candidates(text)) if c.note.evidence.is_namesake]

    def _subject(self, text: str) -> SubjectTerms:
        words = parse(text, self.languages).words
        particular = [word for word in words if word.typed not in GENERIC] or words
        terms = self.index.terms(self.db, particular)
        number = {term.word: at for at, term in enumerate(terms)}
        terms = [self._respelt(term, terms) for term in terms]
        phrases = [analysis.words(phrase) for phrase in text.split(",")]
        pairs = (pair for phrase in phrases for pair in pairwise(phrase))
        joined = {frozenset([number[a], number[b]]) for a, b in pairs if {a, b} <= number.keys()}
        return SubjectTerms(terms, len(terms) <= 2 or (len(terms) == 3 and len(joined) > 1), joined)

    def _respelt(self, term: Term, subject: Sequence[Term]) -> Term:
        """A word in no note, as one that is a slip away: a name, or near the subject's others."""
        if term.passages:
            return term
        query = "SELECT DISTINCT term FROM labels WHERE term >= ?1 AND term < ?1 || x'f7'"
        named = [name for (name,) in self.db.execute(query, (min(term.forms)[:1],))]
        for passage, _ in self.index.rank(self.db, subject, _NEAREST, self.scope):
            (body,) = self.db.execute(
                "SELECT body FROM words WHERE rowid = ?", [passage]
            ).fetchone()
            named += body.split()
        meant = {name for name in named if coverage.is_slip_for(term, name)}
        word = min(meant, default=term.word)
        return term._replace(word=word, forms=term.forms | meant, passages=len(meant))

    def _candidates(self, text: str) -> list[_Candidate]:
        """The notes that have the most of the subject in their names or their words, best first."""
        subject = self._subject(text)
        terms = subject.terms
        called = labels.matching(self.db, terms)
        # Also by path, or by a name such as "IT" that has no word to search by.
        for row in linking.matching(self.db, self.present, text):
            called[row["id"]].append(labels.Label(False, subject.whole, 1))
        hits = dict(self.index.rank(self.db, terms, _HITS, self.scope))
        best: dict[int, float] = {}
        query = "SELECT note, id FROM passages WHERE id IN (SELECT value FROM json_each(?))"
        for note, passage in self.db.execute(query, [json.dumps([*hits])]):
            best[note] = max(best.get(note, 0), hits[passage] / max(hits.values()))

        def claim(note: int) -> float:
            tagged = any(n.held == subject.whole and n.share == 1 for n in called[note])
            return labels.fit(called[note], terms) + 0.4 * tagged + 0.1 * best.get(note, 0)

        named = heapq.nlargest(_CANDIDATES, filter(self._in_scope, called), key=claim)
        wanted = dict.fromkeys([*named, *heapq.nlargest(_CANDIDATES, best, key=best.__getitem__)])
        found = (self._candidate(n, subject, called[n], best.get(n, 0)) for n in wanted)
        return sorted(filter(None, found), key=lambda candidate: -candidate.score)

    def _in_scope(self, note: int) -> bool:
        query = "SELECT id FROM passages WHERE note = ? LIMIT 1"
        return self.scope is None or any(
            at in self.scope for (at,) in self.db.execute(query, [note])
        )

    def _candidate(
        self, note: int, subject: SubjectTerms, called: Sequence[labels.Label], best: float
    ) -> _Candidate | None:
        row = self.db.execute("SELECT * FROM notes WHERE id = ?", (note,)).fetchone()
        if not (row["passages"] and self.present.is_open(row)):
            return None
        bodies = self.db.execute(
            "SELECT id, body || ' ' || ideographs FROM passages JOIN words ON words.rowid = id "
            "WHERE note = ? ORDER BY first_line, id",
            (note,),
        ).fetchall()
        counts = [Counter(terms.split()) for _, terms in bodies]
        passages = self.present.passages([at for at, _ in bodies])
        evidence = NoteEvidence(subject, passages, row["language"], called, counts)
        name = evidence.name
        named = subject.weight(name.held) * (1 + name.share) / 2
        return _Candidate(row, evidence, named + _said(subject, counts) + best / 2)


def _said(subject: SubjectTerms, counts: Sequence[Counter[str]]) -> float:
    """From 0 to 1: how often the note says the subject's words, for its length."""
    damping = 1.5 + sum(map(Counter.total, counts)) / 250
    times = [sum(each[form] for each in counts for form in term.forms) for term in subject.terms]
    return sum(subject.weight(frozenset([at])) * n / (n + damping) for at, n in enumerate(times))


def _choose(candidates: Sequence[_Candidate]) -> list[_Choice]:
    """The best note, and any others that the writer has put under the subject too."""
    namesakes = [each for each in candidates if each.evidence.is_namesake]
    own = [_Choice(each, Aboutness(None, True)) for each in namesakes if each.evidence.words]
    if any(c.note.evidence.words > _STUB and not c.note.row["outdated"] for c in own):
        return own
    verdicts = ((each, each.evidence.verdict()) for each in candidates if each not in namesakes)
    others = [_Choice(each, verdict) for each, verdict in verdicts if verdict]
    others = [c for c in others if c.verdict.labelled or not _is_neighbour(c.note, candidates)]
    # Between two that are close, the writer's own heading or tag decides.
    others.sort(key=lambda c: -c.note.score * (1 if c.verdict.labelled else _CLOSE))
    likeliest = next((each for each in candidates if not _is_neighbour(each, candidates)), None)
    current = [choice for choice in others if not choice.note.row["outdated"]]
    if not namesakes and current and _is_nearly_namesake(current[0].note.evidence):
        return [choice for choice in others if _is_nearly_namesake(choice.note.evidence)]
    labelled = [choice for choice in others if choice.verdict.labelled]
    if namesakes or (others and others[0].verdict.labelled):
        chosen = [*own, *labelled][:_MOST_NOTES]
    elif others and likeliest and others[0].note.score >= _CLOSE * likeliest.score:
        chosen = others[:1]
    else:
        # The likeliest note does not dwell on the subject, so a far less likely one does by chance.
        chosen = labelled[:1]
    if chosen and all(choice.note.row["outdated"] for choice in chosen):
        chosen += current[:1]
    return chosen


def _is_neighbour(note: _Candidate, candidates: Sequence[_Candidate]) -> bool:
    """As "Mitre joint" is, if the subject names "Scarf joint" in full, whatever else it says."""
    own, names = note.evidence.name, (each.evidence.name for each in candidates)
    return 0 < own.share < 1 and any(name.share == 1 and own.held < name.held for name in names)


def _is_nearly_namesake(note: NoteEvidence) -> bool:
    """As "Spaced repetition systems" is of "spaced repetition"."""
    return note.name.held == note.subject.whole and note.name.share > 0.5
