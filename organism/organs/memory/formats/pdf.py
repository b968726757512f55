"""A PDF's lines and bookmarks, read through PDFium."""

import ctypes
import math
import re
import unicodedata
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from organism.disk.pdfium import PDFIUM
from organism.organs.memory.formats.document import Document, Unread, check_length
from organism.organs.memory.formats.margins import Line, without_margins
from organism.organs.memory.formats.reflow import Bookmark, reflow

MAX_PAGES = 5000

# PDFium puts U+FFFE or U+0002 for a hyphen that ends a line, and no line break after it.
_LINE = re.compile("[^\\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?")
_FIXED_PITCH = re.compile(rb"mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon", re.IGNORECASE)
_NO_TITLE = re.compile(
    r"^\W*(?:untitled|microsoft word|document\d*$|$)|\.[a-z]{2,4}$", re.IGNORECASE
)
_TIDY = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys(range(32), " "),
    0xFFFE: "-",
    2: "-",
    0xF0B7: "•",
    0xF0A7: "•",
    0x7F: "•",
}


def read(data: bytes) -> Document:
    try:
        with PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise Unread(f"It is over the limit of {MAX_PAGES:,} pages. Split it.")
            pages, size = [], 0
            for index in range(len(pdf)):
                with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
                    size += text.count_chars()
                    check_length(size)
                    pages.append(_lines(text, index + 1))
            bookmarks = _bookmarks(pdf)
            title = pdf.get_metadata_value("Title")
    except (pdfium.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unread("It is encrypted. Save a copy without the password.") from error
        raise Unread("It is truncated or damaged, or not a PDF. Get a new copy.") from error
    lines = without_margins(pages)
    if not any(character.isalpha() for line in lines for character in line.text):
        raise Unread("It has no text layer. Run it through OCR first.")
    written = [
        (row, page) for text, page in reflow(lines, bookmarks) for row in f"{text}\n".split("\n")
    ]
    fields = {"title": "" if _NO_TITLE.search(title) else title}
    return Document("\n".join(row for row, _ in written), fields, pages=[n for _, n in written])


def _lines(text: Any, page: int) -> list[Line]:
    lines = []
    content = text.get_text_range()
    at = units = 0
    for found in _LINE.finditer(content):
        units += _units(content[at : found.start()])
        at, words = found.start(), found[0].rstrip()
        middle = re.compile(r"\S").search(words, len(words) // 2)
        offsets = (0, middle.start() if middle else 0, len(words) - 1)
        first, centre, last = (
            raw.FPDFText_GetCharIndexFromTextIndex(text, units + _units(words[:n])) for n in offsets
        )
        fonts = [_font(text, index) for index in (first, centre, last)]
        words = unicodedata.normalize("NFC", words.translate(_TIDY)).strip()
        if words := re.sub("\xad$", "-", words).replace("\xad", ""):
            left, right, y = (
                _origin(text, first)[0],
                _origin(text, last)[0],
                _origin(text, centre)[1],
            )
            size, fixed = sorted(size for size, _ in fonts)[1], all(fixed for _, fixed in fonts)
            lines.append(Line(words, page, left, right, y, size, fixed))
    return lines


def _units(text: str) -> int:
    """PDFium counts in UTF-16."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _origin(text: Any, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    return x.value, y.value


def _font(text: Any, index: int) -> tuple[float, bool]:
    """The character's size as printed, and whether its font is one for code."""
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(200)
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetFontInfo(text, index, name, len(name), ctypes.c_int())
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    return max(round(size, 1), 1), bool(_FIXED_PITCH.search(name.value))


def _bookmarks(pdf: Any) -> list[Bookmark]:
    bookmarks = []
    for mark in pdf.get_toc():
        target, title = mark.get_dest(), " ".join(mark.get_title().translate(_TIDY).split())
        if title and target and (index := target.get_index()) is not None:
            mode, view = target.get_view()
            top = view[1] if mode == raw.PDFDEST_VIEW_XYZ and len(view) > 1 else 0
            bookmarks.append(Bookmark(title, mark.level + 1, index + 1, top or math.inf))
    return bookmarks
