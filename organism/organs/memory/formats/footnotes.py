"""Tell a raised figure that refers to a footnote from one that is an exponent, and drop it."""

import re
from collections import defaultdict
from enum import IntEnum

from organism.organs.memory.formats.markup import RAISED, joined

_REFERENCE = re.compile(
    RAISED.pattern(
        r"\\?\[[^\]\n\ufdd1]{1,40}\]|\d{1,3}(?:(?: ?[,–-] ?| )\d{1,3})*,?|(?:\\?[*†‡§])+"
    )
)
# A raised figure before an element's symbol is a mass number, and before a stroke a numerator.
_NO_REFERENCE = re.compile(r"(?!A |I |In |At |As |No |He )[A-Z][a-z]?\b| ?[/⁄] ?\ufdd2")
_FUNCTIONS = ("sinh", "cosh", "tanh", "cosec")


class _Likelihood(IntEnum):
    """How likely a raised figure is to be a reference, going by what it follows."""

    POWER_OF_TEN = 0
    SYMBOL = 1
    NUMBER = 2
    SQUARED_WORD = 3
    CERTAIN = 4


def reference(label: str) -> str:
    """A raised figure that the format itself says is a reference."""
    return RAISED.around(f"[{label.strip('[]() ') or '*'}]")


def without_references(text: str) -> str:
    """No line moves. A footnote's own text stays, without its number."""
    if RAISED.open not in text:
        return text
    text = joined(text)
    dropped: set[int] = set()
    waiting: dict[str, list[tuple[_Likelihood, int]]] = defaultdict(list)
    squared, cited = [], False
    for found in _REFERENCE.finditer(text):
        at, label = found.start(), found[1].strip("\\[],")
        before = text[max(at - 40, 0) : at].rpartition("\n")[2]
        if _NO_REFERENCE.match(text, found.end()) and not before[-1:].strip():
            continue
        if not before.strip(" >-"):
            # The footnote itself. Of the figures that could refer to it, the likeliest does.
            dropped |= {at, max(waiting.pop(label, []), default=(0, at))[1]}
        elif not re.match(" ?[/⁄] ?\ufdd2", text[found.end() : found.end() + 4]):
            likelihood = _likelihood(before, found[1])
            waiting[label].append((likelihood, at))
            if likelihood == _Likelihood.CERTAIN:
                dropped.add(at)
                cited |= found[1].isdigit()
            elif likelihood == _Likelihood.SQUARED_WORD:
                squared.append(at)
    # Where other words carry references, so does `shown²`. Elsewhere it may be `metres²`.
    dropped.update(squared if cited else ())
    return _REFERENCE.sub(lambda found: "" if found.start() in dropped else found[0], text)


def _likelihood(before: str, raised: str) -> _Likelihood:
    before = before.rstrip("*_ ")
    if re.search(r"(?<![\d.,])10$", before) and raised[0].isdigit():
        return _Likelihood.POWER_OF_TEN
    if not raised[0].isdigit():
        starred = raised.endswith(("*", "†")) and re.search(r"\b[^\W\d]$", before)
        return _Likelihood.SYMBOL if starred else _Likelihood.CERTAIN
    if re.search(r"""[.,;:!?"”’»%。，]$|[£€$][\d.,]+$|\b(?:1[5-9]|20)\d\d$""", before):
        return _Likelihood.CERTAIN
    if (word := re.search(r"([^\W\d_]{4,})\)?$", before)) and word[1] not in _FUNCTIONS:
        return _Likelihood.SQUARED_WORD if raised in ("2", "3") else _Likelihood.CERTAIN
    return _Likelihood.NUMBER if before[-1:].isdigit() else _Likelihood.SYMBOL
