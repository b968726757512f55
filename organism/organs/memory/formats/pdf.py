"""A PDF's lines and bookmarks, read through PDFium."""

import math
import re
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from organism.disk.pdfium import PDFIUM
from organism.organs.memory.formats import footnotes, markup, pdf_page, pdf_tables
from organism.organs.memory.formats.document import Document, Unread, check_length
from organism.organs.memory.formats.margins import without_margins
from organism.organs.memory.formats.reflow import Bookmark, reflow

MAX_PAGES = 5000

_NO_TITLE = re.compile(
    r"^\W*(?:untitled|microsoft word|document\d*$|$)|\.[a-z]{2,4}$", re.IGNORECASE
)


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
                    pages.append(pdf_tables.lines(pdf_page.printed(page, text), index + 1))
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
    markdown = markup.finish(footnotes.without_references("\n".join(row for row, _ in written)))
    return Document(markdown, fields, pages=[n for _, n in written])


def _bookmarks(pdf: Any) -> list[Bookmark]:
    bookmarks = []
    for mark in pdf.get_toc():
        target, title = mark.get_dest(), " ".join(mark.get_title().translate(pdf_page.TIDY).split())
        if title and target and (index := target.get_index()) is not None:
            mode, view = target.get_view()
            top = view[1] if mode == raw.PDFDEST_VIEW_XYZ and len(view) > 1 else 0
            bookmarks.append(Bookmark(title, mark.level + 1, index + 1, top or math.inf))
    return bookmarks
