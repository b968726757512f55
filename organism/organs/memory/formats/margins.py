"""Tell a printed page's running heads and page numbers from its text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:[Pp]age )?(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))(?: ?(?:of|/) ?\d+)?[-–— ]*"
)
_AT_AN_END = re.compile(r"^\d{1,4}(?= )|(?<= )\d{1,4}$")


class PrintedLine(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    y: float
    """The baseline, in points up from the foot of the page."""
    size: float
    fixed: bool
    """It is set in a font for code."""
    table: bool = False
    """It stands for a whole table, and its text is Markdown."""


def body_size(lines: Sequence[PrintedLine]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10)


def without_margins(pages: Sequence[Sequence[PrintedLine]]) -> list[PrintedLine]:
    """Leave out what stands apart at a page's edge and recurs, or counts the pages."""
    lines = [line for page in pages for line in page]
    largest = 1.25 * body_size(lines)
    edges = {line for page in pages for line in _edges(page) if line.size <= largest}
    seen = Counter(sign for line in edges for sign in _signs(line))
    enough = 2 if len(pages) < 5 else 3
    margins = {
        line
        for line in edges
        if _PAGE_NUMBER.fullmatch(line.text) or any(seen[sign] >= enough for sign in _signs(line))
    }
    return [line for line in lines if line not in margins]


def _edges(page: Sequence[PrintedLine]) -> Iterator[PrintedLine]:
    """The top and bottom row or two, if a gap parts them from the rest."""
    heights = sorted({round(line.y) for line in page})
    for rows in (heights, heights[::-1]):
        for count in (1, 2):
            outer = [line for line in page if round(line.y) in rows[:count]]
            if len(rows) > count and abs(rows[count] - rows[count - 1]) > 1.7 * outer[0].size:
                yield from outer
                break
        else:
            yield from (n for n in page if round(n.y) == rows[0] and _PAGE_NUMBER.fullmatch(n.text))


def _signs(line: PrintedLine) -> Iterator[tuple[int, str | int]]:
    """What the line would share with the same running head on another page."""
    height = round(line.y / 3)
    # Sentences and tables that differ only in a figure are text.
    exact = line.table or line.text.endswith(".")
    yield height, line.text if exact else re.sub(r"\d+", "0", line.text)
    for number in _AT_AN_END.findall(line.text):
        yield height, int(number) - line.page
