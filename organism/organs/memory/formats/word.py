"""A Word document as it would be printed with every tracked change accepted."""

import io
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml

from organism.organs.memory.formats import archives, footnotes, markup, properties, tables
from organism.organs.memory.formats.document import Document, Unread, fenced
from organism.organs.memory.formats.word_text import UNSHOWN, Styles, in_font
from organism.organs.memory.formats.word_xml import every, is_on, tag, value

_P, _TABLE, _ROW, _CELL = map(tag, ("w:p", "w:tbl", "w:tr", "w:tc"))
_QUOTES = ("quote", "intense quote", "block text", "quotations", "block quotation")
_CODE = ("source code", "html preformatted", "preformatted text")
_MOST_COLUMNS = 63


def read(data: bytes) -> Document:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unread("It is encrypted, or in Word's old format. Save it as a plain .docx.")
    try:
        archives.opened(data).close()
        document = docx.Document(io.BytesIO(data))
        links = (*document.part.rels.values(), *document.part.package.rels.values())
        parts = {link.reltype.rpartition("/")[2]: link for link in links}
        extras = {
            name: parse_xml(parts[name].target_part.blob)
            for name in ("numbering", "custom-properties", "footnotes", "endnotes")
            if name in parts
        }
        custom = {
            p.get("name", ""): "".join(p.itertext()) for p in extras.pop("custom-properties", ())
        }
        fields = properties.checked(custom)
        fields = {name: fields[name] for name in ("public", "status", "date") if name in fields}
        if tags := properties.listed(document.core_properties.keywords):
            fields["tags"] = tags
        writer = _Writer(Styles(document.styles.element), extras.pop("numbering", None))
        blocks = [b for part in (document.element.body, *extras.values()) for b in writer.of(part)]
    except Unread:
        raise
    except Exception as error:  # The zip, XML and package layers each raise their own kinds.
        raise Unread("It is damaged, or not a Word document. Save it again as .docx.") from error
    markdown = markup.finish(footnotes.without_references("\n\n".join(blocks)))
    return Document(unicodedata.normalize("NFC", markdown), fields)


class _Writer:
    def __init__(self, styles: Styles, numbering: Any) -> None:
        self.styles = styles
        shapes = {
            shape.get(tag("w:abstractNumId")): every(shape, "w:lvl")
            for shape in every(numbering, "w:abstractNum")
        }
        self.lists = {
            number.get(tag("w:numId")): shapes.get(value(number, "w:abstractNumId"), [])
            for number in every(numbering, "w:num")
        }
        self.counts: dict[str, list[int]] = {}
        self.open: list[int] = []
        """The levels of the list items that the next paragraph could be under."""
        self.titled = False

    def of(self, parent: Any) -> Iterator[str]:
        for element in _within(parent, (_P, _TABLE)):
            if element.tag == _TABLE:
                self.open = []
                yield from self._table(element)
            elif text := self.styles.markdown(element):
                yield from self._paragraph(element, text)

    def _paragraph(self, element: Any, text: str) -> Iterator[str]:
        chain = [element, *self.styles.chain(value(element, "w:pPr/w:pStyle"))]

        def inherited(path: str) -> str:
            return next(filter(None, (value(link, path) for link in chain)), "")

        name, outline = inherited("w:name").lower(), inherited("w:pPr/w:outlineLvl")
        number = inherited("w:pPr/w:numPr/w:numId")
        above, self.open = self.open, []
        if name.startswith("toc "):
            return
        if name == "title":
            self.titled = True
            yield f"# {text}"
        elif (named := re.fullmatch(r"heading (\d)", name)) or outline in list("012345678"):
            level = int(named[1]) if named else int(outline) + 1
            yield f"{'#' * min(level + self.titled, 6)} {text}"
        elif number in self.lists:
            level = min(int(inherited("w:pPr/w:numPr/w:ilvl") or 0), 8)
            # "List Bullet 2" is a list of its own, which only its indent puts under another.
            styled = re.fullmatch(r"list \w+ (\d)", name)
            rank = max(level, int(styled[1]) - 1 if styled else 0)
            self.open = [*(outer for outer in above if outer < rank), rank]
            yield f"{'    ' * (len(self.open) - 1)}{self._marker(number, level)} {text}"
        elif name in _CODE:
            yield fenced(self.styles.code(element))
        else:
            yield f"> {text}" if name in _QUOTES else text

    def _marker(self, number: str, level: int) -> str:
        counts = self.counts.setdefault(number, [0] * 9)
        counts[level:] = [counts[level] + 1] + [0] * (8 - level)
        shape = next(iter(self.lists[number][level:]), None)
        if value(shape, "w:numFmt", "none") not in ("bullet", "none"):
            return f"{counts[level] + int(value(shape, 'w:start', '1')) - 1}."
        bullet = value(shape, "w:lvlText")
        # Wingdings' other squares are the ordinary bullets of Word's gallery.
        bullet = in_font(bullet, "Wingdings") if bullet in ("\uf0a8", "\uf0fe") else bullet
        return f"- {bullet}" if bullet in ("☐", "☑", "☒") else "-"

    def _table(self, table: Any) -> Iterator[str]:
        kept = [row for row in _within(table, (_ROW,)) if not every(row, "w:trPr/w:del")]
        cells = [list(_within(row, (_CELL,))) for row in kept]
        if len(cells) < 2 or max(map(len, cells)) < 2:
            # It lays the page out, and holds no data.
            yield from (block for row in cells for cell in row for block in self.of(cell))
            return
        rows: list[list[tables.Cell]] = []
        starts: dict[int, tuple[list[tables.Cell], int]] = {}
        for row, own in zip(kept, cells, strict=True):
            column = min(int(value(row, "w:trPr/w:gridBefore", "0")), _MOST_COLUMNS)
            rows.append(written := [tables.Cell("")] * column)
            above, starts = starts, {}
            for cell in own:
                across = min(max(int(value(cell, "w:tcPr/w:gridSpan", "1")), 1), _MOST_COLUMNS)
                if value(cell, "w:tcPr/w:vMerge") in ("true", "continue") and column in above:
                    first, at = starts[column] = above[column]
                    first[at] = first[at]._replace(down=first[at].down + 1)
                else:
                    starts[column] = written, len(written)
                    written.append(tables.Cell(self.styles.markdown(cell), across))
                column += across
        headers = sum(is_on(value(row, "w:trPr/w:tblHeader")) for row in kept)
        yield tables.table(rows, headers if 1 < headers < len(rows) else None)


def _within(parent: Any, tags: tuple[str, ...]) -> Iterator[Any]:
    """The outermost such elements, through content controls and other wrappers."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in UNSHOWN:
            yield from _within(child, tags)
