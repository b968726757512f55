"""Turn a topic's notes into a menu that is short enough to choose from."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

FEWEST = 3
MOST = 30
_RANGES = 20
_RANGE_END = 36
# A name's month, or its start up to the first number; then, more coarsely, its first word.
_PREFIXES = (re.compile(r"\d{4}-\d\d(?=-\d\d)|\D*\d+|[^-_. ]*"), re.compile(r"[^-_. ]*"))

Menu = dict[str, list[int]]
"""Each entry's name, with its passages' rows, both in reading order."""


class MenuNote(NamedTuple):
    source: str
    title: str
    chapter: str | None
    passages: list[int]


def by_note(notes: Sequence[MenuNote]) -> Menu:
    """A book's chapters; else the titles; else, if those are too many, the notes in groups."""
    if len({note.chapter for note in notes} - {None, ""}) >= FEWEST:
        chapters = _gather(notes, lambda note: note.chapter or note.title)
        if len(chapters) <= MOST:
            return chapters
        return _gather(notes, lambda note: note.chapter or "Other notes")
    titles = _gather(notes, lambda note: note.title)
    if len(titles) <= MOST:
        return titles
    for menu in (_by_folder(notes), *(_by_prefix(notes, pattern) for pattern in _PREFIXES)):
        if FEWEST <= len(menu) <= MOST:
            return menu
    folders = _by_folder(notes, loose="Other notes")
    return folders if FEWEST < len(folders) <= MOST else titles


def shortened(menu: Menu) -> Menu:
    """The menu or, if it is too long, ranges of it, named like an encyclopedia's volumes."""
    if len(menu) <= MOST:
        return menu
    names = list(menu)
    size = -(-len(names) // _RANGES)
    ranges: Menu = {}
    for run in (names[start : start + size] for start in range(0, len(names), size)):
        name = run[0] if len(run) == 1 else f"{_clipped(run[0])} – {_clipped(run[-1])}"
        if name in ranges:
            name = f"{name} ({len(ranges) + 1})"
        ranges[name] = list(dict.fromkeys(row for entry in run for row in menu[entry]))
    return ranges


def _by_folder(notes: Sequence[MenuNote], loose: str | None = None) -> Menu:
    levels = zip(*(note.source.split("/")[:-1] for note in notes), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))

    def name(note: MenuNote) -> str:
        first, *rest = note.source.split("/")[shared:]
        words = re.sub(r"(?<!\d)[-_]|[-_](?!\d)", " ", first).strip() or first
        return words[0].upper() + words[1:] if rest else loose or note.title

    return _gather(notes, name)


def _by_prefix(notes: Sequence[MenuNote], pattern: re.Pattern[str]) -> Menu:
    """Files such as ch04-01 and ch04-02, under the first one's title; daily notes by month."""

    def prefix(note: MenuNote) -> str:
        stem = note.source.rpartition("/")[2].rpartition(".")[0].casefold()
        return found[0] if (found := pattern.match(stem)) else stem

    sizes = Counter(map(prefix, notes))
    if 2 * max(sizes.values()) > len(notes):
        return {}
    names: dict[str, str] = {}
    for note in notes:
        start = prefix(note)
        if re.fullmatch(r"\d{4}-\d\d", start) or (start.isalpha() and sizes[start] > 1):
            names[start] = start.capitalize()
        names.setdefault(start, note.title)
    return _gather(notes, lambda note: names[prefix(note)])


def _gather(notes: Sequence[MenuNote], name: Callable[[MenuNote], str]) -> Menu:
    menu: Menu = {}
    for note in notes:
        menu.setdefault(name(note), []).extend(note.passages)
    return menu


def _clipped(name: str) -> str:
    return name if len(name) <= _RANGE_END else f"{name[:_RANGE_END].rsplit(' ', 1)[0]}…"
