"""Whether a passage is about a query, and not merely the nearest thing to it.

The constants were fitted with benchmarks/refusal.py; run it after changing one.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from organism.organs.memory.lexical import Indexed, Term
from organism.organs.memory.query import OF_TITLES
from organism.text import analysis

_IN_PASSING = 0.7
"""What a word is worth when a passage says it once, and not in a heading."""
_BRIEF = 25
"""A passage with no more terms than this says nothing in passing."""
_UNSEEN = 50
"""Imagined passages on other subjects: in a few notes, a word can be everywhere and still tell."""
_COSINE, _WORDS_WORTH = 0.375, 0.5
_STRAY = 0.15
"""The surplus when a stray word is forgiven. Not zero, since it also lowers the cosine."""
_SHORTEST_SLIP = 6
_SURPLUS, _MATCH, _AMOUNT, _UNKNOWN, _BAR = 4.67, 4.85, 2.65, 2.04, 0.9
"""By words alone: a logistic regression's weights, and the sum that they must reach."""


def lacking(terms: Sequence[Term], nearest: Iterable[Indexed]) -> list[str]:
    """The words that are in no note, if they are half of the query or more.

    By words alone, notes on Rust's operators are found for "Kubernetes operators".
    """
    words = dict.fromkeys(term.word for term in terms if term.word not in OF_TITLES)
    known = {term.word for term in terms if term.passages}
    unknown = [word for word in words if word not in known]
    if not unknown or 2 * len(unknown) < len(words):
        return []
    counts = Counter(term for passage in nearest for term in passage.terms)
    slips = {term.word for term in terms if _mentions(term, counts)}
    return [] if slips.issuperset(unknown) else unknown


def covers(
    terms: Sequence[Term], total: int, passage: Indexed, score: float, cosine: float | None
) -> bool:
    """`total` counts all passages, and `score` is this one's by words.

    `cosine` is on the scale of the default model, if known.
    """
    counts = Counter(passage.terms)
    mentions = [_mentions(term, counts) for term in terms]
    # Words are weighed by rarity. One in no note weighs most, since it is usually the subject.
    scale = total + _UNSEEN
    weights = [math.log(scale / (term.passages + 0.5)) / math.log(scale * 2) for term in terms]
    surplus = _surplus(terms, weights, mentions, passage)
    stray = _all_but_a_stray_word(terms, mentions, passage)
    if cosine is not None:
        # Closeness in meaning makes up for missing words, and distance tells of another sense.
        return cosine + _WORDS_WORTH * (max(surplus, _STRAY) if stray else surplus) >= _COSINE
    if stray or not score:
        return stray
    known = [bool(term.passages or n) for term, n in zip(terms, mentions, strict=True)]
    if sum(known) <= 2:
        # Too few for the score to tell: said once, a name scores low and an idiom high.
        return surplus >= 0
    unknown = sum(w for w, seen in zip(weights, known, strict=True) if not seen) / sum(weights)
    # The score against the query's weight: it tells of repeats, and of words that stand together.
    match = (1 - unknown) * score / sum(term.weight for term in terms if term.passages)
    # Chance can match the whole of a slight query, but seldom much of a weighty one.
    amount = math.log(match * sum(weights))
    return _SURPLUS * surplus + _MATCH * match + _AMOUNT * amount - _UNKNOWN * unknown >= _BAR


def _surplus(
    terms: Sequence[Term], weights: Sequence[float], mentions: Sequence[int], passage: Indexed
) -> float:
    """The share of the query that the passage holds, less the share that an answer would hold."""
    # A few characters of Chinese are one word, however many pairs they make.
    one_word = len({term.word for term in terms}) == 1 and len(terms) <= 3
    once = 1 if len(passage.terms) <= _BRIEF else _IN_PASSING
    held = sum(w * (1 if n > 1 else once) for w, n in zip(weights, mentions, strict=True) if n)
    # The more a query says, the more of it any true answer will put differently.
    needed = min(0.65 if one_word else 0.75, 0.1 + 0.77 / sum(weights))
    return held / sum(weights) - needed


def _mentions(term: Term, counts: Counter[str]) -> int:
    if term.passages:
        return sum(counts[form] for form in term.forms)
    return sum(n for word, n in counts.items() if is_slip_for(term, word))


def is_slip_for(term: Term, word: str) -> bool:
    return any(len(form) >= _SHORTEST_SLIP and _one_slip(form, word) for form in term.forms)


def _one_slip(typed: str, word: str) -> bool:
    """Whether a letter was added, dropped, changed or swapped. Another number is not a slip."""
    if abs(len(typed) - len(word)) > 1 or typed[0] != word[0] or not (typed + word).isalpha():
        return False
    same = next((at for at, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), None)
    if same is None:
        return True
    a, b = typed[same:], word[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


def _all_but_a_stray_word(terms: Sequence[Term], mentions: Sequence[int], passage: Indexed) -> bool:
    """Whether one word is in no note, and the passage is plainly about the others."""
    known = [(term, n) for term, n in zip(terms, mentions, strict=True) if term.passages]
    if not known or len(known) != len(terms) - 1 or min(n for _, n in known) < 2:
        return False
    if len(known) > 1:
        return True
    # One word says little: "spring cleaning" is not about "Spring tides". It must be the heading.
    term = known[0][0]
    return analysis.is_spaced(term.word) and set(passage.heading or [""]) <= term.forms
