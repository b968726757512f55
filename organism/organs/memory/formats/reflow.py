"""Printed lines, back into the headings, paragraphs and lists that they were set from."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from organism.organs.memory.formats.document import fenced
from organism.organs.memory.formats.margins import PrintedLine, body_size
from organism.organs.memory.formats.markup import RAISED, STRUCK, escape
from organism.text.boundaries import ends

_BULLET = re.compile(r"[•◦▪●■‣] *|(?=[☐☑☒])|[-–*] +|(\d{1,2}[.)]) +")
_FINISHED = re.compile(rf"""[.!?:。！？]["'”’)\]]?(?:{RAISED.pattern()})?{STRUCK.close}?$""")
_CAPTION = re.compile(
    r"(?:Fig(?:ure|ura|\.)?|Tab(?:le|la|elle|leau|\.)|Abb(?:ildung|\.)|Listing|Chart|Plate)"
    r" ?[A-Z]?\d+(?:[.-]\d+)*(?:[:.](?!\d)| [|–—-]| (?=(?-i:[A-Z])))",
    re.IGNORECASE,
)
_MOST_ASIDES = 60
_LEADER = re.compile(r"(?:\. ?){5}\s?[\divx, ]{1,30}$")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_WORD = re.compile(r"\w+(?:-\w+)*")


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int
    y: float


def reflow(
    lines: Sequence[PrintedLine], bookmarks: Sequence[Bookmark]
) -> Iterator[tuple[str, int]]:
    """Each block as Markdown, with its page."""
    lines = [line for line in lines if not _LEADER.search(line.text[-50:])]
    style = _Style(lines)
    headings, printed = _place(bookmarks, lines)
    groups: list[list[PrintedLine]] = []
    for index, line in enumerate([*lines, None]):
        if line is None or index in headings:
            for group in style.rejoined(groups):
                yield from style.written(group, guess_headings=not bookmarks)
            groups = []
        if line is None:
            break
        for mark in headings.get(index, ()):
            yield f"{'#' * min(mark.level, 6)} {escape(mark.title)}", line.page
        if index not in printed:
            if not groups or style.parts(groups[-1], line):
                groups.append([])
            groups[-1].append(line)


def _place(
    bookmarks: Sequence[Bookmark], lines: Sequence[PrintedLine]
) -> tuple[dict[int, list[Bookmark]], set[int]]:
    """The bookmarks by the line that each stands before, and the lines that print their titles."""
    pages = defaultdict(list)
    for index, line in enumerate(lines):
        pages[line.page].append(index)
    keys = [_key(line.text) for line in lines]
    headings: dict[int, list[Bookmark]] = defaultdict(list)
    printed: set[int] = set()
    for mark in bookmarks:
        free = [index for index in pages[mark.page] if index not in printed]
        below = [index for index in free if lines[index].y <= mark.y + lines[index].size]
        title = _key(mark.title)
        spans = (range(at, at + n) for at in below + free for n in (1, 2, 3) if keys[at])
        span = next((s for s in spans if "".join(keys[s.start : s.stop]) == title), range(0))
        printed.update(span)
        later = (index for index, line in enumerate(lines) if line.page > mark.page)
        headings[span.start if span else below[0] if below else next(later, -1)].append(mark)
    return headings, printed


def _key(title: str) -> str:
    """A title without its number, which often only the page or only the bookmark has."""
    bare = re.sub(r"^(?:Chapter |Appendix )?(?:\d+|[A-Z])(?:\.\d+)*[.:]? ", "", title)
    return re.sub(r"[\W_]", "", bare.casefold())


def _opens_footnote(line: PrintedLine) -> bool:
    return bool(re.match(RAISED.pattern(r"\d+|[*†‡]") + r" ?(?![A-Z][a-z]?\b)\w", line.text))


