"""A piece of writing as its checks see it: line for line, without front matter or references."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from organism.packs.writing.text.article import body_of, frame_lines
from organism.text import frontmatter
from organism.text.analysis import language
from organism.text.markdown import Block, blocks, hide, plain, prose
from organism.text.sentences import Sentence, sentences_of

Severity = Literal["low", "medium", "high"]
Aspect = Literal["structure", "terminology", "character"]

FIGURE = re.compile(r"!\[([^\[\]\n]{0,500})\]\(((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+)\)")
EMOJI = re.compile("[\U0001f300-\U0001faff\u2600-\u26ff\u2705\u2728\u274c\u2b50]")
HASHTAG = re.compile(r"(?<!\S)#[^\W\d_]\w+")
_FENCE = re.compile(r"\s*:{3,} ?(\w*)")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    comment: str
    line: int
    quote: str = ""
    location: str = "the whole piece"
    aspect: Aspect = "structure"


class Callout(NamedTuple):
    kind: str
    first: int
    last: int | None
    """None if it is never closed."""


class Figure(NamedTuple):
    alt: str
    target: str
    line: int


def count_words(text: str) -> int:
    """As a word processor counts: by spaces, and by characters in Chinese and Japanese."""
    spaced, characters = _UNSPACED.subn(" ", text)
    return characters + sum(any(map(str.isalnum, word)) for word in spaced.split())


def without_code(sentence: Sentence) -> str:
    """The sentence's text, with each code span blanked out by as many `_`."""
    text, start = sentence.text, 0
    for span in re.finditer(r"(?<![`\\])(`++)(.+?)(?<!`)\1(?!`)", sentence.markdown):
        code = span[2].strip()
        ahead = max(start, len(re.sub(r"[*`\\]", "", sentence.markdown[: span.start()])))
        if (at := text.find(code, ahead)) >= 0:
            text, start = text[:at] + "_" * len(code) + text[at + len(code) :], at + len(code)
    return text


def blocks_without_devices(lines: list[str], masked: list[str]) -> list[Block]:
    """The blocks, less figures and callout fences. `masked` is the same lines without code."""
    shown = (
        "" if _FENCE.match(mask) else FIGURE.sub("", line) if "![" in mask else line
        for line, mask in zip(lines, masked, strict=False)
    )
    return blocks("\n".join(shown))


