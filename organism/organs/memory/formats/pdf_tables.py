"""Find a page's tables: by their ruled cells, or else by the gaps that line up between columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from organism.organs.memory.formats import markup, pdf_lines, tables
from organism.organs.memory.formats.margins import PrintedLine
from organism.organs.memory.formats.pdf_lines import Row
from organism.organs.memory.formats.pdf_page import PrintedPage, PrintedWord

_NEAR = 4
_LIST_MARKER = re.compile(r"\W|\(?\w{1,2}[.)]|\[\w+\]|\d+(?:\.\d+)+")

_Grid = list[list[Row]]
"""The words of each cell. A merged cell's are in every place that it covers."""


class _Box(NamedTuple):
    left: float
    right: float
    top: float
    bottom: float


def lines(page: PrintedPage, number: int) -> list[PrintedLine]:
    """The page's lines, where each table is one line that holds its Markdown."""
    found: list[PrintedLine] = []
    loose: list[PrintedWord] = []
    placed = [(_box(word, page), word) for word in page.words]
    for boxed, run in groupby(placed, key=lambda pair: bool(pair[0])):
        pairs = list(run)
        if boxed and (grid := _ruled([(box, word) for box, word in pairs if box])):
            found += [*_unruled(page._replace(words=loose), number), _line(grid, number, False)]
            loose = []
        else:
            loose += [word for _, word in pairs]
    found += _unruled(page._replace(words=loose), number)
    return pdf_lines.with_footnotes([line for line in found if line.text], page.across)


def _box(word: PrintedWord, page: PrintedPage) -> _Box | None:
    x, y = (word.left + word.right) / 2, word.y + 0.6 * word.font.size
    if len(sides := [rule.at for rule in page.down if rule.spans(y)]) < 2 or not word.upright:
        return None
    left = max((at for at in sides if at < x), default=None)
    right = min((at for at in sides if at > x), default=None)
    if left is None or right is None:
        return None
    # An underline does not reach from side to side.
    ends = [r.at for r in page.across if r.start < left + _NEAR and r.end > right - _NEAR]
    top = min((at for at in ends if at > y), default=None)
    bottom = max((at for at in ends if at < word.y), default=None)
    return None if top is None or bottom is None else _Box(left, right, top, bottom)


def _ruled(words: Sequence[tuple[_Box, PrintedWord]]) -> _Grid | None:
    cells: dict[_Box, Row] = {}
    for box, word in words:
        cells.setdefault(box, []).append(word)
    columns = _distinct([box.left for box in cells])
    tops = _distinct([box.top for box in cells])[::-1]
    if min(len(columns), len(tops)) < 2 or len(columns) * len(tops) > 4 * len(cells):
        return None
    grid: _Grid = [[[] for _ in columns] for _ in tops]
    for box, cell in cells.items():
        for row, top in zip(grid, tops, strict=True):
            for at, left in enumerate(columns if box.bottom < top - _NEAR < box.top else ()):
                if box.left < left + _NEAR < box.right:
                    row[at] = row[at] + cell if row[at] else cell
    kept = {id(word) for row in grid for cell in row for word in cell}
    return grid if len(kept) == len(words) else None


def _distinct(places: list[float]) -> list[float]:
    places = sorted(places)
    return places[:1] + [after for before, after in pairwise(places) if after - before > _NEAR]


def _unruled(page: PrintedPage, number: int) -> Iterator[PrintedLine]:
    split = [(row, _cells(row)) for row in pdf_lines.rows(page)]
    for gapped, run in groupby(split, key=lambda pair: len(pair[1]) > 1):
        rows, cells = zip(*run, strict=True)
        if gapped and len(rows) > 2 and (grid := _aligned(cells)):
            rules = [rule.at for rule in page.across if rule.spans(rows[0][-1].left)]
            under = [any(b[0].y < at < a[0].y for at in rules) for a, b in pairwise(rows[:3])]
            yield _line(grid, number, under == [True, False])
        else:
            yield from (pdf_lines.line(row, number) for row in rows)


def _cells(row: Row) -> list[Row]:
    if all(word.font.fixed for word in row) or not row[0].upright:
        return [row]
    cells = [[row[0]]]
    for before, word in pairwise(row):
        if word.left - before.right > 0.95 * word.font.size:
            cells.append([])
        cells[-1].append(word)
    listed = len(cells) == 2 and _LIST_MARKER.fullmatch(pdf_lines.text(cells[0]))
    commented = row[0].font.fixed and cells[-1][0].text.startswith(("#", "//", "/*"))
    return [row] if listed or commented else cells


def _aligned(rows: Sequence[list[Row]]) -> _Grid | None:
    """The grid, if no row has two cells in one column and none is left half empty."""
    starts: list[float] = []
    reach = float("-inf")
    for left, right in sorted((cell[0].left, cell[-1].right) for row in rows for cell in row):
        starts += [left] * (left > reach)
        reach = max(reach, right)
    grid: _Grid = []
    for row in rows:
        placed = {sum(start <= cell[0].left for start in starts) - 1: cell for cell in row}
        if len(placed) < len(row) or 2 * len(row) < len(starts):
            return None
        grid.append([placed.get(at, []) for at in range(len(starts))])
    return grid


def _line(grid: _Grid, number: int, ruled_off: bool) -> PrintedLine:
    texts = [[_text(cell) for cell in row] for row in grid]
    # Two rows head the columns where a cell of the first stands over several of the second.
    grouped = any(a and a is b for a, b in pairwise(grid[0])) and len(grid) > 2
    headers = 1 + grouped if ruled_off or _is_headed(grid, texts) else 0
    written = tables.table([[tables.Cell(text) for text in row] for row in texts], headers)
    first = pdf_lines.line(next(cell for row in grid for cell in row if cell)[:1], number)
    return first._replace(text=written, fixed=False, table=True)


def _is_headed(grid: _Grid, texts: list[list[str]]) -> bool:
    """A PDF does not say, and a table that runs on from another page has no header."""
    bold = [all(word.font.bold for cell in row for word in cell) for row in grid]
    figures = [[bool(re.search(r"\d", text)) for text in row] for row in texts]
    counted = any(all(column[1:]) for column in zip(*figures, strict=True))
    corner = not texts[0][0] and all(texts[0][1:]) and all(row[0] for row in texts[1:2])
    return corner or (bold[0] and not all(bold)) or (counted and not any(figures[0]))


def _text(cell: Row) -> str:
    rows = pdf_lines.rows(PrintedPage(cell, [], []))
    return markup.escape_inside(" ".join(map(pdf_lines.text, rows)))
