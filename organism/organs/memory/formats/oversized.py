"""Split a block that is too long for one passage into parts that each read alone."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from organism.organs.memory.formats.document import fenced
from organism.text.boundaries import ends
from organism.text.inline import protect_start, render
from organism.text.markdown import Block, blocks_shown

TARGET = 1500
"""Characters of rendered text. A passage ends at the first good break that keeps it under this."""
LONGEST = 6000
"""Past this, a poor break will do: inside a nested list, or inside a block."""

Piece = tuple[int, int, str, str]
"""First line, last line, Markdown and plain text."""


def pieces(block: Block, lines: Sequence[str]) -> Iterator[Piece]:
    first, last = block.lines
    if block.kind == "code":
        fence = lines[first - 1].strip() != block.text.partition("\n")[0].strip()
        for start, end, code in _parts(block.text, first + fence, []):
            yield start, end, fenced(code, block.label), code
    elif block.kind == "table" and len(block.rendered) > 1 and len(lines[first - 1]) < TARGET:
        rows = [line.lstrip(" \t>") for line in lines[first - 1 : last]]
        for start, end, body in _parts("\n".join(rows[2:]), first + 2, []):
            table = "\n".join([*rows[:2], body])
            yield start, end, table, "\n".join(part.text for part in blocks_shown(table))
    else:
        text = "\n".join(lines[first - 1 : last])
        records = "\nRole: " in text
        stops = [] if records else list(ends(text.replace("\n", " ")))
        for index, (start, end, part) in enumerate(_parts(text, first, stops)):
            part = protect_start(part.lstrip()) if index and not block.quoted else part.lstrip()
            shown = "\n".join(leaf.text for leaf in blocks_shown(part))
            yield start, end, part, shown or render(part, start, {}).text


def _parts(text: str, line: int, stops: list[int]) -> Iterator[tuple[int, int, str]]:
    """Stretches with their first and last lines, ending at `stops` where those are near enough."""
    start = 0
    while start < len(text):
        end = _end(text, start, stops)
        part = text[start:end]
        if kept := part.strip("\n").rstrip():
            first = line + len(part) - len(part.lstrip("\n"))
            yield first, first + kept.count("\n"), kept
        start, line = end, line + part.count("\n")


def _end(text: str, start: int, stops: list[int]) -> int:
    for reach in (TARGET, LONGEST):
        if len(text) - start <= reach:
            return len(text)
        index = bisect_right(stops, start + reach) - 1
        if index >= 0 and stops[index] > start + TARGET // 4:
            return stops[index]
        if (end := text.rfind("\n", start + TARGET // 4, start + reach)) > 0:
            return end
    return max(text.rfind(" ", start + 1, start + TARGET), 0) or start + TARGET
