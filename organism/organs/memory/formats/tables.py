"""A table with merged cells, as a Markdown table in which each row stands alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from organism.organs.memory.formats.document import Unread, check_length

MAX_CELLS = 1_000_000


class Cell(NamedTuple):
    markdown: str
    across: int = 1
    down: int = 1


def table(rows: Sequence[Sequence[Cell]], headers: int | None = None) -> str:
    """`headers` is how many rows head the columns, where the format says."""
    grid = _grid(rows)
    width = max(map(len, grid), default=0)
    if not width:
        return ""
    if len(rows) > 2 and len(rows[0]) == 1 and rows[0][0][1:] == (width, 1) and width > 1:
        # A first row that spans the table is its caption.
        caption, *rest = rows
        return f"{caption[0].markdown}\n\n{_written(rest, headers and max(headers - 1, 1))}"
    return _written(rows, headers)


def _written(rows: Sequence[Sequence[Cell]], headers: int | None) -> str:
    grid = _grid(rows)
    width = max(map(len, grid), default=0)
    grid = [row + [""] * (width - len(row)) for row in grid]
    if headers is None:
        grouped = any(cell.across > 1 for cell in rows[0])
        blank_corner = len(grid) > 2 and not grid[1][0]
        headers = max(1 + blank_corner, *(cell.down for cell in rows[0])) if grouped else 1
    headers = min(headers, max(len(grid) - 1, 1))
    # Under `2024`, a column headed `Price` is `2024 Price`.
    head = [" ".join(dict.fromkeys(row[n] for row in grid[:headers])).strip() for n in range(width)]
    lines = [head, ["---"] * width, *(row for row in grid[headers:] if any(row))]
    return "\n".join(f"| {' | '.join(row)} |" for row in lines)


def _grid(rows: Sequence[Sequence[Cell]]) -> list[list[str]]:
    grid: list[dict[int, str]] = [{} for _ in rows]
    size = 0
    for number, row in enumerate(rows):
        column = 0
        for markdown, across, down in row:
            text = re.sub(r"\\.|\|", _escape_bar, " ".join(markdown.split()))
            while column in grid[number]:
                column += 1
            if (column + across) * len(rows) > MAX_CELLS:
                raise Unread(f"It has a table of over {MAX_CELLS:,} cells. Split it.")
            for covered in grid[number : number + down]:
                size += across * (len(text) + 1)
                check_length(size)
                covered.update(dict.fromkeys(range(column, column + across), text))
            column += across
    return [[row.get(n, "") for n in range(max(row, default=-1) + 1)] for row in grid]


def _escape_bar(found: re.Match[str]) -> str:
    return "\\|" if found[0] == "|" else found[0]
