"""What is printed on a PDF's page: its words, each with its place, and its ruled lines."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as raw

MAX_RULES = 2000

# PDFium puts U+FFFE or U+0002 for a hyphen that ends a line, and no line break after it.
_WORD = re.compile("(\\s*)([^\\s\ufffe\x02]+[\ufffe\x02]?)")
_FIXED_PITCH = re.compile(rb"mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon", re.IGNORECASE)
_BOLD = re.compile(rb"bold|black|cmbx|sfbx|-medi", re.IGNORECASE)
_THICKEST_RULE = 3
TIDY = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys(range(32), " "),
    0xFFFE: "-",
    2: "-",
    0xF0B7: "•",
    0xF0A7: "•",
    0x7F: "•",
}


class Font(NamedTuple):
    size: float
    fixed: bool
    bold: bool


@dataclass(slots=True)
class PrintedWord:
    """Or the part of one that stands on one baseline."""

    text: str
    left: float
    right: float
    y: float
    font: Font
    spaced: bool
    """A space or a line break comes before it."""
    upright: bool = True
    struck: bool = False


class Rule(NamedTuple):
    at: float
    """The height of one that runs across, or the distance from the left of one that runs down."""
    start: float
    end: float

    def spans(self, place: float) -> bool:
        return self.start - 1 <= place <= self.end + 1


class PrintedPage(NamedTuple):
    words: list[PrintedWord]
    across: list[Rule]
    down: list[Rule]


def printed(page: Any, text: Any) -> PrintedPage:
    across: list[Rule] = []
    down: list[Rule] = []
    for left, bottom, right, top in _strokes(page):
        if right - left > _THICKEST_RULE:
            across.append(Rule((bottom + top) / 2, left, right))
        elif top - bottom > _THICKEST_RULE:
            down.append(Rule((left + right) / 2, bottom, top))
    across, down = _joined(across), _joined(down)
    if len(across) + len(down) > MAX_RULES:  # A drawing, in which every word is near some line.
        across, down = [], []
    annotated = list(_annotated_strikes(page))
    words = list(_Reader(text, across + annotated).words())
    for rule in across + annotated:
        crossed = [w for w in words if _crosses(rule, (w.left + w.right) / 2, w.y, w.font.size)]
        # A line that runs on past the words, as in a chart, does not strike them.
        if crossed and rule.end - rule.start < _width(crossed) + 2 * crossed[0].font.size:
            for word in crossed:
                word.struck = True
    return PrintedPage(words, across, down)


def _joined(rules: list[Rule]) -> list[Rule]:
    """Word processors draw a table's line one cell at a time."""
    whole: list[Rule] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.at, 1), rule.start)):
        if whole and abs(whole[-1].at - rule.at) < 0.1 and whole[-1].spans(rule.start):
            whole[-1] = whole[-1]._replace(end=max(rule.end, whole[-1].end))
        else:
            whole.append(rule)
    return whole


def _width(words: list[PrintedWord]) -> float:
    return max(word.right for word in words) - min(word.left for word in words)


def _crosses(rule: Rule, x: float, y: float, size: float) -> bool:
    return 0.15 * size < rule.at - y < 0.48 * size and rule.start < x < rule.end


def _strokes(page: Any) -> Iterator[tuple[float, ...]]:
    """The bounds of each thin line, and of each side of an outlined box."""
    bounds = [ctypes.c_float() for _ in range(4)]
    outlined = ctypes.c_int()
    for index in range(raw.FPDFPage_CountObjects(page)):
        shape = raw.FPDFPage_GetObject(page, index)
        if raw.FPDFPageObj_GetType(shape) != raw.FPDF_PAGEOBJ_PATH:
            continue
        raw.FPDFPageObj_GetBounds(shape, *bounds)
        left, bottom, right, top = (bound.value for bound in bounds)
        raw.FPDFPath_GetDrawMode(shape, ctypes.c_int(), outlined)
        if min(right - left, top - bottom) <= _THICKEST_RULE:
            yield left, bottom, right, top
        elif outlined.value and raw.FPDFPath_CountSegments(shape) in (4, 5):
            yield from ((left, y, right, y) for y in (bottom, top))
            yield from ((x, bottom, x, top) for x in (left, right))


