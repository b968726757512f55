"""Excerpts as Markdown: the notes' own words, each line under its parents."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from organism.text.fences import fenced
from organism.text.note import Node

from .excerpt import Excerpt, cells
from .marks import written

_LONGEST_LISTING = 2400


def shown(excerpts: Sequence[Excerpt]) -> str:
    """Without links, tags, open tasks or asides. Headings tell several sections apart."""
    sections = [list(same) for _, same in groupby(excerpts, lambda each: each.passage.heading)]
    text = ""
    for section in sections:
        if sections[1:] and (heading := section[0].passage.heading):
            text += f"\n\n**{written(heading)}**\n"
        seen: set[Node | str] = set()
        was_item = False
        for margin, block, is_item in (b for each in section for b in _blocks(each, seen)):
            text = text.rstrip("\n") + ("\n" if is_item and was_item else "\n\n")
            text += "\n".join(margin + line if line else "" for line in block.split("\n"))
            was_item = is_item
    return text.strip("\n")


def _blocks(excerpt: Excerpt, seen: set[Node | str]) -> Iterator[tuple[str, str, bool]]:
    for _, same in groupby(excerpt.nodes, lambda node: node.block if node.cells else node):
        node, *rows = same
        outside = excerpt.outside(node)
        for depth, text in enumerate(outside):
            if text not in seen:
                seen.add(text)
                yield "  " * depth, f"- {written(text)}", True
        margin = "  " * len(outside)
        for each in [*node.parents, node]:
            bullet = f"{each.marker} " if each.kind in ("item", "task") and each.marker else ""
            if each not in seen:
                seen.update((each, each.text))
                body = _table([node, *rows]) if each.cells else _text(each)
                if each.quoted:
                    body = "\n".join(f"> {line}" for line in body.split("\n"))
                yield margin, bullet + body, bool(bullet)
            margin += " " * len(bullet)


def _text(node: Node) -> str:
    if node.kind == "code":
        code = node.text[:_LONGEST_LISTING]
        rest = "\n\n(The listing goes on in the note.)" if code != node.text else ""
        return fenced(code, re.split(r"[^\w+#-]", node.marker)[0]) + rest
    return f"{node.markdown} (done)" if node.task else node.markdown


def _table(rows: Sequence[Node]) -> str:
    headers = [header for header, _ in cells(rows[0])]
    lines = [headers, ["---"] * len(headers), *([value for _, value in cells(r)] for r in rows)]
    joined = (" | ".join(cell.replace("|", "\\|") for cell in line) for line in lines)
    return "\n".join(f"| {line} |" for line in joined)
