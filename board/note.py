"""A note as it is on disk now, with the lines that a citation names marked."""

from collections.abc import Iterator
from contextlib import suppress

from fastapi import Response

from organism.errors import InputError
from organism.organs.memory.protocol import Note

from .markdown import with_lines_marked
from .pages import Pages, Visit

_REACH = 200
"""How many lines of a note may lie between two that its passages have."""


def add(pages: Pages) -> None:
    @pages.get("/board/note")
    def note(
        visit: Visit,
        source: str = "",
        lines: str = "",
        page: int = 0,
        words: str = "",
        passage: str = "",
    ) -> Response:
        try:
            found = [visit.brain.views.memory.note(source)]
        except InputError as error:
            if not (found := [*_namesakes(visit, source)]):
                return visit.missing(str(error))
        meant = [each for each in found if any(p.id == passage for p in each.passages)] or [
            each for each in found if words and words in _spaced(visit.scrub.text(each.text))
        ]
        shown = []
        for each in meant[:1] or found:
            text = visit.scrub.text(each.text)
            paged = [n for part in each.passages if part.page == page for n in part.lines]
            if not lines:
                paged += [n for part in each.passages if part.id == passage for n in part.lines]
            cited = range(min(paged), max(paged) + 1) if paged else _range(lines)
            marked = _marked(each, text.split("\n"), cited, words)
            shown.append((each, with_lines_marked(text, marked), bool(marked)))
        return visit.page("note.html", notes=shown, sought=bool(lines or words or page or passage))


def _namesakes(visit: Visit, source: str) -> Iterator[Note]:
    """Two folders can each have a note of one name."""
    memory = visit.brain.views.memory
    for root in memory.roots() if source else ():
        with suppress(InputError):
            if (found := memory.note(str(root / source))).source == source:
                yield found


def _range(lines: str) -> range:
    ends = [int(each[:9]) for each in lines.split("-")[:2] if each.isdecimal()]
    return range(ends[0], ends[-1] + 1) if ends else range(0)


def _marked(note: Note, shown: list[str], cited: range, words: str) -> set[int]:
    """Lines of `shown`, from 0. Its text has no front matter, so the file's numbers do not hold."""
    marked = {at for line, at in _aligned(note) if line in cited}
    if not words or any(words in _spaced(shown[at]) for at in marked):
        return marked
    # The note has been edited since it was cited. Other lines have those numbers now.
    return {*[at for at, line in enumerate(shown) if words in _spaced(line)][:1]}


def _aligned(note: Note) -> Iterator[tuple[int, int]]:
    shown, at = [_bare(line) for line in note.text.split("\n")], 0
    for passage in note.passages:
        for number, line in enumerate(passage.text.split("\n"), passage.lines[0]):
            with suppress(ValueError):
                if line := _bare(line):
                    at = shown.index(line, at, at + _REACH) + 1
                    yield min(number, passage.lines[1]), at - 1


def _bare(line: str) -> str:
    """The whole note has embedded text as a quotation, and a passage has it as it is."""
    return _spaced(line).lstrip("> ")


def _spaced(text: str) -> str:
    return " ".join(text.split())
