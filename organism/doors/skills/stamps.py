"""Know an installed file by its last line, which says whose it is and hashes the rest.

So there is no list of installed files to lose, or to fall out of step with the disk.
"""

import re
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from organism.disk.files import read_text
from organism.errors import InputError

_STAMP = re.compile(r"^<!-- brain install: (\S+) ([0-9a-f]{16}) -->$\n?", re.MULTILINE)


@dataclass(frozen=True)
class Stamp:
    owner: str
    edited: bool
    text: str


def stamped(text: str, owner: str) -> str:
    text += "\n"
    return f"{text}<!-- brain install: {owner} {_digest(text)} -->\n"


def read_stamp(file: Path) -> Stamp | None:
    """None unless we wrote this file. We make no links, so a link is someone else's."""
    if file.is_symlink() or not file.is_file():
        return None
    try:
        text = read_text(file)
    except InputError:
        return None
    if not (found := _STAMP.search(text)):
        return None
    rest = text[: found.start()] + text[found.end() :]
    return Stamp(found[1], _digest(rest) != found[2], text)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]
