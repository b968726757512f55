"""A person's notes, articles and posts as they really are, to hold the product against."""

import json
import re
import struct
import tarfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

SUBJECTS = {
    "herons": "wade in shallows|nest in tall alders|stab at eels|fly with folded necks",
    "kilns": "cool through the night|crack damp clay|burn split pine|need thick brick walls",
    "looms": "hold the warp taut|take days to thread|weave plain linen|creak in dry weather",
    "glaciers": "carve wide valleys|carry loose boulders|calve into fjords|creep downhill slowly",
}
TARGETS = ("site", "folder", "linkedin", "devto")
MARKER = re.compile(r"mark[a-z]{3}ed")
PHOTO, NAMESAKE = "markzzyed", "markzzzed"
"""In a public picture's metadata, and in the pixels of an excluded one of the same name."""
_STAMP = re.compile(r"stamp([a-z]{3})[a-z]{3}")
_ALREADY_OUT = re.compile(r"(articles|published|site|outbox)/|.*/deliveries\.json")
"""What the person wrote, and the record of what left while it was public."""


class Fault(AssertionError):
    def __init__(self, kind, detail):
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


def letters(number):
    """Figures would be checked as claims."""
    return "".join(chr(97 + number // 26**place % 26) for place in (2, 1, 0))


def picture(pixels, comment=""):
    """A PNG in which both words can be found, since it is not compressed."""
    row = pixels.encode()
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", len(row), 1, 8, 0, 0, 0, 0))]
    chunks += [(b"tEXt", b"Comment\0" + comment.encode())] * bool(comment)
    chunks += [(b"IDAT", zlib.compress(b"\0" + row, 0)), (b"IEND", b"")]
    framed = (
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


@dataclass
class Note:
    file: Path
    subject: str
    marker: str
    """In each of its sentences. A copy has its original's."""
    state: str = "open"
    """Or `withheld`, or `deleted`."""


@dataclass
class Article:
    name: str
    file: Path | None
    """Within the workspace if it is relative. None once it is deleted."""
    family: str
    """The name of the article that it was first copied from, or its own."""
    slug: str | None = None
    posts: dict = field(default_factory=dict)
    """By target, the address and the stamp of what is meant to be there."""
    superseded: list = field(default_factory=list)


def stamped(text, stamp):
    """Each delivery says which article it is, and which version of it."""
    if _STAMP.search(text):
        return _STAMP.sub(stamp, text)
    return with_sentence(text, f"I call this {stamp}.")


def with_sentence(text, sentence):
    return re.sub(r"(?m)^# .*\n", lambda title: f"{title[0]}\n{sentence}[^own]\n", text, count=1)


def retitled(text, title):
    return re.sub(r"(?m)^# .*", f"# {title}", text, count=1)


def posts(workspace, forem):
    """What each target shows, by target and address."""
    outbox = workspace / "outbox"
    files = {
        "site": workspace.glob("site/posts/*/index.html"),
        "folder": outbox.glob("*.md"),
        "linkedin": outbox.glob("*.linkedin.txt"),
    }
    found = {
        (target, str(file.relative_to(workspace))): file.read_text()
        for target in files
        for file in files[target]
    }
    return found | {("devto", str(each["id"])): json.dumps(each) for each in forem.articles}


def owners(text):
    return set(_STAMP.findall(text))


def text_under(*folders):
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    kept = (file for file in files if not {".brain", ".git"} & {*file.parts})
    return "\n".join(file.read_bytes().decode(errors="ignore") for file in kept)


def packed(archive):
    """A backup's files that hold what was taken from the notes."""
    with tarfile.open(archive) as tar:
        return {
            each.name: tar.extractfile(each).read().decode(errors="ignore")
            for each in tar
            if each.isfile() and not _ALREADY_OUT.match(each.name)
        }
