"""The stretches of a passage that can be quoted by themselves: runs of sentences, and lists."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import groupby

from organism import Passage
from organism.text import standalone
from organism.text.markdown import blocks
from organism.text.sentences import Sentence, sentences_of
from organism.text.standalone import Footing

LONGEST_RUN = 90
LONGEST_LIST = 130

_SPAN = re.compile(r"`([^`\n]{1,80})`")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_ONLY_A_LINK = re.compile(
    r"[\s>*+\d.-]*+(?:\[\[[^\]]*\]\]|\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])|<?http\S+)\W*(?:$|[-–—:] )"
)


@dataclass(frozen=True)
class Excerpt:
    """Consecutive sentences of one passage. Their lines are the note's."""

    passage: Passage
    sentences: list[Sentence]
    markers: dict[int, str] = field(default_factory=dict)
    """For a list, the text that starts each item's line, by `Sentence.block`."""

    @property
    def lines(self) -> tuple[int, int]:
        return self.sentences[0].lines[0], self.sentences[-1].lines[1]

    @property
    def words(self) -> int:
        return sum(length(sentence.text) for sentence in self.sentences)

    def markdown(self) -> str:
        """A paragraph or a list."""
        text = ""
        for block, group in groupby(self.sentences, key=lambda sentence: sentence.block):
            line = " ".join(sentence.markdown for sentence in group)
            text += f"{self.markers[block]}{line}\n" if block in self.markers else f"{line}\n\n"
        return text.strip()


@dataclass(frozen=True)
class Quotable:
    excerpt: Excerpt
    ease: float
    """From 0 to 1: how well it is likely to read without its surroundings."""
    opens: bool
    """It is the first thing that the passage says."""


def length(text: str) -> int:
    """Words; in a script without spaces, two characters count as one."""
    return len(text.split()) + len(_UNSPACED.findall(text)) // 2


def quotables(passages: Sequence[Passage], among: Sequence[Passage], topic: str) -> list[Quotable]:
    """Every excerpt of `passages` that could stand alone. Many of them overlap.

    `among` is all that was found, which shows what code is common to many notes.
    """
    used = {(code, passage.source) for passage in among for code in _SPAN.findall(passage.text)}
    named = set(re.findall(r"\w+", " ".join([topic, *(passage.title for passage in among)])))
    shared = {
        code
        for code, notes in Counter(code for code, _ in used).items()
        if notes > 2 or re.sub(r"<.*|[!()&]", "", code) in named
    }
    notes: dict[str, list[_Reading]] = {}
    for passage in passages:
        notes.setdefault(passage.source, []).append(_Reading(passage, shared))
    found: list[Quotable] = []
    for readings in notes.values():
        for reading in readings:
            # Where a note's writer does end sentences, a line without a stop is a fragment.
            reading.terse = sum(other.finished for other in readings) < 2
            reading.note_has_examples = sum(other.has_example for other in readings) > 1
            found += reading.quotables()
    return found


