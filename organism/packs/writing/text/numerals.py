"""English numbers that are written in words."""

from collections.abc import Iterable

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""

SMALL = {word: n for n, word in enumerate(_SMALL.split())}
TENS = {
    word: 10 * n
    for n, word in enumerate(
        ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), 2
    )
}
WORDS = SMALL | TENS
SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
"""As powers of ten."""


def value_of(words: Iterable[str]) -> int:
    """250 for the words of "two hundred and fifty". Any other word counts for nothing."""
    total = current = 0
    for word in words:
        if word == "hundred":
            current = (current or 1) * 100
        elif word in SCALES:
            total, current = total + (current or 1) * 10 ** SCALES[word], 0
        else:
            current += WORDS.get(word, 0)
    return total + current
