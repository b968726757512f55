"""A Word document as it would be printed with every tracked change accepted."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from organism.organs.memory.formats.document import Document, Unread
from organism.text.inline import escape

MAX_UNPACKED = 200_000_000
MAX_XML = 50_000_000

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSHOWN = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), qn("w:rt"), _FALLBACK}
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
_P, _TABLE, _ROW, _CELL = qn("w:p"), qn("w:tbl"), qn("w:tr"), qn("w:tc")
_TEXTS = (qn("w:t"), qn("m:t"))


def read(data: bytes) -> Document:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unread("It is encrypted, or in Word's old format. Save it as a plain .docx.")
    try:
        _check_size(data)
        document = docx.Document(io.BytesIO(data))
        parts = {r.reltype.rpartition("/")[2]: r for r in document.part.rels.values()}
        extras = {
            name: parse_xml(parts[name].target_part.blob)
            for name in ("numbering", "footnotes", "endnotes")
            if name in parts
        }
        writer = _Writer(document.styles.element, extras.pop("numbering", None))
        blocks = [b for part in (document.element.body, *extras.values()) for b in writer.of(part)]
    except Unread:
        raise
    except Exception as error:  # The zip, XML and package layers each raise their own kinds.
        raise Unread("It is damaged, or not a Word document. Save it again as .docx.") from error
    return Document(unicodedata.normalize("NFC", "\n\n".join(blocks)))


def _check_size(data: bytes) -> None:
    """The sizes that a zip states can be trusted, since `zipfile` reads no further."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    xml = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
    if xml > MAX_XML or sum(part.file_size for part in parts) > MAX_UNPACKED:
        limits = f"{MAX_XML / 1e6:g} MB of XML, or {MAX_UNPACKED / 1e6:g} MB in all"
        raise Unread(f"Unpacked, it is over the limit of {limits}. Split it.")


class _Writer:
    def __init__(self, styles: Any, numbering: Any) -> None:
        self.styles = {style.get(qn("w:styleId")): style for style in _all(styles, "w:style")}
        shapes = {
            shape.get(qn("w:abstractNumId")): [_value(v, "w:numFmt") for v in _all(shape, "w:lvl")]
            for shape in _all(numbering, "w:abstractNum")
        }
        self.lists = {
            number.get(qn("w:numId")): shapes.get(_value(number, "w:abstractNumId"), [])
            for number in _all(numbering, "w:num")
        }
        self.counts: dict[str, list[int]] = {}
        self.depth = -1
        self.titled = False

    def of(self, parent: Any) -> Iterator[str]:
        for element in _within(parent, (_P, _TABLE)):
            if element.tag == _TABLE:
                self.depth = -1
                yield from self._table(element)
            elif text := escape(_text(element)):
                yield from self._paragraph(element, text)

    def _paragraph(self, element: Any, text: str) -> Iterator[str]:
        chain = [element]
        style = self.styles.get(_value(element, "w:pPr/w:pStyle"))
        while style is not None and style not in chain:
            chain.append(style)
            style = self.styles.get(_value(style, "w:basedOn"))

        def inherited(path: str) -> str:
            return next(filter(None, (_value(link, path) for link in chain)), "")

        name, outline = inherited("w:name").lower(), inherited("w:pPr/w:outlineLvl")
        number = inherited("w:pPr/w:numPr/w:numId")
        above, self.depth = self.depth, -1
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
            counts = self.counts.setdefault(number, [0] * 9)
            counts[level:] = [counts[level] + 1] + [0] * (8 - level)
            bullet = self.lists[number][level : level + 1] in ([], ["bullet"], ["none"])
            self.depth = min(level, above + 1)
            yield f"{'    ' * self.depth}{'-' if bullet else f'{counts[level]}.'} {text}"
        else:
            yield text

    def _table(self, table: Any) -> Iterator[str]:
        kept = [row for row in _within(table, (_ROW,)) if not _all(row, "w:trPr/w:del")]
        cells = [list(_within(row, (_CELL,))) for row in kept]
        if len(cells) < 2 or max(map(len, cells)) < 2:
            # It lays the page out, and holds no data.
            yield from (block for row in cells for cell in row for block in self.of(cell))
            return
        rows: list[list[str]] = [[] for _ in cells]
        for row, written in zip(cells, rows, strict=True):
            for cell in row:
                span = min(int(_value(cell, "w:tcPr/w:gridSpan") or 1), 63)
                written += [escape(_text(cell)).replace("|", "\\|")] + [""] * (span - 1)
        width = max(map(len, rows))
        rows[:1] = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width]
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _within(parent: Any, tags: tuple[str, ...]) -> Iterator[Any]:
    """The outermost such elements, through content controls and other wrappers."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSHOWN:
            yield from _within(child, tags)


def _text(element: Any) -> str:
    if element.tag in _TEXTS:
        return str(element.text or "")
    vanish = _all(element, "w:rPr/w:vanish")
    if element.tag in _UNSHOWN or (vanish and vanish[0].get(qn("w:val")) not in ("0", "false")):
        return ""
    inside = _CHARACTERS.get(element.tag) or "".join(map(_text, element))
    return f" {inside} " if element.tag == _P else inside


def _all(element: Any, path: str) -> list[Any]:
    return [] if element is None else element.findall("/".join(map(qn, path.split("/"))))


def _value(element: Any, path: str) -> str:
    return next((str(found.get(qn("w:val"), "")) for found in _all(element, path)), "")
