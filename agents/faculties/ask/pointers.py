"""Sentences that say where something is told, and tell nothing of it themselves."""

import re

from .lines import AnswerLine, Excerpt

_PART = r"\b(?:chapter|section|appendix|page|note|guide|docs|documentation|lecture|manual)s?\b"
_POINTS = re.compile(
    r"(?i)[^,;:]*\b(?:is|are) (?:\w+ )?"
    r"(?:described|explained|covered|discussed|documented|detailed)"
    r" (?:\w+ ){0,3}?(?P<place>(?:in|under|at|on) [^,;:]+|(?:above|below|elsewhere|later)\W*)"
    r"|\W*(?:(?:for|to) [^,;]+,? )?(?:please )?(?:see|refer to|read more|check out)\b[^;]+"
)
_ASIDE = re.compile(r"(?i)\((?:see|cf\.?) [^()\n]*\)|; see [^;\n]*?(?=\.(?:\s|$)|\n|$)")
_ASKS_FOR_A_PLACE = re.compile(rf"(?i)\bwhere\b|\b(?:which|what) {_PART}")


def is_no_answer(question: str, excerpt: Excerpt) -> bool:
    """A cross-reference has the question's words, in the name of the note that it points to."""
    pointing = _points(excerpt.focus) or all(map(_points, excerpt.lines))
    return pointing and not _ASKS_FOR_A_PLACE.search(question)


def unpointed(text: str) -> str:
    """Less any "(see …)", whose words are another note's."""
    return _ASIDE.sub("", text)


def _points(line: AnswerLine) -> bool:
    node = line.node
    if (
        not node
        or node.children
        or line.text.endswith(":")
        or node.kind in ("code", "maths", "row")
    ):
        return False
    if not (found := _POINTS.fullmatch(line.text)):
        return False
    # "The hive is covered in felt" names no place to read.
    linked = node.links or node.sentences[line.index].links
    return bool(
        linked or re.search(rf"(?i){_PART}", line.text) or " " not in (found["place"] or " ")
    )