class Piece:
    """Every line number is the file's own."""

    def __init__(self, text: str, signature: str | None = None) -> None:
        self.text = text
        self.fields: dict[str, Any] = frontmatter.split(text)[0]
        self.lines = _body_lines(text, signature)
        self.masked = prose(hide("\n".join(self.lines))).split("\n")
        """The lines without code and comments."""
        self.figures = [
            Figure(found[1].strip(), found[2].strip(), number)
            for number, line in enumerate(self.masked, 1)
            for found in FIGURE.finditer(line)
        ]
        self.callouts = _callouts(self.masked)
        self.blocks = blocks_without_devices(self.lines, self.masked)
        self._read = [b for b in self.blocks if b.text and b.kind != "footnote"]
        self.sentences = [s for s in sentences_of(self.blocks) if s.kind != "footnote"]

    @cached_property
    def language(self) -> str:
        stated = self.fields.get("lang")
        if isinstance(stated, str) and stated:
            return stated.lower().replace("_", "-").partition("-")[0]
        return language(" ".join(sentence.text for sentence in self.sentences))

    @cached_property
    def title(self) -> Block | None:
        return next((block for block in self._read[:1] if block.level == 1), None)

    @cached_property
    def deck(self) -> Block | None:
        return next((block for block in self._read[1:2] if self.title and block.level == 3), None)

    @cached_property
    def headings(self) -> list[Block]:
        """Those of the sections: neither the title nor the deck."""
        return [b for b in self._read if b.kind == "heading" and b not in (self.title, self.deck)]

    @cached_property
    def paragraphs(self) -> list[Block]:
        """Running text: not lists, quotations, callouts or a line of hashtags."""
        aside = {n for c in self.callouts for n in range(c.first, c.last or c.first)}
        return [
            block
            for block in self._read
            if block.kind == "paragraph" and not block.quoted and block.lines[0] not in aside
            if HASHTAG.sub("", block.text).strip()
        ]

    @property
    def first_line(self) -> int:
        return self._read[0].lines[0] if self._read else 1

    @cached_property
    def counts(self) -> dict[str, list[int]]:
        """For each thing that instructions can ask about, the line of every one."""
        said = [(s.lines[0], without_code(s)) for s in self.sentences]
        body = [s for s in self.sentences if s.kind != "heading"]

        def starts(found: list[Block]) -> list[int]:
            return [block.lines[0] for block in found]

        def matching(pattern: str | re.Pattern[str]) -> list[int]:
            return [line for line, text in said for _ in re.findall(pattern, text)]

        return {
            "words": [s.lines[0] for s in body for _ in range(count_words(s.text))],
            "sentences": [s.lines[0] for s in body if HASHTAG.sub("", s.text).strip()],
            "paragraphs": starts(self.paragraphs),
            "headings": starts(self.headings),
            "titled": starts([self.title] if self.title else []),
            "deck": starts([self.deck] if self.deck else []),
            "bullets": starts([b for b in self._read if b.kind == "item" and b.label]),
            "code": starts([b for b in self._read if b.kind == "code"]),
            "tables": starts([b for b in self._read if b.kind == "table"]),
            "figures": [figure.line for figure in self.figures],
            "callouts": [callout.first for callout in self.callouts],
            "hashtags": matching(HASHTAG),
            "emoji": matching(EMOJI),
            "dashes": matching("—| – | -- "),
            "exclamations": matching("[!！]"),
        }

    def shown(self, line: int) -> str:
        """The line as it renders. An issue stays open only while its quote can be found so."""
        if block := next((b for b in self._read if b.lines[0] == line and b.kind == "table"), None):
            return block.text.partition("\n")[0]
        return plain("".join(self.lines[line - 1 : line]).strip())

    def line_of(self, sentence: Sentence, quote: str) -> int:
        """The line on which these words of the sentence start."""
        for shown in self.blocks[sentence.block].rendered:
            if (start := shown.text.find(sentence.text)) >= 0:
                at = start + max(sentence.text.find(quote), 0)
                line = next(run.line for run in shown.runs if run.end > at)
                return line if line >= sentence.lines[0] else sentence.lines[0]
        return sentence.lines[0]

    def locate(self, sentence: Sentence) -> str:
        """Like "paragraph 2, sentence 3"."""
        block = self.blocks[sentence.block]
        if block.kind == "heading":
            return "title" if block is self.title else "deck" if block is self.deck else "heading"
        number = self._ordinals[id(sentence)]
        if block.lines[0] in self._paragraph_numbers:
            return f"paragraph {self._paragraph_numbers[block.lines[0]]}, sentence {number}"
        kind = {"item": "list item", "table": "table"}.get(block.kind, "aside")
        after = bisect_right(self.counts["paragraphs"], block.lines[0])
        return f"{kind} after paragraph {after}" if after else f"{kind} at the start"

    @cached_property
    def _paragraph_numbers(self) -> dict[int, int]:
        return {block.lines[0]: number for number, block in enumerate(self.paragraphs, 1)}

    @cached_property
    def _ordinals(self) -> dict[int, int]:
        first: dict[int, int] = {}
        return {id(s): n - first.setdefault(s.block, n) + 1 for n, s in enumerate(self.sentences)}


def _body_lines(text: str, signature: str | None) -> list[str]:
    """`body_of` only drops whole lines, so blanking the same ones keeps the numbering."""
    _, rest, first = frontmatter.split(text)
    kept = body_of(text, signature, keep_footnotes=False).split("\n")[::-1]
    lines = [""] * (first - 1)
    framing = frame_lines(rest, signature)
    for number, line in enumerate(rest.split("\n")):
        stays = bool(kept) and line == kept[-1]
        lines.append(line if stays and number not in framing else "")
        if stays:
            kept.pop()
    return lines


def _callouts(masked: list[str]) -> list[Callout]:
    found: list[Callout] = []
    for number, line in enumerate(masked, 1):
        if (fence := _FENCE.match(line)) and fence[1]:
            found.append(Callout(fence[1], number, None))
        elif fence and found and found[-1].last is None:
            found[-1] = found[-1]._replace(last=number)
    return found