def _annotated_strikes(page: Any) -> Iterator[Rule]:
    """What a reader struck out with a PDF viewer's tool."""
    quad = raw.FS_QUADPOINTSF()
    for index in range(min(raw.FPDFPage_GetAnnotCount(page), MAX_RULES)):
        note = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            for line in range(min(raw.FPDFAnnot_CountAttachmentPoints(note), 200)):
                raw.FPDFAnnot_GetAttachmentPoints(note, line, quad)
                yield Rule((quad.y1 + quad.y3) / 2, min(quad.x1, quad.x3), max(quad.x2, quad.x4))
        raw.FPDFPage_CloseAnnot(note)


class _Reader:
    """Each call to PDFium costs, so a word is taken letter by letter only where it changes."""

    def __init__(self, text: Any, rules: list[Rule]) -> None:
        self.content, self.text, self.rules = text.get_text_range(), text.raw, rules
        self.shifted = _units(self.content) != text.count_chars()
        """Whether the text lacks some of the page's characters, and so is numbered otherwise."""
        self.x, self.y, self.box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
        self.fonts: dict[bytes, tuple[Font, bool]] = {}

    def words(self) -> Iterator[PrintedWord]:
        at = units = 0
        for found in _WORD.finditer(self.content):
            units += _units(self.content[at : found.start(2)])
            at, letters = found.start(2), found[2]
            spaced = bool(found[1]) or self.content[at - 1] in "\ufffe\x02"
            whole, even = self._word(letters, units, spaced)
            if even and not (self.rules and self._is_ruled(whole)):
                yield whole
                continue
            singles: list[PrintedWord] = []
            offset = units
            for letter in letters:
                singles.append(self._word(letter, offset, spaced and not singles)[0])
                offset += _units(letter)
            for _, alike in groupby(singles, key=self._setting):
                first, *rest = alike
                first.text += "".join(letter.text for letter in rest)
                first.right = max(letter.right for letter in (first, *rest))
                yield first

    def _is_ruled(self, word: PrintedWord) -> bool:
        """Whether a part of it may be struck."""
        return any(
            rule.start < word.right and word.left < rule.end
            for rule in self.rules
            if 0.1 < (rule.at - word.y) / word.font.size < 0.5
        )

    def _setting(self, letter: PrintedWord) -> tuple[int, bool]:
        x, y, size = (letter.left + letter.right) / 2, letter.y, letter.font.size
        return round(y) * letter.upright, any(_crosses(rule, x, y, size) for rule in self.rules)

    def _word(self, letters: str, offset: int, spaced: bool) -> tuple[PrintedWord, bool]:
        """The word, and whether it is all in one run, which has one font and one baseline."""
        first, last = offset, offset + _units(letters[:-1])
        if self.shifted:
            first = raw.FPDFText_GetCharIndexFromTextIndex(self.text, first)
            last = raw.FPDFText_GetCharIndexFromTextIndex(self.text, last)
        raw.FPDFText_GetCharOrigin(self.text, first, self.x, self.y)
        left, y = self.x.value, self.y.value
        raw.FPDFText_GetLooseCharBox(self.text, last, self.box)
        run = bytes(raw.FPDFText_GetTextObject(self.text, first))
        font, upright = self._font(first, run)
        word = PrintedWord(letters.translate(TIDY), left, self.box.right, y, font, spaced, upright)
        return word, not upright or run == bytes(raw.FPDFText_GetTextObject(self.text, last))

    def _font(self, index: int, run: bytes) -> tuple[Font, bool]:
        """The character's font as printed, and whether it runs from left to right."""
        if run not in self.fonts:
            matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(200)
            raw.FPDFText_GetMatrix(self.text, index, matrix)
            raw.FPDFText_GetFontInfo(self.text, index, name, len(name), ctypes.c_int())
            size = abs(raw.FPDFText_GetFontSize(self.text, index)) * math.hypot(matrix.c, matrix.d)
            fixed, bold = (bool(kind.search(name.value)) for kind in (_FIXED_PITCH, _BOLD))
            font = Font(max(round(size, 1), 1), fixed, bold)
            self.fonts[run] = font, abs(matrix.b) < 0.1 * abs(matrix.a)
        return self.fonts[run]


def _units(text: str) -> int:
    """PDFium counts in UTF-16."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2
