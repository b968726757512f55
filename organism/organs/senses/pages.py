"""Turn a download into a title and Markdown that holds no live markup."""

import re
import unicodedata
import warnings
from contextlib import closing
from urllib.parse import unquote, urlsplit

from organism.disk.pdfium import PDFIUM
from organism.errors import BrainError
from organism.organs.senses.download import Download
from organism.organs.senses.protocol import Page
from organism.text.decoding import decode
from organism.text.markdown import prose

MAX_CHARACTERS = 300_000
MAX_PDF_PAGES = 200

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff]")
_LIVE = re.compile(r"\\.|(<|(?<=!)\[|\[(?=\^)|%(?=%)|\{(?=[/{]))")
_CHARSET = re.compile(rb"""charset=["']?([\w-]{1,30})""", re.IGNORECASE)


def read(address: str, download: Download) -> Page:
    kind = download.media_type
    if download.data.startswith(b"%PDF-"):
        title, text = _pdf(download.data)
    elif kind in ("text/html", "application/xhtml+xml", ""):
        title, text = _html(_decoded(download))
    elif kind.startswith("text/"):
        title, text = "", _decoded(download)
    else:
        raise BrainError("It is not a web page, a PDF or plain text.")
    if not (text := inert(text)):
        raise BrainError("It has no text to read. It may need scripts, or be a scan.")
    parts = urlsplit(address)
    name = unquote(parts.path.rstrip("/").rpartition("/")[2]) or parts.netloc
    return Page(address=address, title=one_line(title) or one_line(name), text=text)


def one_line(text: str, longest: int = 150) -> str:
    return " ".join(_clean(text).split())[:longest]


def inert(text: str) -> str:
    """Outside code, a stranger's tags, images, footnote marks and comments become mere text."""
    text = _clean(text)
    if len(text) > MAX_CHARACTERS:
        text = text[: text.rfind("\n", MAX_CHARACTERS // 2, MAX_CHARACTERS) + 1 or MAX_CHARACTERS]
    # Escaping a tag can move where code starts and ends, so look again until nothing is left.
    for _ in range(4):
        spots = [found.start() for found in _LIVE.finditer(prose(text)) if found[1]]
        if not spots:
            return text.strip()
        text = "\\".join(text[a:b] for a, b in zip([0, *spots], [*spots, None], strict=True))
    raise BrainError("Its text cannot be told from its markup.")


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", _CONTROL.sub(" ", re.sub(r"\r\n?", "\n", text)))


def _decoded(download: Download) -> str:
    named = _CHARSET.search(download.data, 0, 2048)
    try:
        return decode(download.data, download.charset or (named[1].decode() if named else None))
    except (ValueError, LookupError) as error:
        raise BrainError("It holds binary data, not text.") from error


def _html(html: str) -> tuple[str, str]:
    with warnings.catch_warnings(action="ignore"):  # Its own downloader misses SOCKS support.
        import trafilatura

    if (tree := trafilatura.load_html(html)) is None:
        return "", ""
    title = tree.findtext(".//title") or ""
    # On a short page trafilatura falls back to all of the text, menus included.
    for unseen in tree.xpath(".//nav | .//*[@hidden and @hidden != 'until-found']"):
        unseen.drop_tree()
    return title, trafilatura.extract(tree, output_format="markdown", include_comments=False) or ""


def _pdf(data: bytes) -> tuple[str, str]:
    import pypdfium2

    try:
        with PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            pages = range(min(len(document), MAX_PDF_PAGES))
            texts = [document[page].get_textpage().get_text_bounded() for page in pages]
            title = document.get_metadata_value("Title")
    except pypdfium2.PdfiumError as error:
        raise BrainError("The PDF is damaged, or needs a password.") from error
    # pdfium marks a hyphen that only breaks a word across lines.
    return title, re.sub("[\x02\ufffe]", "", "\n\n".join(texts))
