"""Split a block that is too long for one passage into parts that each read alone."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from organism.organs.memory.formats.document import fenced
from organism.text.boundaries import ends
from organism.text.inline import protect_start, render
from organism.text.note import Node, parse

TARGET = 1500
"""Characters of rendered text. A passage ends at the first good break that keeps it under this."""
LONGEST = 6000
"""Past this, a poor break will do: inside a nested list, or inside a block."""

Piece = tuple[int, int, str, str]
"""First line, last line, Markdown and plain text."""


def pieces(nodes: Sequence[Node], lines: Sequence[str]) -> Iterator[Piece]:
    """`nodes` are those of one paragraph, table or listing."""
    block = nodes[0]
    first, last = block.block
    if block.kind == "code":
        fence = lines[first - 1].strip() != block.text.partition("\n")[0].strip()
        for start, end, code in _parts(block.text, first + fence, []):
            yield start, end, fenced(code, block.marker), code
    elif block.kind == "row" and last > first + 1 and len(lines[first - 1]) < TARGET:
        rows = [line.lstrip(" \t>") for line in lines[first - 1 : last]]
        for start, end, body in _parts("\n".join(rows[2:]), first + 2, []):
            table = "\n".join([*rows[:2], body])
            yield start, end, table, _plain(table)
    else:
        text = "\n".join(lines[first - 1 : last])
        line_ends = list(accumulate(len(line) + 1 for line in lines[first - 1 : last]))
        between = [line_ends[node.lines[1] - first] - 1 for node in nodes[:-1]]
        stops = between or list(ends(text.replace("\n", " ")))
        for index, (start, end, part) in enumerate(_parts(text, first, stops)):
            part = protect_start(part.lstrip()) if index and not block.quoted else part.lstrip()
            yield start, end, part, _plain(part) or render(part, start, {}).text


def _plain(markdown: str) -> str:
    return "\n".join(node.text for node in parse(markdown).nodes)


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
