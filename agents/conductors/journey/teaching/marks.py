"""Code, maths and emphasis in one line of Markdown. No rule looks inside code or maths."""

import re

from organism.text._maths import FORMULA
from organism.text.analysis import is_spaced, words
from organism.text.inline import escape_inside, protect_start

GAP = "_____"
CODE = re.compile(r"(?<!\\)(`+)(.+?)\1")
_LITERAL = re.compile(rf"{CODE.pattern}|(?<!\\)(?:{FORMULA.pattern})", re.DOTALL)
_EMPHASIS = re.compile(r"(?<!\\)(\*{1,3})([^*]+)\1")


def masked(markdown: str) -> str:
    """Of the same length, with backticks in place of code and maths."""
    return _LITERAL.sub(lambda literal: "`" * len(literal[0]), markdown)


def is_literal(markdown: str) -> bool:
    """Whether it is one piece of code or one formula."""
    found = _LITERAL.match(markdown)
    return bool(found and found.end() == len(markdown))


def has_maths(markdown: str) -> bool:
    return any(not found[1] for found in _LITERAL.finditer(markdown))


def unstressed(markdown: str) -> tuple[str, list[tuple[int, int, bool]]]:
    """A sentence without its emphasis marks; where each emphasis was, and whether it was bold."""
    text, stressed, done = "", [], 0
    for found in _EMPHASIS.finditer(masked(markdown)):
        text += markdown[done : found.start()]
        stressed.append((len(text), len(text) + len(found[2]), len(found[1]) > 1))
        text += markdown[found.start(2) : found.end(2)]
        done = found.end()
    return text + markdown[done:], stressed


def written(text: str) -> str:
    """Plain text as one line of Markdown, with its formulas as they are."""
    text, said, done = " ".join(text.split()), "", 0
    for formula in FORMULA.finditer(text):
        said, done = said + escape_inside(text[done : formula.start()]) + formula[0], formula.end()
    return protect_start(said + escape_inside(text[done:]))


def length(markdown: str) -> int:
    """In words. Code or a formula is one, as are two characters of a script without spaces."""
    found = words(_LITERAL.sub(" x ", markdown))
    return sum(1 if is_spaced(word) else len(word) // 2 for word in found)
