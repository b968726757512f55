"""A folder's reading order: its SUMMARY.md if it has one, then file names as people count."""

# ruff: noqa: PTH119, PTH120, PTH122
# Paths are strings here: this runs for every file, where pathlib is slow.

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from organism.disk.files import read_text
from organism.errors import InputError

_CONTENTS = "SUMMARY.md"
_LINK = re.compile(r"\]\(<?([^()<>#\n]+)")
_ENTRY = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(<?([^()<>#]*)")
_OPENERS = ("readme", "index")


def is_contents(path: Path, text: str) -> bool:
    """Whether the file is a book's list of chapters, which matches every query and answers none."""
    if path.name != _CONTENTS:
        return False
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    return 2 * sum(bool(_LINK.search(line)) for line in lines) > len(lines)


def reading_order(paths: Iterable[str]) -> dict[str, str | None]:
    """The notes in order, each with the chapter that a SUMMARY.md puts it in.

    Those that a SUMMARY.md lists stand, in its order, where it does.
    """
    keys = {path: _key(os.path.splitext(path)[0]) for path in paths}
    chapters = {}
    for contents in sorted(path for path in keys if os.path.basename(path) == _CONTENTS):
        folder = _key(os.path.dirname(contents))
        for number, (path, chapter) in enumerate(_chapters(Path(contents)).items()):
            if path in keys:
                keys[path] = (*folder, (0, f"{number:09}"))
                chapters[path] = chapter
    return {path: chapters.get(path) for path in sorted(keys, key=lambda p: (keys[p], p))}


def _chapters(contents: Path) -> dict[str, str]:
    """Each linked file, with the name of the outermost entry that it is listed under."""
    try:
        lines = read_text(contents).expandtabs(4).split("\n")
    except InputError:
        return {}
    listed: dict[str, str] = {}
    chapter, margin = "", None
    for line in lines:
        if entry := _ENTRY.search(line[:1000]):
            indent = len(line) - len(line.lstrip())
            if margin is None or indent <= margin:
                chapter, margin = " ".join(re.sub(r"[`*\\]", "", entry[1]).split()), indent
            path = os.path.normpath(contents.parent / unquote(entry[2].strip()))
            listed.setdefault(path, chapter)
    return listed


def _key(path: str) -> tuple[tuple[int, str], ...]:
    padded = re.sub(r"[0-9]+", lambda number: number[0].zfill(12), path.casefold())
    return tuple((1 if name in _OPENERS else 2, name) for name in padded.split("/") if name)
