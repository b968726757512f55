"""Open the zip archive that a Word file or an EPUB is, unless it unpacks to too much."""

import io
import zipfile

from organism.organs.memory.formats.document import Unread

MAX_UNPACKED = 200_000_000
MAX_XML = 50_000_000
MAX_PARTS = 20_000


def opened(data: bytes) -> zipfile.ZipFile:
    """The sizes that a zip states can be trusted, since `zipfile` reads no further."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = archive.infolist()
    if len(parts) > MAX_PARTS:
        raise Unread(f"It is over the limit of {MAX_PARTS:,} parts. Split it.")
    check_xml(sum(p.file_size for p in parts if p.filename.endswith((".xml", ".rels", ".opf"))))
    if sum(part.file_size for part in parts) > MAX_UNPACKED:
        raise Unread(f"Unpacked, it is over the limit of {MAX_UNPACKED / 1e6:g} MB. Split it.")
    return archive


def check_xml(size: int) -> None:
    if size > MAX_XML:
        raise Unread(f"Unpacked, it is over the limit of {MAX_XML / 1e6:g} MB of XML. Split it.")
