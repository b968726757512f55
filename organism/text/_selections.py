"""The part of a file that an include or an embed asks for."""

import re

from organism.text import markdown
from organism.text.hidden import without_machinery

_RANGE = re.compile(r"([0-9]{0,9})(:?)([0-9]{0,9})")
_ANCHOR = re.compile(r"\bANCHOR(_END)?: *([\w-]+)")


def mdbook(lines: list[str], part: str) -> list[int]:
    """The indexes of the lines for `2`, `2:`, `:9`, `2:9` or an anchor; all of them for ``."""
    marks = {index: mark for index, line in enumerate(lines) if (mark := _ANCHOR.search(line))}
    if span := _RANGE.fullmatch(part):
        start = max(int(span[1] or 1), 1) - 1
        end = int(span[3] or len(lines)) if span[2] or not part else start + 1
    else:
        own = [(index, bool(mark[1])) for index, mark in marks.items() if mark[2] == part]
        start = next((index for index, ends in own if not ends), len(lines))
        end = next((index for index, ends in own if ends and index > start), len(lines))
    return [index for index in range(start, min(end, len(lines))) if index not in marks]


def embedded(lines: list[str], part: str) -> list[str]:
    """The section under a heading, or the block with a `^id`; the whole note for ``."""
    if not part:
        return lines
    blocks = markdown.blocks_shown(without_machinery("\n".join(lines)))
    if part.startswith("^"):
        for index, block in enumerate(blocks):
            if lines[block.lines[1] - 1].split()[-1:] == [part]:
                # On a line of its own, an id names the block before it.
                first, last = (block if block.text or not index else blocks[index - 1]).lines
                return [lines[first - 1].lstrip(), *lines[first:last]]
        return []
    wanted = _key(part.rpartition("#")[2])
    headings = [block for block in blocks if block.kind == "heading"]
    for index, heading in enumerate(headings):
        if _key(heading.text) == wanted:
            ends = (h.lines[0] - 1 for h in headings[index + 1 :] if h.level <= heading.level)
            return lines[heading.lines[0] - 1 : next(ends, len(lines))]
    return []


def _key(heading: str) -> list[str]:
    return re.findall(r"\w+", heading.casefold())
