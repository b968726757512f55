"""A web page's own content, without the site around it."""

import re
import warnings
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector
from bs4.element import PreformattedString
from markdownify import MarkdownConverter

from organism.organs.memory.formats import source
from organism.organs.memory.formats.document import Document, Unread, fenced
from organism.text.inline import escape_inside, protect_start

MAX_NESTING = 200

_UNSHOWN = frozenset(
    {"head", "script", "style", "template", "noscript", "nav", "button", "select", "dialog"}
    | {"svg", "img", "iframe", "object", "video", "audio", "canvas"}
)
_ROLES = ("navigation", "banner", "contentinfo", "search", "complementary")
_INVISIBLE = re.compile(r"display: *none|visibility: *hidden", re.IGNORECASE)
_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
# Browsers read these labels as their supersets, and pages rely on it.
_SUPERSETS = {"iso-8859-1": "cp1252", "latin1": "cp1252", "gb2312": "gbk", "shift_jis": "cp932"}


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any = None) -> str:
        text = escape_inside(re.sub(r"\s+", " ", text))
        start = len(text) - len(text.lstrip())
        return text[:start] + protect_start(text[start:])

    def convert_pre(self, el: Tag, text: str, parent_tags: Any) -> str:
        code = text.strip("\n")
        return f"\n\n{fenced(code)}\n\n" if code.strip() else ""

    def convert_dd(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n{text.strip()}\n\n"

    convert_dt = convert_dd


def read(data: bytes) -> Document:
    label = EncodingDetector.find_declared_encoding(data, is_html=True) or ""
    text = source.text_of(data, None if label.startswith("utf") else _SUPERSETS.get(label, label))
    with warnings.catch_warnings(action="ignore"):  # That it looks like XML, or like a file name.
        soup = BeautifulSoup(text, "lxml")
    title = soup.title.get_text() if soup.title else ""
    _prune(soup)
    mains = soup.select("main, [role=main]")
    content = mains[0] if len(mains) == 1 and mains[0].get_text().strip() else soup
    for table in content.find_all("table"):
        if table.find(["table", "pre", *_HEADINGS]) or len(table.find_all("tr")) < 2:
            # It lays the page out, and holds no data.
            for part in [table, *table.find_all(["tr", "td", "th", "tbody", "thead"])]:
                part.name = "div"
    for link in content.find_all("a"):
        if link.find_parent(_HEADINGS) and len(link.get_text().strip().strip("#¶§🔗")) == 0:
            link.extract()
        elif link.find_parent(_HEADINGS) or link.find(["p", "div", *_HEADINGS]):
            link.name = "span"
        else:
            link.attrs = {"href": re.sub(r"[\s()<>]", "_", str(link.get("href", "")))}
    converter = _Converter(heading_style="atx", bullets="-", table_infer_header=True)
    markdown = converter.convert_soup(content).strip()
    if not markdown and "<script" in text.lower():
        raise Unread("It has no text until its scripts run. Save the page from a browser.")
    # The page's <title> usually has the site's name in it too.
    return Document(markdown, {} if content.find("h1") else {"title": title})


def _prune(soup: BeautifulSoup) -> None:
    waiting: list[tuple[Tag, int, bool]] = [(soup, 0, False)]
    while waiting:
        tag, depth, in_content = waiting.pop()
        if depth > MAX_NESTING:
            raise Unread(f"Its elements are nested over {MAX_NESTING} deep.")
        in_content = in_content or tag.name in ("main", "article", "section")
        for index, child in reversed(list(enumerate(tag.contents))):
            if isinstance(child, Tag) and not _is_furniture(child, in_content):
                waiting.append((child, depth + 1, in_content))
            elif isinstance(child, Tag | PreformattedString):
                child.extract(index)


def _is_furniture(tag: Tag, in_content: bool) -> bool:
    if tag.name in ("header", "footer", "aside") and not in_content:
        return not (tag.name == "header" and tag.find("h1"))
    return (
        tag.name in _UNSHOWN
        or tag.get("role") in _ROLES
        or tag.has_attr("hidden")
        or bool(_INVISIBLE.search(str(tag.get("style", ""))))
    )