class _Reading:
    terse = False
    note_has_examples = False

    def __init__(self, passage: Passage, shared: Set[str]) -> None:
        self.passage, self.blocks, self.shared = passage, blocks(passage.text), shared
        self.source = passage.text.split("\n")
        sentences = sentences_of(self.blocks)
        shift = passage.lines[0] - 1
        self.sentences: list[list[Sentence]] = [[] for _ in self.blocks]
        for sentence in sentences:
            lines = sentence.lines[0] + shift, sentence.lines[1] + shift
            self.sentences[sentence.block].append(replace(sentence, lines=lines))
        self.finished = sum(s.kind == "paragraph" and standalone.is_finished(s) for s in sentences)
        self.first = next((s.block for s in sentences if s.kind != "heading"), 0)
        exhibits = [s.block for s in sentences if standalone.shows_an_exhibit(s)]
        self.code = [index for index, block in enumerate(self.blocks) if block.kind == "code"]
        self.has_example = bool(exhibits)
        self.example_from = min(exhibits + self.code) if exhibits else len(self.blocks)

    def quotables(self) -> Iterator[Quotable]:
        indexes = range(len(self.blocks))
        for kind, group in groupby(indexes, key=lambda index: self.blocks[index].kind):
            if kind == "item":
                yield from self._lists(list(group))
            elif kind == "paragraph":
                for index in group:
                    yield from self._runs(index)

    def _footing(self, sentence: Sentence) -> Footing:
        return standalone.footing(sentence, in_example=self.has_example, is_local=self._is_local)

    def _is_local(self, code: str) -> bool:
        if code in self.shared or not re.search(r"\w", code):
            return False
        return self.has_example or (
            self.note_has_examples and code.isidentifier() and code.islower()
        )

    def _whole(self, sentence: Sentence) -> bool:
        if standalone.is_finished(sentence):
            return True
        runs_on = standalone.is_lead_in(sentence) or sentence.block + 1 in self.code
        return self.terse and not runs_on and length(sentence.text) > 3

    def _is_link(self, index: int) -> bool:
        return bool(_ONLY_A_LINK.match(self.source[self.blocks[index].lines[0] - 1]))

    def _runs(self, index: int) -> Iterator[Quotable]:
        sentences = self.sentences[index]
        if len(sentences) == 1 and self._is_link(index):
            return
        footings = [self._footing(s) if self._whole(s) else Footing.LOST for s in sentences]
        narrated = [standalone.narrates(sentence) for sentence in sentences]
        earlier = [s for block in self.sentences[:index] for s in block]
        for start, first in enumerate(sentences):
            broken_off = first.markdown[0].islower() and first.text.split()[0].islower()
            if footings[start] is not Footing.FREE or (
                broken_off and (index - 1 in self.code or not self.terse)
            ):
                continue
            end, size = start, 0
            while end < len(sentences) and footings[end] is not Footing.LOST:
                size += length(sentences[end].text)
                if size > LONGEST_RUN:
                    break
                end += 1
                run = sentences[start:end]
                # Cues miss some ties, which are likeliest mid-paragraph and around an example.
                ease = 0.8 if start else 1.0
                ease *= 0.8 if index >= self.example_from else 1
                ease *= 1 - 0.4 * sum(narrated[start:end]) / len(run)
                ease *= 0.6 if standalone.presumes(run, earlier + sentences[:start]) else 1
                ease *= 0.85 if footings[end : end + 1] == [Footing.LEANS] else 1
                if size > 5 or (self.terse and size > 2):
                    opens = index == self.first and not start
                    yield Quotable(Excerpt(self.passage, run), ease, opens)

    def _lists(self, items: list[int]) -> Iterator[Quotable]:
        before = self.sentences[items[0] - 1] if items[0] else []
        introduced = bool(before) and before[-1].kind == "paragraph"
        lead = before[-1:] if introduced and standalone.is_lead_in(before[-1]) else []
        sound = [index for index in items if self._sound(index)]
        whole = self._list(items, lead)
        ease = 0.7 if items[0] >= self.example_from else 1.0
        if sound == items and whole.words <= LONGEST_LIST and lead:
            if self._footing(lead[0]) is Footing.FREE and length(lead[0].text) > 2:
                yield Quotable(whole, ease, items[0] <= self.first + 1)
                return
            if items[0] > self.first + 1:
                return
        # Without its lead-in, a list must follow its heading or be made of full sentences.
        headed = items[0] == self.first
        top = self.blocks[items[0]].depth
        run: list[int] = []
        for index in [*items, -1]:
            full = index in sound and (headed or standalone.is_finished(self.sentences[index][-1]))
            fits = full and self._list([*run, index], []).words <= LONGEST_LIST
            if run and not fits:
                while run and standalone.is_lead_in(self.sentences[run[-1]][-1]):
                    run.pop()
                steps = self.blocks[items[0]].label[:1].isdigit()
                # A stray item or two of a longer list would pass for the whole of it.
                enough = run == items or (not steps and (headed or len(run) > 2))
                if run and enough and self._list(run, []).words > 3:
                    opens = run[0] == items[0] <= self.first + 1
                    yield Quotable(self._list(run, []), ease * (0.95 if opens else 0.7), opens)
                run = []
            if full and (run or self.blocks[index].depth <= top):
                run.append(index)

    def _sound(self, index: int) -> bool:
        sentences, block = self.sentences[index], self.blocks[index]
        if not sentences or self._is_link(index):
            return False
        following = self.blocks[index + 1 : index + 2]
        has_children = any(b.kind == "item" and b.depth > block.depth for b in following)
        if standalone.is_lead_in(sentences[-1]) and not has_children:
            return False
        footings = [self._footing(sentence) for sentence in sentences]
        return footings[0] is Footing.FREE and Footing.LOST not in footings

    def _list(self, items: list[int], lead: list[Sentence]) -> Excerpt:
        top = self.blocks[items[0]].depth
        markers = {}
        for index in items:
            block = self.blocks[index]
            marker = block.label if block.label[:1].isdigit() else "-"
            markers[index] = f"{'    ' * min(block.depth - top, 1)}{marker} "
        found = [sentence for index in items for sentence in self.sentences[index]]
        return Excerpt(self.passage, lead + found, markers)
