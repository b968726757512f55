"""Read the image files that an article shows."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from organism.disk.picture_metadata import without_metadata
from organism.text.links import is_local

MAX_PICTURE_BYTES = 10_000_000
FIT = f"a PNG, JPEG, GIF, WebP, AVIF or script-free SVG of at most {MAX_PICTURE_BYTES / 1e6:g} MB"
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


def file_names(address: str) -> list[str]:
    """What an address may mean: the file that it decodes to, or one that is named as typed."""
    decoded = unquote(re.split("[?#]", address.removeprefix("file://"))[0]).replace("\\", "/")
    return list(dict.fromkeys([decoded, address]))


def is_named_as_one(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def read(path: Path, *, keep_metadata: bool) -> bytes | None:
    """As it may leave. None if it is not fit to."""
    with path.open("rb") as file:
        content = file.read(MAX_PICTURE_BYTES + 1)
    if len(content) > MAX_PICTURE_BYTES or not (kind := picture_kind(content)):
        return None
    if keep_metadata:
        return content
    # Looked at again: taking a comment out of `<scr<!---->ipt>` would leave a script.
    content = without_metadata(content, kind)
    return content if picture_kind(content) else None
