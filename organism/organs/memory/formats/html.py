"""A web page's own content, without the site around it."""

import re
import unicodedata
import warnings
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector
from bs4.element import PreformattedString

from organism.organs.memory.formats import (
    footnotes,
    html_meaning,
    markup,
    notion,
    properties,
    source,
)
from organism.organs.memory.formats.document import Document, Unread
from organism.organs.memory.formats.html_markdown import Converter

MAX_NESTING = 200

# Not `head`: where a page omits `<body>`, the parser leaves `<main>` and its like in there.
_UNSHOWN = frozenset(
    {"title", "xml", "script", "style", "template", "noscript", "nav", "button", "select", "dialog"}
    | {"svg", "img", "iframe", "object", "video", "audio", "canvas", "rt", "rp"}
)
_ROLES = ("navigation", "banner", "contentinfo", "search", "complementary", "doc-pagebreak")
_INVISIBLE = re.compile(r"display: *none|visibility: *hidden", re.IGNORECASE)
_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
# Browsers read these labels as their supersets, and pages rely on it.
_SUPERSETS = {"iso-8859-1": "cp1252", "latin1": "cp1252", "gb2312": "gbk", "shift_jis": "cp932"}
_META = {
    **{name: name for name in ("private", "public", "author", "status", "date")},
    **dict.fromkeys(("dcterms.date", "dc.date", "article:published_time"), "date"),
}


def read(data: bytes) -> Document:
    soup = parse(data)
    scripted = bool(soup.script)
    title = soup.title.get_text() if soup.title else ""
    fields = _stated(soup) | _notion_properties(soup)
    markdown = convert(soup)
    if not markdown and scripted:
        raise Unread("It has no text until its scripts run. Save the page from a browser.")
    # The page's <title> usually has the site's name in it too, and its heading does not.
    headings = (" ".join(heading.get_text().split()) for heading in soup.find_all("h1"))
    first = next(headings, title)
    if (first and first in " ".join(title.split())) or not soup.h1:
        fields = {"title": first} | fields
    return Document(markdown, fields)


def parse(data: bytes) -> BeautifulSoup:
    label = EncodingDetector.find_declared_encoding(data, is_html=True) or ""
    text = source.text_of(data, None if label.startswith("utf") else _SUPERSETS.get(label, label))
    if text.lstrip().startswith("<?xml") or "http://www.w3.org/1999/xhtml" in text[:1000]:
        # In HTML, `<title/>` or `<a id="x"/>` would stay open to the end of the page.
        text = re.sub(r"<(?!br\b)([\w:]+)(\s[^<>]*)?/>", r"<\1\2></\1>", text)
    # The parser ends `<s>` at the first paragraph inside it, where a browser does not.
    text = re.sub(r"(?i)<(/?)(?:s|strike)(?=[\s>])", r"<\1del", text)
    with warnings.catch_warnings(action="ignore"):  # That it looks like XML, or like a file name.
        return BeautifulSoup(text, "lxml")


def convert(soup: BeautifulSoup, stylesheets: str = "", *, in_site: bool = True) -> str:
    """The page as Markdown. Outside a site, its header, footer and asides are content."""
    html_meaning.apply_styles(soup, stylesheets)
    _prune(soup, in_site)
    mains = soup.select("main, [role=main]")
    content = mains[0] if len(mains) == 1 and mains[0].get_text().strip() else soup
    html_meaning.nest_lists(content)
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
            address = str(link.get("href", "")).strip()
            link["href"] = re.sub(r"[\s()<>$]", lambda sign: quote(sign[0]), address)
            link.attrs.pop("title", None)
    markdown = footnotes.without_references(Converter().convert_soup(content).strip())
    return unicodedata.normalize("NFC", markup.finish(markdown))


def _stated(soup: BeautifulSoup) -> dict[str, Any]:
    said = {
        str(meta.get("name") or meta.get("property")).lower(): str(meta["content"]).strip()
        for meta in soup.find_all("meta", content=True)
    }
    fields = {_META[name]: content for name, content in said.items() if name in _META}
    return properties.checked(fields | {"tags": properties.listed(said.get("keywords", ""))})


def _notion_properties(soup: BeautifulSoup) -> dict[str, Any]:
    """Take those that file the page out of it, and leave the others as a list."""
    if not (title := soup.find("h1", class_="page-title")) or not soup.find(class_="page-body"):
        return {}
    stated = {}
    for icon in soup.select(".page-header-icon, .link-to-page .icon, .property-icon"):
        icon.extract()
    for table in soup.find_all("table", class_="properties"):
        for row in table.find_all("tr"):
            if not (row.th and row.td):
                continue
            name, cell = row.th.get_text().strip(), row.td
            if notion.is_about_the_page(name):
                ticked = "yes" if cell.find(class_="checkbox-on") else ""
                stated[name] = ", ".join(cell.stripped_strings) or ticked
                row.extract()
            else:
                for choice in cell.find_all(class_="selected-value")[1:]:
                    choice.insert_before(", ")
                row.th.append(": ")
                row.name, row.th.name, cell.name = "li", "span", "span"
        table.name = "ul"
    return {"title": title.get_text()} | notion.fields_of(stated)


def _prune(soup: BeautifulSoup, in_site: bool) -> None:
    waiting: list[tuple[Tag, int, bool]] = [(soup, 0, not in_site)]
    while waiting:
        tag, depth, in_content = waiting.pop()
        if depth > MAX_NESTING:
            raise Unread(f"Its elements are nested over {MAX_NESTING} deep.")
        in_content = in_content or tag.name in ("main", "article", "section")
        for index, child in reversed(list(enumerate(tag.contents))):
            if isinstance(child, Tag) and html_meaning.rewrite(child):
                continue
            if isinstance(child, Tag) and not _is_furniture(child, in_content):
                waiting.append((child, depth + 1, in_content))
            elif isinstance(child, Tag | PreformattedString):
                child.extract(index)


def _is_furniture(tag: Tag, in_content: bool) -> bool:
    if tag.name in ("header", "footer", "aside") and not in_content:
        return not (tag.name == "header" and tag.find("h1"))
    hidden = tag.has_attr("hidden") or _INVISIBLE.search(str(tag.get("style", "")))
    return (
        tag.name in _UNSHOWN
        or tag.get("role") in _ROLES
        or tag.get("epub:type") == "pagebreak"
        or bool(hidden and not html_meaning.holds_maths(tag))
    )
