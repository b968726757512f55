"""Bytes as people save them, to text with one kind of line end and one Unicode form."""

import re
import unicodedata
from contextlib import suppress

# Left to choose among all that it knows, chardet takes a lone £ or ½ for a DOS or Baltic letter.
_ENCODINGS = """utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1250 cp1251
    cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 mac-roman iso8859-2 koi8-r koi8-u cp866 cp932
    euc-jp gb18030 big5 cp949"""
# A terminal's colours and links. Left in, their last characters would join the next word.
_TERMINAL = re.compile(r"\x1b(?:\[[0-9;:?]*[A-Za-z]|\(B|\]8;[^\x07\x1b\n]*(?:\x07|\x1b\\))")


def decode(data: bytes, declared: str | None = None) -> str:
    """Return NFC text with `\\n` line ends. Raises ValueError if the bytes are not text.

    `declared` is the encoding that the file names. Files that were saved again often name the
    wrong one, so valid UTF-8 overrules it. A terminal's colour codes are removed.
    """
    text = _TERMINAL.sub("", _characters(data, declared)).replace("\0", "").removesuffix("\x1a")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text.lstrip("\ufeff"))


def _characters(data: bytes, declared: str | None) -> str:
    # What is known needs no detector, whose start would add a tenth of a second to every command.
    for known in ("utf-8", declared):
        if known and b"\0" not in data:
            with suppress(UnicodeError, LookupError):
                return data.decode(known)
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS.split())
    if not found["encoding"]:
        raise ValueError("it holds binary data, not text")
    return data.decode(found["encoding"])