class _Style:
    """How this document is set."""

    def __init__(self, lines: Sequence[PrintedLine]) -> None:
        lines = [line for line in lines if not line.table]
        self.size = body_size(lines)
        steps = Counter(
            round(a.y - b.y)
            for a, b in pairwise(lines)
            if a.size == b.size == self.size and a.y - b.y > self.size / 2
            if not _FINISHED.search(a.text[-20:])
        )
        self.leading = max(steps, key=steps.__getitem__, default=1.2 * self.size) / self.size
        widths = sorted(line.right - line.left for line in lines if line.size == self.size)
        self.width = widths[len(widths) * 3 // 4] if widths else 0
        self.typed = sum(line.fixed for line in lines) > 0.8 * len(lines)
        self.larger = sorted({n.size for n in lines if n.size > 1.12 * self.size}, reverse=True)
        self.words = Counter(word for line in lines for word in _WORD.findall(line.text.lower()))

    def parts(self, group: Sequence[PrintedLine], line: PrintedLine) -> bool:
        """Whether the line starts a new block."""
        last = group[-1]
        drop = last.y - line.y
        if last.table or line.table or _opens_footnote(line):
            return True
        if line.page == last.page and abs(drop) < line.size / 2:
            return False
        if last.fixed and line.fixed and not self.typed:
            return line.page != last.page
        finished = bool(_FINISHED.search(last.text[-20:]))
        short = last.right - last.left < 0.8 * self.width
        # Within a paragraph, "Figure 2. The" may open a line as the end of a sentence.
        turned = line.page != last.page or drop < 0
        if _CAPTION.match(line.text) and (turned or last.text.endswith("-")):
            return True
        if _CAPTION.match(group[0].text) and (turned or (finished and line.text[0].islower())):
            return True
        if line.fixed != last.fixed and (finished or short):
            return True
        if abs(line.size - last.size) > 0.1 * last.size:
            return True
        if _BULLET.match(line.text) and (finished or short or _BULLET.match(group[0].text)):
            return True
        if turned:
            return finished or (short and not line.text[0].islower())
        if drop > 1.18 * self.leading * line.size:
            return True
        hanging = len(group) == 1 and _BULLET.match(last.text)
        indented = line.left > last.left + 0.8 * line.size and not hanging
        if finished:
            return short or indented
        stub = last.right - last.left < 0.5 * self.width and last.size not in self.larger
        return stub and not line.text[0].islower()

    def rejoined(self, groups: Sequence[list[PrintedLine]]) -> Iterator[list[PrintedLine]]:
        """The blocks, with a paragraph whole and what was printed in the middle of it after it."""
        at = 0
        while at < len(groups):
            asides: list[list[PrintedLine]] = []
            group, at = groups[at], at + 1
            while count := self._interruption(group, groups[at : at + _MOST_ASIDES]):
                asides += groups[at : at + count]
                group, at = group + groups[at + count], at + count + 1
            yield from (group, *asides)

    def _interruption(
        self, group: Sequence[PrintedLine], after: Sequence[Sequence[PrintedLine]]
    ) -> int:
        """How many blocks of a figure, a table or footnotes stand before the paragraph's rest."""
        last = group[-1]
        broken = last.text.endswith("-")
        if self._is_aside(group) or last.fixed or _FINISHED.search(last.text[-20:]):
            return 0
        if last.size in self.larger or (self._is_label(group[-1:]) and not broken):
            return 0
        for count, block in enumerate(after):
            if self._is_aside(block) or (
                self._is_label(block) and not block[-1].text.endswith(".")
            ):
                continue
            full = last.right - last.left > 0.95 * self.width and not _BULLET.match(block[0].text)
            resumes = block[0].size == last.size and (broken or full or block[0].text[0].islower())
            return count if resumes and any(map(self._is_aside, after[:count])) else 0
        return 0

    def _is_aside(self, block: Sequence[PrintedLine]) -> bool:
        first = block[0]
        small = first.size < 0.95 * self.size and not first.fixed
        return small or first.table or _opens_footnote(first) or bool(_CAPTION.match(first.text))

    def _is_label(self, block: Sequence[PrintedLine]) -> bool:
        return all(line.right - line.left < 0.5 * self.width and not line.fixed for line in block)

    def written(
        self, group: Sequence[PrintedLine], guess_headings: bool
    ) -> Iterator[tuple[str, int]]:
        first = group[0]
        if first.table:
            yield first.text, first.page
            return
        if not self.typed and all(line.fixed for line in group):
            margin = min(line.left for line in group)
            rows = (" " * min(round((n.left - margin) / n.size / 0.6), 80) + n.text for n in group)
            yield fenced(re.sub(STRUCK.pattern(), "", "\n".join(rows))), first.page
            return
        text, turns = self._joined(group)
        # Cut between pages, a struck stretch would lose its end.
        turns = [] if STRUCK.open in text else turns
        titular = len(text) < 150 and not text.endswith(".") and any(map(str.isalpha, text))
        if guess_headings and titular and first.size in self.larger:
            yield f"{'#' * min(self.larger.index(first.size) + 1, 6)} {escape(text)}", first.page
        elif bullet := _BULLET.match(text):
            yield f"{bullet[1] or '-'} {escape(text[bullet.end() :])}", first.page
        else:
            # A sentence that runs over the page stays whole, on the page where it starts.
            stops = [*ends(text), len(text)] if turns else []
            start, page = 0, first.page
            for offset, following in turns:
                stop = next((stop for stop in stops if stop >= offset), len(text))
                if stop > start:
                    yield escape(text[start:stop]), page
                start, page = stop, following
            if text[start:].strip():
                yield escape(text[start:]), page

    def _joined(self, group: Sequence[PrintedLine]) -> tuple[str, list[tuple[int, int]]]:
        """The text, and the offset and number of each page that it runs on to."""
        text, turns = group[0].text, []
        for last, line in pairwise(group):
            if line.page != last.page:
                turns.append((len(text), line.page))
            if text.endswith(STRUCK.close) and line.text.startswith(STRUCK.open):
                text = f"{text[:-1]} {line.text[1:]}"
                continue
            before = re.search(r"([\w-]*\w)-$", text[-40:]) if text[-1] == "-" else None
            if before and (after := _WORD.match(line.text)):
                text = text if self._is_compound(before[1], after[0]) else text[:-1]
            elif not (_UNSPACED.match(text[-1]) and _UNSPACED.match(line.text)):
                text += " "
            text += line.text
        return text, turns

    def _is_compound(self, before: str, after: str) -> bool:
        """Whether a hyphen that ends a line is the word's own, going by the rest of the text."""
        apart, whole = (self.words[f"{before}{joint}{after}".lower()] for joint in ("-", ""))
        if apart or whole:
            return apart > whole
        if "-" in before + after or before[-1].isdigit() or after[0].isdigit():
            return True
        words = all(len(half) > 3 and self.words[half.lower()] > 1 for half in (before, after))
        return words or (after[0].isupper() and not before.isupper())
