"""Whether two notes say different things of one matter."""

import re

from .lines import Excerpt
from .question import ParsedQuestion

_DENIES = re.compile(r"\b(?:not|no|never|cannot)\b(?! only)|n['’]t\b", re.IGNORECASE)
_FIGURE = re.compile(
    r"\d+(?:[.,:]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b",
    re.IGNORECASE,
)
_SAME_MATTER = 0.7


def disagree(question: ParsedQuestion, one: Excerpt, other: Excerpt) -> bool:
    """They have much the same words, but one denies them or gives another figure."""
    if one.passage.source == other.passage.source:
        return False
    if any(each.focus.node and not each.focus.node.asserted for each in (one, other)):
        return False
    a, b = one.focus.text, other.focus.text
    first, second = ({*question.terms(_FIGURE.sub(" ", text))} for text in (a, b))
    if len(first & second) < max(2, _SAME_MATTER * max(len(first), len(second))):
        return False
    return bool(_DENIES.search(a)) != bool(_DENIES.search(b)) or other_figures(a, b)


def other_figures(one: str, other: str) -> bool:
    a, b = ({*_FIGURE.findall(text.lower())} for text in (one, other))
    return bool(a - b and b - a)
