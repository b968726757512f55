"""Bytes as people save them, to text with one kind of line end and one Unicode form."""

import codecs
import re
import unicodedata
from contextlib import suppress

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 65_536
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_STRAY = re.compile("[\udc80-\udcff]")
_LATIN = ("cp1252", "mac_roman", "cp1250", "cp1254")
_OTHERS = "cp1251 koi8_r cp866 cp932 euc_jp gb18030 big5 cp949 cp1253 cp1255 cp1256 cp874"
_ALPHABETS = (
    "àâæçéèêëîïôœùûüÿ äöüßé áéíñóúüªº áàâãçéêíóôõúªº àèéìòóù åäöé æøåé áðéíóúýþæö "
    "ąćęłńóśźż áčďéěíňóřšťúůýž áéíóöőúüű čćđšž ăâîşţ çğıöşüâi\u0307"
)
_MISREAD = re.compile(
    r"[\x80-\x9f\ufffd]|(?<=[a-z])[À-ÖØ-ÞŒŠŽŸ]|(?<!\w)[ÐÑÒÓÕ](?!\w)"
    r"|(?<=[^\W\d])(?:[^\w\0-\x7f’‘´–—…·\xa0\xad]|[¹³¼½¾])(?=[^\W\d])|[‚„‡ˆ˜¸˘˙˚˝˛ˇ](?!\w)"
)


def decode(data: bytes, declared: str | None = None) -> str:
    """Return NFC text with `\\n` line ends. Raises ValueError if the bytes are not text.

    `declared` is the encoding that the file names. Files that were saved again often name the
    wrong one, so a byte order mark or valid UTF-8 overrules it.
    """
    text = _characters(data, declared).removesuffix("\x1a")
    if "\0" in text:
        raise ValueError("it holds binary data, not text")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text.lstrip("\ufeff"))


def _characters(data: bytes, declared: str | None) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if b"\0" in data:
        with suppress(UnicodeDecodeError):
            text = data.decode()
            # Text copied from a terminal or a database can hold a few.
            if text.count("\0") <= len(text) // 50 and not _CONTROL.search(text.replace("\0", "")):
                return text.replace("\0", "")
        return _unmarked_utf16(data)
    if not (declared and data.isascii() and b"\x1b$" in data):  # ISO-2022 is all ASCII.
        with suppress(UnicodeDecodeError):
            return data.decode()
    text = data.decode(errors="surrogateescape")
    strays = len(_STRAY.findall(text))
    sound = len(text) - len(text.encode("ascii", "ignore")) - strays
    if sound > 2 * strays or (sound and sound >= strays and not _is_dense(data)):
        # UTF-8 into which something was pasted from an older program.
        return _STRAY.sub(lambda s: bytes([ord(s[0]) & 255]).decode("cp1252", "replace"), text)
    if declared:
        with suppress(LookupError, UnicodeError):
            return data.decode(declared)
    if len(_CONTROL.findall(text)) > len(text) // 50:
        raise ValueError("it holds binary data, not text")
    return _legacy(data)


def _unmarked_utf16(data: bytes) -> str:
    """Spaces and line ends put their zero bytes all on one side, whatever the script."""
    big, little = data[::2].count(0), data[1::2].count(0)
    with suppress(UnicodeDecodeError):
        text = data.decode("utf-16-be" if big > little else "utf-16-le")
        spaced = sum(map(text.count, " \r\n")) > len(text) // 500
        if (spaced or text.isascii()) and not _CONTROL.search(text):
            return text
    raise ValueError("it holds binary data, not text")


def _is_dense(data: bytes) -> bool:
    """Whether the bytes above ASCII make whole words, as they do outside the Latin script."""
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", data)]
    return 3 * sum(size for size in runs if size > 2) > sum(runs) > 3


def _legacy(data: bytes) -> str:
    if _is_dense(data):
        from charset_normalizer import from_bytes

        # English and code between the words in question would drown the evidence.
        words = b" ".join(word for word in data.split() if not word.isascii())
        with suppress(UnicodeDecodeError):
            # Short Japanese is also valid Korean, but only as letters that never stand alone.
            japanese = data.decode("euc_jp")
            if len(re.findall("[ぁ-ん]", japanese)) > len(words) // 8:
                return japanese
        if best := from_bytes(words, cp_isolation=_OTHERS.split()).best():
            return data.decode(best.encoding, "replace")
        if _oddness(data[:_SAMPLE].decode("cp1252", "replace")) > len(words[:_SAMPLE]) // 20:
            raise ValueError("its encoding cannot be told")
    start = max(0, len(data) - len(data.lstrip(bytes(range(128)))) - 1)
    sample = data[start : start + _SAMPLE]
    encoding = min(_LATIN, key=lambda name: _oddness(sample.decode(name, "replace")))
    return data.decode(encoding, "replace")


def _oddness(text: str) -> int:
    """Counts the signs of a wrong Latin code page, which statistics miss in mostly ASCII text."""
    letters = [letter for letter in re.findall(r"[^\W\d\0-\x7f]", text.lower()) if letter.isalpha()]
    foreign = min(sum(letter not in known for letter in letters) for known in _ALPHABETS.split())
    return 3 * len(_MISREAD.findall(text)) + foreign
