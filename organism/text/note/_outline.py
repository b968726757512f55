"""A note's lines as an outline: find its code, and indent its bullets as they were meant.

CommonMark reads a bullet indented too far as code or as more of the line above, and one indented
too little as a sibling. Note-taking apps nest by what is further right, and so does this.
"""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from organism.text._maths import CLOSERS

_LINE = re.compile(r"((?: ?> ?)*+)([ \t]*+)((?:[-*+]|\d{1,9}[.)])(?:[ \t\xa0]++|$))?(.*)", re.S)
_FENCE = re.compile(r"(?:> ?|[-*+] )*+(`{3,}(?!.*`)|~{3,}(?!.*~~))\s*(.*)")
_RULE = re.compile(r"([-*_])(?:[ \t]*\1){2,}+\s*")


@dataclass(slots=True)
class OutlineLine:
    quote: str
    indent: str
    bullet: str
    body: str
    role: Literal["text", "opens", "code", "closes"] = "text"
    """`opens` and `closes` are a fence's own lines. A displayed formula counts as code."""

    def __str__(self) -> str:
        return f"{self.quote}{self.indent}{self.bullet}{self.body}"

    @property
    def column(self) -> int:
        return len(self.indent.expandtabs(4))

    @property
    def blank(self) -> bool:
        return not self.bullet and not self.body.strip()


def split(text: str) -> OutlineLine:
    found = _LINE.match(text)
    assert found
    if found[3] and _RULE.fullmatch(text, found.start(3)):
        return OutlineLine(found[1], found[2], "", text[found.start(3) :])
    # Text copied from a web page may have a no-break space after its bullet.
    return OutlineLine(found[1], found[2], (found[3] or "").replace("\xa0", " "), found[4])


def fence_of(line: OutlineLine) -> tuple[str, str] | None:
    """The marks and the language, if the line could open a fence."""
    found = _FENCE.match(line.body) if "``" in line.body or "~~~" in line.body else None
    return (found[1], found[2].strip()) if found else None


def find_code(lines: list[OutlineLine]) -> None:
    """Set each line's role."""
    at, in_list = 0, False
    while at < len(lines):
        line, after_gap = lines[at], not at or lines[at - 1].blank or lines[at - 1].role == "code"
        end = at
        if line.bullet and not (at and lines[at - 1].role == "code" and not in_list):
            in_list = True
        elif line.column >= 4 and after_gap and not in_list and not line.blank:
            line.role = "code"
        elif after_gap and not line.blank and line.column < 2:
            in_list = False
        if line.role == "text" and (fence := fence_of(line)):
            end, closed = _fence_end(lines, at, fence[0])
            for inner in lines[at + 1 : end + 1]:
                inner.role = "code"
            line.role, lines[end].role = "opens", "closes" if closed else lines[end].role
        elif line.role == "text" and (closer := CLOSERS.get(line.body.strip())):
            ends = (n for n in range(at + 1, min(len(lines), at + 200)) if closer in lines[n].body)
            end = next(ends, at)
            for inner in lines[at + 1 : end + 1]:
                inner.role = "code"
        at = end + 1


def _fence_end(lines: list[OutlineLine], start: int, marks: str) -> tuple[int, bool]:
    opening = lines[start]
    inside = opening.column + len(opening.bullet)
    for at in range(start + 1, len(lines)):
        line = lines[at]
        # A fence that is left open ends with its quote or its list item.
        if (opening.quote and not line.quote) or (line.bullet and line.column + 2 <= inside):
            return at - 1, False
        body = line.body.lstrip("> ").rstrip()
        closes = body.startswith(marks) and not body.strip(marks[0]) and not line.bullet
        if closes and line.column < inside + 4:
            return at, True
    return len(lines) - 1, False


def drop_empty_bullets(lines: list[OutlineLine]) -> None:
    """An empty `-` under a line would underline it as a heading. Its own text may come later."""
    waiting: OutlineLine | None = None
    for line in lines:
        if line.role in ("code", "closes") or line.blank:
            continue
        if waiting and not line.bullet and line.column > waiting.column:
            line.indent, line.bullet = waiting.indent, waiting.bullet.strip() + " "
        waiting = None
        if line.bullet and not line.body.strip():
            waiting = OutlineLine("", line.indent, line.bullet, "")
            line.indent = line.bullet = line.body = ""


class _Item(NamedTuple):
    was: int
    now: int
    content: int


def reindent(lines: list[OutlineLine]) -> None:
    """Move only the lines that CommonMark would misplace."""
    items: list[_Item] = []
    quote, shift, after_gap = 0, 0, True
    for line in lines:
        if line.blank:
            after_gap = True
            continue
        column = line.column
        if line.role in ("text", "opens"):
            if line.quote.count(">") != quote:
                items, quote = [], line.quote.count(">")
            sibling = None
            starts_block = line.bullet or after_gap or line.role == "opens" or line.body[0] == "#"
            while items and starts_block and column < items[-1].was + 2:
                sibling = items.pop()
            shift = _place(line, items, sibling) - column if starts_block else _shift(items)
            if line.bullet:
                width = len((" " * (column + shift) + line.bullet).expandtabs(4))
                items.append(_Item(column, column + shift, width))
        elif not items:
            shift = min(shift, 0) if line.role == "closes" or not after_gap else 0
        if shift and (line.indent or line.role != "text" or line.bullet):
            line.indent = " " * max(column + shift, 0)
        after_gap = False


def _shift(items: list[_Item]) -> int:
    return items[-1].now - items[-1].was if items else 0


def _place(line: OutlineLine, items: list[_Item], sibling: _Item | None) -> int:
    margin, column = items[-1].content if items else 0, line.column + _shift(items)
    if column < margin or (column >= margin + 4 and (line.bullet or line.role == "opens")):
        column = margin
    return sibling.now if line.bullet and sibling and column >= sibling.content else column
