"""Where each sentence stands in a file, so that one can be marked or replaced and no other."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from unicodedata import category

from organism.packs.writing.text.citations import MARK
from organism.packs.writing.text.parsed import Unit

Span = tuple[int, int]

# What is typed within a sentence, and not shown as its words.
_UNSHOWN = re.compile(
    rf"{MARK.pattern}|<!--.*?-->|%%.*?%%|&#?\w+;|</?[A-Za-z][\w-]*(?: [^<>]*)?/?>"
    r"|!\[[^\]]*\]\([^)]*\)|(?<=\])\((?:[^()]|\([^()]*\))*\)"
    r"|(?<=\])\[[^\]^]*\]|(?<=\[\[)[^\]|]*\|",
    re.DOTALL,
)
_CODE = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", re.DOTALL)
_OPENERS, _CLOSERS = "*_`~=[\\", "*_`~=]\0"


def places(text: str, units: Sequence[Unit]) -> list[Span | None]:
    """Each unit's offsets, with its emphasis and its marks. None for one that cannot be told."""
    masked = _masked(text)
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    found: list[Span | None] = []
    reached: dict[tuple[int, str], int] = {}
    for unit in units:
        run = (unit.block, unit.place)
        first = max(starts[unit.lines[0] - 1], reached.get(run, 0))
        last = starts[min(unit.lines[1], len(starts) - 1)] - 1
        if unit.place == "formula":  # It has no markup, and only its first line is known.
            span = _place(text, unit.text, first, min(first + 4 * len(unit.text) + 80, len(text)))
        else:
            span = _place(masked, unit.text, first, last)
        found.append(span)
        if span:
            reached[run] = span[1]
    return found


def rewritten(text: str, edits: Iterable[tuple[Span, str]]) -> str:
    """The text with each span replaced. They do not overlap."""
    for (start, end), new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _masked(text: str) -> str:
    shielded = _CODE.sub(lambda code: "x" * len(code[0]), text)
    letters = list(text)
    for found in _UNSHOWN.finditer(shielded):
        letters[found.start() : found.end()] = "\0" * len(found[0])
    return "".join(letters)


def _place(masked: str, said: str, first: int, last: int) -> Span | None:
    offsets = [at for at in range(first, last) if _is_letter(masked[at])]
    letters = [at for at, each in enumerate(said) if _is_letter(each)]
    wanted = "".join(said[at] for at in letters)
    if not wanted or (at := "".join(masked[at] for at in offsets).find(wanted)) < 0:
        return None
    start, end = offsets[at], offsets[at + len(wanted) - 1] + 1
    ahead = masked[first:start][::-1]
    start -= _reach(ahead, said[: letters[0]][::-1], _OPENERS)
    return start, end + _reach(masked[end:last], said[letters[-1] + 1 :], _CLOSERS)


def _reach(typed: str, shown: str, markup: str) -> int:
    """How much of `typed` holds the punctuation that is `shown`, and the markup around that."""
    at = 0
    for sign in shown.replace(" ", ""):
        ahead = re.match(rf"[\s\0>*_`~=\[\]\\]*?{re.escape(sign)}", typed[at:])
        at += ahead.end() if ahead else 0
    while at < len(typed) and (typed[at] in markup or typed[at : at + 2] == " \0"):
        at += 1
    return at


def _is_letter(character: str) -> bool:
    return character.isalnum() or category(character).startswith("M")
