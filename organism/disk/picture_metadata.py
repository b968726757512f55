"""A picture without its place, date, camera, author, captions and thumbnails.

Only the container is edited, so no pixel changes and nothing is compressed again.
"""

import base64
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress

_PNG_LOOKS = b"tRNS gAMA cHRM sRGB iCCP sBIT cICP mDCV cLLI bKGD pHYs acTL fcTL fdAT".split()
_WEBP_LOOKS = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_JPEG_LOOKS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_JPEG_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_ORIENTATION = 0x0112
_SVG_EXTRAS = re.compile(
    rb"<!--.*?(?:-->|\Z)|<\?xpacket.*?(?:\?>|\Z)"
    rb"|<((?:\w+:)?metadata|sodipodi:namedview|x:xmpmeta)\b(?:[^>]*/>|.*?(?:</\1\s*>|\Z))"
    rb"""|\s(?:(?:inkscape|sodipodi):[\w-]+|content)\s*=\s*(?:"[^"]*"|'[^']*')""",
    re.DOTALL,
)
_SVG_PICTURE = re.compile(rb"(data:image/(png|jpe?g|gif|webp|avif);base64,)([^\"')]+)")


def without_metadata(content: bytes, kind: str) -> bytes:
    """Raises ValueError if the file is so damaged that its metadata cannot be found."""
    try:
        return _CLEANERS[kind](content)
    except (IndexError, struct.error) as error:
        raise ValueError("it is cut short") from error


def _png(data: bytes) -> bytes:
    kept, at = [data[:8]], 8
    while at < len(data):
        end, name = at + 12 + int.from_bytes(data[at : at + 4]), data[at + 4 : at + 8]
        if name == b"eXIf" and (turn := _orientation(data[at + 8 : end - 4])):
            kept.append(len(turn).to_bytes(4) + name + turn + zlib.crc32(name + turn).to_bytes(4))
        elif not name[:1].islower() or name in _PNG_LOOKS:  # A capital marks what a decoder needs.
            kept.append(data[at:end])
        at = len(data) if name == b"IEND" else end
    return b"".join(kept)


def _jpeg(data: bytes) -> bytes:
    kept, at = [], 0
    while found := _JPEG_MARKER.search(data, at):
        start, marker = found.start(), found[0][1]
        kept.append(data[at:start])
        if marker == 0xD9:  # A phone puts further pictures, or a film, after this end.
            return b"".join([*kept, found[0]])
        at = start + 2 + max(2, int.from_bytes(data[start + 2 : start + 4]))
        body = data[start + 4 : at]
        if body.startswith(b"Exif\0") and (turn := _orientation(body[6:])):
            kept.append(b"\xff\xe1" + (len(turn) + 8).to_bytes(2) + b"Exif\0\0" + turn)
        elif marker < 0xE0 or body.startswith(_JPEG_LOOKS):
            kept.append(data[start:at])
    return b"".join([*kept, data[at:]])


def _orientation(exif: bytes) -> bytes:
    """Exif that says only which way is up. Nothing, if the picture is upright as it is."""
    order = "<" if exif.startswith(b"II") else ">"
    with suppress(struct.error):
        (first,) = struct.unpack_from(f"{order}I", exif, 4)
        for number in range(struct.unpack_from(f"{order}H", exif, first)[0]):
            tag, _, _, value = struct.unpack_from(f"{order}HHIH", exif, first + 2 + 12 * number)
            if tag == _ORIENTATION and 1 < value <= 8:
                return struct.pack(">4sIHHHIHHI", b"MM\0*", 8, 1, _ORIENTATION, 3, 1, value, 0, 0)
    return b""


def _webp(data: bytes) -> bytes:
    kept, at = bytearray(b"WEBP"), 12
    while at < len(data):
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        chunk = data[at : at + 8 + size + size % 2]
        kept += chunk if chunk[:4] in _WEBP_LOOKS else b""
        at += len(chunk)
    if kept[4:8] == b"VP8X":
        kept[12] &= ~0x0C  # The flags that promise Exif and XMP.
    return b"RIFF" + len(kept).to_bytes(4, "little") + kept


def _gif(data: bytes) -> bytes:
    def palette(flags: int) -> int:
        return 3 << ((flags & 7) + 1) if flags & 0x80 else 0

    at = 13 + palette(data[10])
    kept = [data[:at]]
    while data[at : at + 1] in (b"!", b","):
        start, is_frame = at, data[at : at + 1] == b","
        at += 11 + palette(data[at + 9]) if is_frame else 2
        while data[at]:
            at += data[at] + 1
        at += 1
        if is_frame or data[start + 1] == 0xF9 or data.startswith(b"NETSCAPE", start + 3):
            kept.append(data[start:at])
    return b"".join([*kept, b";"])


def _avif(data: bytes) -> bytes:
    """Its parts are found by their offsets, so metadata is blanked where it lies."""
    out = bytearray(data)
    metas = [(start + 4, end) for name, start, end in _boxes(data, 0, len(data)) if name == b"meta"]
    boxes = {name: (start, end) for meta in metas for name, start, end in _boxes(data, *meta)}
    if b"iinf" not in boxes or b"iloc" not in boxes:
        return data
    start, end = boxes[b"iinf"]
    unwanted = set()
    for _, at, _ in _boxes(data, start + (8 if data[start] else 6), end):
        width = 4 if data[at] > 2 else 2
        kind = slice(at + 6 + width, at + 10 + width)
        if data[kind] in (b"Exif", b"mime"):
            unwanted.add(int.from_bytes(data[at + 4 : at + 4 + width]))
            out[kind] = b"free"
    for item, in_idat, offset, length in _extents(data, *boxes[b"iloc"]):
        if item in unwanted:
            offset += boxes.get(b"idat", (0, 0))[0] if in_idat else 0
            out[offset : offset + length] = bytes(len(data[offset : offset + length]))
    return bytes(out)


def _boxes(data: bytes, at: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    while at + 8 <= min(end, len(data)):
        size, name = struct.unpack_from(">I4s", data, at)
        stop = at + size if size >= 8 else end
        yield name, at + 8, stop
        at = stop


def _extents(data: bytes, at: int, end: int) -> Iterator[tuple[int, bool, int, int]]:
    def take(size: int) -> int:
        nonlocal at
        if (at := at + size) > min(end, len(data)):
            raise IndexError
        return int.from_bytes(data[at - size : at])

    version = take(4) >> 24
    (offsets, lengths), (bases, indexes) = divmod(take(1), 16), divmod(take(1), 16)
    width = 4 if version > 1 else 2
    for _ in range(take(width)):
        item, method, _, base = take(width), take(2 if version else 0), take(2), take(bases)
        for _ in range(min(take(2), end - at)):
            take(indexes if version else 0)
            yield item, method & 15 == 1, base + take(offsets), take(lengths)


def _svg(data: bytes) -> bytes:
    def inner(found: re.Match[bytes]) -> bytes:
        content = base64.b64decode(re.sub(rb"&#\w+;", b"", found[3]))
        kind = found[2].decode().replace("jpeg", "jpg")
        return found[1] + base64.b64encode(without_metadata(content, kind))

    return _SVG_PICTURE.sub(inner, _SVG_EXTRAS.sub(b"", data))


_CLEANERS: dict[str, Callable[[bytes], bytes]] = {
    "png": _png,
    "jpg": _jpeg,
    "gif": _gif,
    "webp": _webp,
    "avif": _avif,
    "svg": _svg,
}
