"""Whether a passage is about a query, and not merely the nearest thing to it."""

from collections import Counter
from collections.abc import Sequence

from organism.organs.memory.lexical import Term

_IN_PASSING = 0.7
"""What a word is worth when the passage says it once, and not in a heading."""


def covers(terms: Sequence[Term], text: Sequence[str], cosine: float | None) -> bool:
    """Whether the passage holds enough of the query, each word weighed by its rarity.

    A word that is in no note weighs most, since it is usually the subject. One such word is
    forgiven, as a slip, when the passage dwells on all the others and they are at least two.
    """
    counts = Counter(text)
    mentions = [sum(counts[form] for form in term.forms) for term in terms]
    known = [count for term, count in zip(terms, mentions, strict=True) if term.passages]
    if len(known) >= max(2, len(terms) - 1) and min(known) >= 2:
        return True
    held = sum(
        term.weight * (1 if count > 1 else _IN_PASSING)
        for term, count in zip(terms, mentions, strict=True)
        if count
    )
    return held >= _share_needed(len(terms)) * sum(term.weight for term in terms)


def _share_needed(terms: int) -> float:
    """The longer the query, the more of its words any true answer will put differently."""
    return min(0.65, 0.15 + 1 / terms)
