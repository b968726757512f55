"""Write a pruned HTML tree as the notes' Markdown."""

import re
from typing import Any

from bs4 import Tag
from markdownify import MarkdownConverter

from organism.organs.memory.formats import markup, tables
from organism.organs.memory.formats.document import fenced
from organism.text.inline import protect_start

_MARKS = {
    "sup": markup.RAISED,
    "sub": markup.LOWERED,
    "del": markup.STRUCK,
}
_WIDEST_SPAN = 1000


class Converter(MarkdownConverter):
    """Its output still has the marks of `markup`."""

    def __init__(self) -> None:
        super().__init__(heading_style="atx", bullets="-")

    def process_tag(self, node: Tag, parent_tags: Any = None) -> str:
        # Marks go on each stretch of text, since a struck element may hold whole blocks.
        marks = {_MARKS.get(name) for name in (node.name, *str(node.get("data-as", "")).split())}
        outer = {*(parent_tags or ()), *filter(None, marks)}
        if markup.STRUCK in outer and node.name in ("pre", "code", "kbd", "samp"):
            return markup.STRUCK.around(markup.escape_inside(node.get_text()))
        return str(super().process_tag(node, outer))  # type: ignore[misc]

    def process_text(self, el: Any, parent_tags: Any = None) -> str:
        text = str(super().process_text(el, parent_tags))  # type: ignore[misc]
        if "_noformat" in parent_tags:
            return "" if markup.STRUCK in parent_tags else text
        for mark in (markup.RAISED, markup.LOWERED, markup.STRUCK):
            text = mark.around(text) if mark in parent_tags else text
        return text

    def escape(self, text: str, parent_tags: Any = None) -> str:
        text = markup.escape_inside(text)
        if markup.RAISED in parent_tags or markup.LOWERED in parent_tags:
            return text
        start = len(text) - len(text.lstrip())
        return text[:start] + protect_start(text[start:])

    def convert_verbatim(self, el: Tag, text: str, parent_tags: Any) -> str:
        written = str(el["markdown"])
        if markup.STRUCK in parent_tags and written.startswith("$"):
            return markup.STRUCK.around(written)
        return written

    def _as_it_is(self, el: Tag, text: str, parent_tags: Any) -> str:
        return text

    convert_del = convert_sup = convert_sub = _as_it_is

    def convert_em(self, el: Tag, text: str, parent_tags: Any) -> str:
        # Emphasis inside an exponent would part it from its base.
        if markup.RAISED in parent_tags or markup.LOWERED in parent_tags:
            return text
        stars = "*" if el.name in ("em", "i") else "**"
        core = text.strip()
        plain = "_noformat" in parent_tags or "\n" in core or core[:1] in "☐☒\ufdd0\ufdd2\ufdd4"
        return text if plain else text.replace(core, f"{stars}{core}{stars}", 1)

    convert_i = convert_b = convert_strong = convert_em

    def convert_pre(self, el: Tag, text: str, parent_tags: Any) -> str:
        code = text.strip("\n")
        return f"\n\n{fenced(code)}\n\n" if code.strip() else ""

    def convert_dd(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n{text.strip()}\n\n"

    convert_dt = convert_summary = convert_figure = convert_aside = convert_dd
    convert_caption = convert_dd

    def convert_li(self, el: Tag, text: str, parent_tags: Any) -> str:
        text = re.sub(r"^([☐☒])\s+", r"\1 ", text.strip())
        return str(super().convert_li(el, text, parent_tags))  # type: ignore[misc]

    def convert_td(self, el: Tag, text: str, parent_tags: Any) -> str:
        el["markdown"] = text
        return ""

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: Any) -> str:
        return ""

    def convert_table(self, el: Tag, text: str, parent_tags: Any) -> str:
        """`text` is the caption: each cell has kept its own."""
        rows = [found for row in el.find_all("tr") if (found := row.find_all(["td", "th"]))]
        cells = [
            [
                tables.Cell(
                    str(cell.get("markdown", "")),
                    _span(cell, "colspan") or 1,
                    _span(cell, "rowspan") or len(rows),
                )
                for cell in row
            ]
            for row in rows
        ]
        return f"\n\n{text.strip()}\n\n{tables.table(cells, _headers(rows))}\n\n"


def _span(cell: Tag, name: str) -> int:
    stated = re.match(r"\s*([0-9]{1,9})", str(cell.get(name, "")))
    return min(int(stated[1]), _WIDEST_SPAN) if stated else 1


def _headers(rows: list[Any]) -> int | None:
    """How many rows head the columns: none where the headers run down the side."""
    for number, row in enumerate(rows):
        filled = [cell for cell in row if cell.get("markdown", "").strip()]
        if not all(cell.name == "th" or cell.find_parent("thead") for cell in filled):
            return number if number or filled[0].name == "th" else None
        if number and len(row) == 1:  # It names a group of rows.
            return number
    return None
