"""Raised, lowered and struck text and tick boxes, written as the notes' Markdown.

A reader marks them as it goes, and calls `finish` once. What a raised figure means depends on the
rest of the document, and the marks are Unicode noncharacters so that escaping passes over them.
"""

import re
from typing import NamedTuple

from organism.text import inline


class Mark(NamedTuple):
    open: str
    close: str

    def around(self, text: str) -> str:
        if not (core := text.strip()):
            return text
        before, _, after = text.partition(core)
        return f"{before}{self.open}{core}{self.close}{after}"

    def pattern(self, inside: str = "") -> str:
        return f"{self.open}({inside or f'[^{self.open}{self.close}]*'}){self.close}"


RAISED, LOWERED = Mark("\ufdd0", "\ufdd1"), Mark("\ufdd2", "\ufdd3")
STRUCK = Mark("\ufdd4", "\ufdd5")
UNTICKED, TICKED = "☐", "☒"

_MARKS = re.compile("[\ufdd0-\ufdd5]")
_NOTES_SYNTAX = re.compile(r"\\.|\$|(?<=:):(?= |$)|\^(?=\[)")
_FRACTION = re.compile(RAISED.pattern(r"\d+") + " ?[/⁄] ?" + LOWERED.pattern(r"\d+"))
_ONLY_STYLE = re.compile("(?<=\\d)" + RAISED.pattern("st|nd|rd|th|er|re|ème|[ºª°]"))
_BOX = re.compile(r"^([ \t>]*+)(?:(?:-|\d+[.)]) +)?([☐☑☒])\ufe0f? *(?=\S)(?!.*[☐☑☒])")
_FENCE = re.compile(r"[ \t>]*(?:(?:-|\d+[.)]) +)?(`{3,})[^`]*")


def escape(text: str) -> str:
    """Markdown on one line that a note's parser reads as this text."""
    return _escape_notes_syntax(inline.escape(text))


def escape_inside(text: str) -> str:
    """As `escape`, for a part of a line."""
    return _escape_notes_syntax(inline.escape_inside(re.sub(r"\s+", " ", text)))


def unmarked(text: str) -> str:
    return _MARKS.sub("", text)


def joined(text: str) -> str:
    """Programs split a run of one style anywhere, so `-` and `12` may be raised separately."""
    for mark in (STRUCK, RAISED, LOWERED):
        text = text.replace(mark.close + mark.open, "")
    return text


def finish(markdown: str) -> str:
    """Turn the marks into Markdown, and a line that opens with a tick box into a task."""
    if not _MARKS.search(markdown) and not re.search("[☐☑☒]", markdown):
        return markdown
    lines, fence = [], ""
    for line in markdown.split("\n"):
        if (found := _FENCE.fullmatch(line)) and found[1].startswith(fence):
            fence = "" if fence else found[1]
        lines.append(unmarked(line if fence else _written(line)))
    return "\n".join(lines)


def _written(line: str) -> str:
    line = _BOX.sub(lambda box: f"{box[1]}- [{' ' if box[2] == UNTICKED else 'x'}] ", line)
    line = _ONLY_STYLE.sub(r"\1", _FRACTION.sub(_fraction, joined(line)))
    line = re.sub(RAISED.pattern("[®™°′″]+"), r"\1", line)
    line = re.sub(RAISED.pattern(), r"<sup>\1</sup>", line)
    line = re.sub(LOWERED.pattern(), r"<sub>\1</sub>", line)
    return re.sub(STRUCK.pattern(), _struck, line)


def _fraction(found: re.Match[str]) -> str:
    whole = found.string[: found.start()][-1:].isdigit()
    return f"{' ' * whole}{found[1]}/{found[2]}"


def _struck(found: re.Match[str]) -> str:
    """Markdown does not open or close `~~` between a letter and a sign, so a space parts them."""
    text = found[1].strip("~ ")
    before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
    left = " " * (before == "~" or (before.isalnum() and not text[:1].isalnum()))
    right = " " * (after == "~" or (after.isalnum() and not text[-1:].isalnum()))
    return f"{left}~~{text}~~{right}" if text else ""


def _escape_notes_syntax(markdown: str) -> str:
    return _NOTES_SYNTAX.sub(lambda s: s[0] if len(s[0]) == 2 else f"\\{s[0]}", markdown)
