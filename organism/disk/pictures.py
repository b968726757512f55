"""Read the image files that an article shows."""

import glob
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from organism.text import frontmatter
from organism.text.hidden import without_comments
from organism.text.links import is_local, links

MAX_PICTURE_BYTES = 10_000_000
COVER_FIELDS = ("cover", "cover_image", "image", "featured_image", "banner")

_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")
_SIGNATURES = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
    "avif": rb"....ftypavi[fs]",
    "svg": rb"(?:\xef\xbb\xbf)?(?>\s+|<\?xml.*?\?>|<!--.*?-->|<!DOCTYPE[^<>]*>)*+<svg[\s>]",
}
_SCRIPT = re.compile(rb"<(?:\w+:)?script|\son[a-z]+\s*=|javascript:", re.IGNORECASE)


def local_pictures(text: str, article: Path) -> dict[str, bytes]:
    """By the address that the article gives each. One that cannot travel is left out."""
    shown = [link.address for link in links(without_comments(text)) if link.shows and link.local]
    addresses = dict.fromkeys([*covers(frontmatter.split(text)[0]).values(), *shown])
    found = {address: _read(address, article) for address in addresses}
    return {address: content for address, content in found.items() if content}


def covers(fields: Mapping[str, Any]) -> dict[str, str]:
    """The fields of the front matter that name a local cover, with its address."""
    found = {}
    for name in COVER_FIELDS:
        value = fields.get(name)
        if isinstance(value, dict):
            value = value.get("image") or value.get("path") or value.get("src")
        while isinstance(value, list) and value:  # YAML reads a bare `[[x.png]]` as nested lists.
            value = value[0]
        if isinstance(value, str) and value.strip() and is_local(value):
            found[name] = value.strip().removeprefix("![[").removeprefix("[[").removesuffix("]]")
    return found


def picture_kind(content: bytes) -> str | None:
    """The suffix that these bytes call for, if they are an image that runs no script."""
    kinds = (k for k, opening in _SIGNATURES.items() if re.match(opening, content, re.DOTALL))
    kind = next(kinds, None)
    return None if kind == "svg" and _SCRIPT.search(content) else kind


def _read(address: str, article: Path) -> bytes | None:
    decoded = unquote(re.split("[?#]", address.removeprefix("file://"))[0]).replace("\\", "/")
    for name in dict.fromkeys([decoded, address]):
        if not name.lower().endswith(_SUFFIXES):
            continue
        with suppress(OSError, ValueError, RuntimeError):
            if path := next(filter(Path.is_file, _places(name, article)), None):
                with path.open("rb") as file:
                    content = file.read(MAX_PICTURE_BYTES + 1)
                fit = len(content) <= MAX_PICTURE_BYTES and picture_kind(content)
                return content if fit else None
    return None


def _places(name: str, article: Path) -> Iterator[Path]:
    yield article.parent / Path(name).expanduser()
    for folder in article.parents:
        if name.startswith("/") and (folder / "content").is_dir():
            yield folder / "static" / name.lstrip("/")  # Hugo
        if (folder / "_config.yml").is_file():
            yield folder / name.lstrip("/")  # Jekyll
        if (folder / ".obsidian").is_dir():
            yield folder / name.lstrip("/")
            if "/" not in name:
                yield from sorted(folder.rglob(glob.escape(name)))
            return
    yield from (article.parent / each / name for each in ("attachments", "assets", "images"))
