"""An EPUB's chapters in reading order, each read as a web page is."""

import posixpath
import zipfile
from typing import Any
from urllib.parse import unquote

from lxml import etree

from organism.organs.memory.formats import archives, html, markup, properties
from organism.organs.memory.formats.document import Document, Unread, check_length

_PAGES = ("application/xhtml+xml", "text/html")


def read(data: bytes) -> Document:
    try:
        with archives.opened(data) as archive:
            return _book(archive)
    except Unread:
        raise
    except Exception as error:  # The zip and XML layers each raise their own kinds.
        raise Unread("It is damaged, or not an EPUB. Get a new copy.") from error


def _book(archive: zipfile.ZipFile) -> Document:
    path = _xml(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    package = _xml(archive, path)
    fields = _fields(package.find("{*}metadata"))
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    files = {name: _resolved(path, item.get("href")) for name, item in items.items()}
    spine = dict.fromkeys(ref.get("idref") for ref in package.iterfind("{*}spine/{*}itemref"))
    chapters = [
        files[name]
        for name in spine
        if items[name].get("media-type") in _PAGES
        if "nav" not in items[name].get("properties", "").split()
    ]
    present = set(archive.namelist())
    sheets = [file for file in files.values() if file.endswith(".css") and file in present]
    contents = [file for file in files.values() if file.endswith(".ncx") and file in present]
    archives.check_xml(sum(archive.getinfo(f).file_size for f in (*chapters, *sheets, *contents)))
    if "META-INF/encryption.xml" in present:
        # Fonts are often scrambled in a book that anyone may read.
        locked = _xml(archive, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
        if {unquote(part.get("URI", "")) for part in locked}.intersection(chapters):
            raise Unread("It is locked with DRM. Use a copy without it.")
    styles = {file: archive.read(file).decode("latin-1") for file in sheets}
    titles = _chapter_titles(archive, contents[0]) if contents else {}
    parts, size = [], 0
    for file in chapters:
        parts.append(_chapter(archive.read(file), file, styles, titles.get(file, "")))
        size += len(parts[-1])
        check_length(size)
    if not any(parts):
        raise Unread("It has no text, only pictures. Run it through OCR first.")
    return Document("\n\n".join(filter(None, parts)), fields)


def _chapter(data: bytes, file: str, styles: dict[str, str], title: str) -> str:
    soup = html.parse(data)
    linked = {_resolved(file, str(link["href"])) for link in soup.find_all("link", href=True)}
    for link in soup.find_all("a", href=True):
        # Another chapter is no note to link to. A reference to a footnote is told by its `#`.
        address = str(link["href"])
        if ":" not in address:
            link["href"] = address[address.index("#") :] if "#" in address else ""
    headed = soup.find(["h1", "h2", "h3"])
    sheets = "\n".join(styles.get(sheet, "") for sheet in sorted(linked))
    markdown = html.convert(soup, sheets, in_site=False)
    # Many books set a chapter's title as a styled paragraph.
    return (
        f"# {markup.escape(title)}\n\n{markdown}" if title and markdown and not headed else markdown
    )


def _fields(metadata: Any) -> dict[str, Any]:
    def said(name: str) -> list[str]:
        texts = (e.text or "" for e in metadata.iterfind(f".//{{*}}{name}"))
        return [" ".join(text.split()) for text in texts if text.strip()]

    meta = {e.get("name"): e.get("content") for e in metadata.iterfind(".//{*}meta")}
    return properties.checked(
        {
            "title": next(iter(said("title")), ""),
            "author": ", ".join(said("creator")),
            "date": next(iter(said("date")), "")[:10],
            "tags": said("subject"),
            "private": meta.get("private"),
            "public": meta.get("public"),
        }
    )


def _chapter_titles(archive: zipfile.ZipFile, contents: str) -> dict[str, str]:
    points = reversed(_xml(archive, contents).findall(".//{*}navPoint[{*}content]"))
    return {
        _resolved(contents, point.find("{*}content").get("src", "")): point.findtext(
            "{*}navLabel/{*}text", ""
        )
        for point in points
    }


def _resolved(base: str, address: str) -> str:
    relative = unquote(address.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), relative))


def _xml(archive: zipfile.ZipFile, name: str) -> Any:
    archives.check_xml(archive.getinfo(name).file_size)
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    return etree.fromstring(archive.read(name), parser)
