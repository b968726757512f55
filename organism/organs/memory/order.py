"""A folder's reading order: its SUMMARY.md if it has one, then file names as people count."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from organism.disk.files import read_text
from organism.errors import InputError

_CONTENTS = "SUMMARY.md"
_LINK = re.compile(r"\]\(<?([^()<>#\n]+)")
_OPENERS = ("readme", "index")


def is_contents(path: Path, text: str) -> bool:
    """Whether the file is a book's list of chapters, which matches every query and answers none."""
    if path.name != _CONTENTS:
        return False
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    return 2 * sum(bool(_LINK.search(line)) for line in lines) > len(lines)


def reading_order(paths: Iterable[str]) -> list[str]:
    """The notes in order. Those that a SUMMARY.md lists stand, in its order, where it does."""
    notes = [Path(path) for path in paths]
    keys = {str(note): tuple(map(_natural, note.with_suffix("").parts)) for note in notes}
    for contents in (note for note in notes if note.name == _CONTENTS):
        folder = tuple(map(_natural, contents.parent.parts))
        for number, chapter in enumerate(_chapters(contents)):
            if chapter in keys:
                keys[chapter] = (*folder, (0, f"{number:09}"))
    return sorted(keys, key=lambda path: (keys[path], path))


def _chapters(contents: Path) -> list[str]:
    try:
        links = _LINK.findall(read_text(contents))
    except InputError:
        return []
    linked = (os.path.normpath(contents.parent / unquote(link.strip())) for link in links)
    return list(dict.fromkeys(linked))


def _natural(name: str) -> tuple[int, str]:
    folded = name.casefold()
    return 1 if folded in _OPENERS else 2, re.sub(r"[0-9]+", lambda n: n[0].zfill(12), folded)
