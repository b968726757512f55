"""A page's words as lines, with what is raised, lowered, struck or set as a fraction marked."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from organism.organs.memory.formats.margins import PrintedLine, body_size
from organism.organs.memory.formats.markup import LOWERED, RAISED, STRUCK, joined
from organism.organs.memory.formats.pdf_page import PrintedPage, PrintedWord, Rule

Row = list[PrintedWord]

_LONGEST_TERM = 40
_SIMPLE = re.compile(r"[\d.]+|[^\W\d]")


def rows(page: PrintedPage) -> list[Row]:
    """In the order in which they were printed, which keeps columns apart."""
    found: list[Row] = []
    for word in _with_fractions(page):
        if found and _continues(found[-1], word):
            found[-1].append(word)
        else:
            found.append([word])
    return found


def line(row: Row, page: int) -> PrintedLine:
    base = _base(row)
    fixed = sum(len(w.text) * (1 if w.font.fixed else -9) for w in row) > 0
    return PrintedLine(text(row), page, row[0].left, row[-1].right, base.y, base.font.size, fixed)


def text(row: Row) -> str:
    base, parts, marked = _base(row), [], False
    for before, word in zip([row[0], *row], row, strict=False):
        shift = (word.y - base.y) / base.font.size
        small = word.upright and word.font.size < 0.92 * base.font.size
        mark = (RAISED if shift > 0.15 else LOWERED if shift < -0.07 else None) if small else None
        # PDFium takes a change of baseline for a space.
        touching = (mark or marked) and word.left - before.right < 0.12 * base.font.size
        written, marked = mark.around(word.text) if mark else word.text, bool(mark)
        parts.append(" " * (word.spaced and not touching))
        parts.append(STRUCK.around(written) if word.struck else written)
    whole = re.sub(f"{STRUCK.close} {STRUCK.open}", " ", joined("".join(parts))).strip()
    whole = re.sub(f"{RAISED.close} {RAISED.open}|{LOWERED.close} {LOWERED.open}", " ", whole)
    whole = whole.replace(f"L{RAISED.around('A')}TEX", "LaTeX")
    return unicodedata.normalize("NFC", re.sub("\xad$", "-", whole).replace("\xad", ""))


def with_footnotes(lines: list[PrintedLine], rules: Sequence[Rule]) -> list[PrintedLine]:
    """Raise the number that opens a footnote, where it is printed on the line."""
    labels: set[str] = set()
    size, found = body_size(lines), []
    for each in lines:
        label, _, rest = each.text.partition(" ")
        if label.rstrip(".") in labels and rest:
            ruled = any(_sets_off(rule, each) for rule in rules)
            lowest = not any(other.y < each.y and other.size > each.size for other in lines[:-1])
            if lowest and (ruled or each.size < 0.95 * size):
                each = each._replace(text=f"{RAISED.around(label.rstrip('.'))} {rest}")
        labels.update(re.findall(RAISED.pattern(r"\d+"), each.text))
        found.append(each)
    return found


def _sets_off(rule: Rule, note: PrintedLine) -> bool:
    """Whether it is the short rule above a page's footnotes."""
    above = 0 < rule.at - note.y < 12 * note.size
    return (
        above and abs(rule.start - note.left) < 2 * note.size and 50 < rule.end - rule.start < 200
    )


def _base(row: Row) -> PrintedWord:
    """A word on the line's own baseline, and of its usual size."""
    if all(word.y == row[0].y and word.font is row[0].font for word in row):
        return row[0]
    weights: Counter[tuple[int, float]] = Counter()
    for word in row:
        weights[round(word.y), word.font.size] += round(len(word.text) * word.font.size**3)
    usual = max(weights, key=weights.__getitem__)
    return next(word for word in row if (round(word.y), word.font.size) == usual)


def _continues(row: Row, word: PrintedWord) -> bool:
    last = row[-1]
    if not (word.upright or last.upright):
        return abs(word.left - last.left) < word.font.size / 2
    large = max(row[-3:], key=lambda other: other.font.size)
    return abs(word.y - large.y) < 0.62 * max(word.font.size, large.font.size)


def _with_fractions(page: PrintedPage) -> list[PrintedWord]:
    """Write what stands over and under a bar on one line, as `(a + b)/2`."""
    words = list(page.words)
    for bar in sorted(page.across, key=lambda rule: rule.end - rule.start):
        if _with_root(bar, words):
            continue
        near = [at for at, word in enumerate(words) if _is_at(bar, word)]
        if not 1 < len(near) <= _LONGEST_TERM or near[-1] - near[0] >= len(near):
            continue
        start, end = near[0], near[-1] + 1
        above = [word for word in words[start:end] if word.y > bar.at]
        below = words[start + len(above) : end]
        # An underline or a table's rule has no text level with it, just before or after.
        beside = words[max(start - 1, 0) : start] + words[end : end + 1]
        level = [word for word in beside if _is_beside(bar, word)]
        if above and below and level and all(word.y < bar.at for word in below):
            written = f"{_term(above)}/{_term(below)}"
            struck = all(word.struck for word in above)
            words[start:end] = [
                replace(
                    level[0],
                    text=written,
                    left=bar.start,
                    right=bar.end,
                    spaced=True,
                    struck=struck,
                )
            ]
    return words


def _with_root(bar: Rule, words: list[PrintedWord]) -> bool:
    """Put brackets round what is under the bar, if it is a root's."""
    for at, sign in enumerate(words):
        if sign.text[-1] != "√" or math.hypot(sign.right - bar.start, (sign.y - bar.at) / 5) > 4:
            continue
        following = words[at + 1 : at + _LONGEST_TERM]
        if under := list(takewhile(lambda w: w.y < bar.at and bar.spans(w.right), following)):
            written = sign.text + _term(under)
            whole = replace(_base(under), text=written, left=sign.left, right=bar.end)
            words[at : at + 1 + len(under)] = [replace(whole, spaced=sign.spaced)]
            return True
    return False


def _is_at(bar: Rule, word: PrintedWord) -> bool:
    reach = 1.3 * word.font.size
    return abs(word.y - bar.at) < reach and bar.spans(word.left) and bar.spans(word.right)


def _is_beside(bar: Rule, word: PrintedWord) -> bool:
    gap = max(bar.start - word.right, word.left - bar.end) / word.font.size
    return -0.2 < gap < 1.2 and 0.1 < (bar.at - word.y) / word.font.size < 0.5


def _term(words: Row) -> str:
    written = text(words)
    return written if _SIMPLE.fullmatch(written) else f"({written})"
