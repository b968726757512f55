"""Judge whether one note, or a part of it, is about a subject and does not merely mention it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from organism.organs.memory import labels
from organism.organs.memory.labels import Label
from organism.organs.memory.lexical import Term
from organism.organs.memory.protocol import Passage
from organism.organs.memory.query import GENERIC
from organism.text import analysis, note

Held = frozenset[int]
"""Some of the subject's terms, by number."""

_MOST = 0.6
"""The share of a description that a note must hold. Of a name, it must hold every word."""
_NAMES_ENOUGH = 0.3
_SHORT = 250
"""Words. A note of no more is on one thing, however it is cut into passages."""
_LEAD = re.compile(r":(?: |$)|：| [-–—=→]+>? | ?:: ?")
_SYNONYMS = re.compile(r" / |[(),]| aka ")


@dataclass(frozen=True)
class SubjectTerms:
    terms: Sequence[Term]
    is_name: bool
    """Each word of "binary search tree" narrows it. A description has words to spare."""
    joined: Collection[Held] = ()
    """The pairs of terms that were typed side by side."""

    @cached_property
    def whole(self) -> Held:
        return frozenset(range(len(self.terms)))

    def among(self, found: Collection[str]) -> Held:
        return frozenset(n for n, term in enumerate(self.terms) if not term.forms.isdisjoint(found))

    def weight(self, held: Held) -> float:
        return labels.weight(held, self.terms)

    def is_met_by(self, held: Held) -> bool:
        return held == self.whole if self.is_name else self.weight(held) >= _MOST

    def describes(self, name: Held, held: Held) -> bool:
        """Whether it is a description of what has this name, and no missing word narrows that."""
        narrowed = any(pair & name and pair - held for pair in self.joined)
        return not (self.is_name or narrowed) and 2 * len(held) > len(self.terms)


class Aboutness(NamedTuple):
    part: list[Passage] | None
    """None is the whole note."""
    labelled: bool
    """Whether the writer put it under the whole subject, by a name, a tag or a heading."""


@dataclass
class _Line:
    passage: int
    node: note.Node
    sentences: list[Held]
    held: Held


@dataclass
class NoteEvidence:
    subject: SubjectTerms
    passages: Sequence[Passage]
    language: str
    labels: Sequence[Label] = ()
    counts: Sequence[Counter[str]] = field(default_factory=list)
    """The terms of each passage's own text."""

    @cached_property
    def name(self) -> Label:
        """The one of its names that is most like the subject."""
        names = [label for label in self.labels if not label.is_tag]
        nameless = Label(False, frozenset(), 0)
        return max(names, key=lambda n: n.share * self.subject.weight(n.held), default=nameless)

    @property
    def is_namesake(self) -> bool:
        return self.name.share == 1 and self.name.held == self.subject.whole

    @cached_property
    def words(self) -> int:
        """How much it says, apart from pointing elsewhere."""
        if (rough := sum(map(Counter.total, self.counts))) > _SHORT:
            return rough
        nodes = (node for passage in self.passages for node in note.parse(passage.text).nodes)
        return sum(len(self._terms(node.text)) for node in nodes if not node.navigation)

    def verdict(self) -> Aboutness | None:
        subject, name = self.subject, self.name
        said = subject.among({term for counts in self.counts for term in counts})
        headed = self._held(*(heading for p in self.passages for heading in p.headings))
        tagged = self._held(*(tag for passage in self.passages for tag in passage.tags))
        anywhere = self._filed | said | headed | tagged
        described = subject.describes(name.held, anywhere)
        if not self.words or not (described or subject.is_met_by(anywhere)):
            return None
        if any(
            label.held == subject.whole and (label.share == 1 or not label.is_tag)
            for label in self.labels
        ):
            return Aboutness(None, True)
        lines = self._lines()
        if any(self._gives_other_names(line) for line in lines[:1]):
            return Aboutness(None, True)
        if self._opens_with_it(lines):
            return Aboutness(None, False)
        named = subject.weight(name.held) >= _NAMES_ENOUGH
        sections, items = self._sections(), [line for line in lines if self._heads(line)]
        if named and not (sections and subject.is_name):
            in_full = name.share == 1 and not self._mentions_a_narrower_thing(lines)
            held = self._filed.union(headed, *(line.held for line in lines))
            if in_full and subject.is_met_by(held):
                return Aboutness(None, False)
            # As "caching/Eviction policies" is, if it also speaks of caches and of eviction.
            if self._filed == said == subject.whole:
                return Aboutness(None, True)
            if self._says_the_name(lines) and self._dwelling(lines, False):
                return Aboutness(None, False)
        if described and not sections and (name.share == 1 or self._is_outlined(lines)):
            return Aboutness(None, False)
        if not subject.is_met_by(anywhere):
            return None
        if not subject.is_name and anywhere == subject.whole and not sections:
            # "SIMD, multicore and OpenMP" may each have a heading.
            sections = self._sections(headed) if subject.is_met_by(headed) else set()
            sections = sections or self._sections_that_say_the_rest()
        dwelling = self._dwelling(lines, self.words > _SHORT) if self._says_the_name(lines) else []
        if dwelling and not sections and self._pervades(dwelling):
            return Aboutness(None, False)
        if not (chosen := [*items, *dwelling]) and not sections:
            return None
        return Aboutness(self._part(sections, chosen), bool(sections or items))

    @cached_property
    def _filed(self) -> Held:
        """What holds for all of the note: its names, tags, folders and properties."""
        first = self.passages[0]
        around = self._held(first.source.rpartition("/")[0], *first.properties.values())
        return around.union(*(label.held for label in self.labels))

    def _terms(self, text: str) -> list[str]:
        return [*analysis.search_terms(text, self.language), *analysis.ideographs(text)]

    def _held(self, *texts: str) -> Held:
        return self.subject.among(set(self._terms("\n".join(dict.fromkeys(texts)))))

    def _lines(self) -> list[_Line]:
        """Those that have a word of the subject. A list of links says nothing of it."""
        lines = []
        for at, passage in enumerate(self.passages):
            if self.subject.among(self.counts[at]) or self._held(*passage.tags):
                for node in note.parse(passage.text).nodes:
                    if (held := self._held(node.text, *node.tags)) and not node.navigation:
                        each = [self._held(sentence.text) for sentence in node.sentences]
                        lines.append(_Line(at, node, each if len(each) > 1 else [held], held))
        return lines

    def _names_it(self, text: str, above: Held, least: float) -> bool:
        """Whether a heading is mostly words of the subject, and with those above it is all."""
        words = " ".join(word for word in analysis.words(text) if word not in GENERIC)
        own = {*analysis.terms(words, self.language)}
        held = self.subject.among(own)
        if len(held) < least * len(own) or self.subject.weight(held - self.name.held) < 0.3:
            return False
        return self.subject.weight(held | above) >= (0.999 if self.subject.is_name else 0.75)

    def _sections(self, elsewhere: Held = frozenset()) -> set[int]:
        """The passages under a heading, or a list item, that names the subject."""
        found = set()
        known: dict[tuple[str, ...], bool] = {}
        for at, passage in enumerate(self.passages):
            trail = (*passage.headings, *passage.parents)
            if trail not in known:
                above = self._filed | elsewhere | self._held(*trail)
                known[trail] = any(self._names_it(step, above, 0.5) for step in trail)
            if known[trail]:
                found.add(at)
        return found

    def _sections_that_say_the_rest(self) -> set[int]:
        """As "Tidal bores" does for "tidal bore in a river", if it speaks of rivers."""
        found = set()
        for at, passage in enumerate(self.passages):
            said = self._filed | self.subject.among(self.counts[at])
            for heading in passage.headings[-1:]:
                held = self._held(heading)
                if 2 * len(held) > len(self.subject.terms) and self._names_it(heading, said, 1):
                    found.add(at)
        return found

    def _heads(self, line: _Line) -> bool:
        """Whether the line is tagged with the subject, has lines under it, or defines it."""
        node, passage = line.node, self.passages[line.passage]
        if any(self._names_it(tag.rpartition("/")[2], frozenset(), 1) for tag in node.tags):
            return True
        lead, *rest = _LEAD.split(node.text, 1)
        defines = len(self._terms("".join(rest))) >= 3 and not node.links
        if not (node.asserted and (defines or any(not n.navigation for n in node.children))):
            return False
        trail = [*passage.headings, *passage.parents, *(up.text for up in node.parents)]
        above = self._filed | self._held(*trail)
        return any(self._names_it(name, above, 0.66) for name in _SYNONYMS.split(lead))

    def _gives_other_names(self, line: _Line) -> bool:
        """As in an opening line of "stampede / thundering herd / dogpile"."""
        names = _SYNONYMS.split(line.node.text)
        return (
            (line.passage, line.node.lines[0]) == (0, 1)
            and self.passages[0].title.casefold() in (name.strip().casefold() for name in names)
            and any(self._names_it(name, frozenset(), 1) for name in names)
        )

    @property
    def _is_on_one_thing(self) -> bool:
        """A short note is, unless it is a day's."""
        return self.words <= _SHORT and not note.parse("", self.passages[0].title).date

    @cached_property
    def _opening(self) -> list[str]:
        """The terms of the note's first line, if that is a statement of its own."""
        nodes = note.parse(self.passages[0].text).nodes
        first = next((node for node in nodes if not node.navigation), None)
        return self._terms(first.text) if first and first.asserted and not first.links else []

    def _opens_with_it(self, lines: Sequence[_Line]) -> bool:
        """A terse note begins by saying what it is: "Dijkstra" with "shortest path from a node"."""
        if not (lines and self._is_on_one_thing and lines[0].passage == 0):
            return False
        return len(self.subject.among(self._opening[:2])) == 2 and (
            not self.subject.is_name or self._filed | lines[0].held == self.subject.whole
        )

    def _is_outlined(self, lines: Sequence[_Line]) -> bool:
        """A terse note says each thing once, so three words of a description are no accident."""
        held = self._filed.union(*(line.held for line in lines if line.node.asserted))
        spread = len(lines) > 1 or bool(self.name.held)
        return self._is_on_one_thing and len(held) >= 3 and spread

    def _mentions_a_narrower_thing(self, lines: Sequence[_Line]) -> bool:
        """As when "Binary search" says "binary search tree", and nothing else of trees."""
        rest = self.subject.whole - self._filed
        saying = [held for line in lines for held in line.sentences if held & rest]
        in_passing = (
            saying == [self.subject.whole] and not self.subject.among(self._opening) >= rest
        )
        return self.subject.is_name and bool(self.subject.joined) and in_passing

    def _says_the_name(self, lines: Sequence[_Line]) -> bool:
        """Whether a subject that is a name is said, as typed and in one breath.

        Stems alone take a note that calculates for one on calculators, and one that has "interior"
        here and "design" there for one on interior design.
        """
        subject = self.subject
        if not subject.is_name:
            return True
        # Half of a name says little, but a tag may say the same word outright.
        in_full = (label.held for label in self.labels if label.share == 1)
        given = (self._filed - self.name.held).union(*in_full)
        typed = [subject.terms[at].word for at in subject.whole - self._filed]
        words = [re.sub("(?<=...)(?:y|ies|e?s)$", "", word) for word in typed]
        return any(
            subject.whole in (given | held for held in line.sentences)
            and all(word in "".join(analysis.words(line.node.text)) for word in words)
            for line in lines
        )

    def _dwelling(self, lines: Sequence[_Line], by_passage: bool) -> list[_Line]:
        """The lines of each stretch that would still hold the subject with any one sentence cut."""
        stretches: dict[int, list[_Line]] = {}
        for line in lines:
            if line.node.task not in ("open", "cancelled"):
                stretches.setdefault(line.passage * by_passage, []).append(line)
        found = []
        for stretch in stretches.values():
            passages = [self.passages[line.passage] for line in stretch]
            above = self._filed | self._held(*(step for p in passages for step in p.headings))
            sentences = [held for line in stretch for held in line.sentences]
            counts = Counter(term for held in sentences for term in held)
            spare = (frozenset(t for t in counts if counts[t] > (t in held)) for held in sentences)
            new = self.subject.whole - above
            if all(self.subject.is_met_by(above | left) and (left & new) for left in spare):
                found += [line for line in stretch if line.held & new]
        return found

    def _pervades(self, dwelling: Sequence[_Line]) -> bool:
        if self.words > _SHORT:
            return 3 * len({line.passage for line in dwelling}) >= max(len(self.passages), 4)
        nodes = [node for passage in self.passages for node in note.parse(passage.text).nodes]
        sentences = sum(len(node.sentences) for node in nodes if not node.navigation)
        saying = sum(bool(held) for line in dwelling for held in line.sentences)
        return saying * (2 if self.subject.is_name else 5) > sentences

    def _part(self, sections: set[int], lines: Sequence[_Line]) -> list[Passage]:
        part = []
        for at, passage in enumerate(self.passages):
            if at in sections:
                part.append(passage)
            elif nodes := [line.node for line in lines if line.passage == at]:
                part.append(_only(passage, nodes))
        return part


def _only(passage: Passage, nodes: Iterable[note.Node]) -> Passage:
    """The passage with all blanked but these nodes, and what stands above and below them."""
    spans = {node.lines for node in nodes}
    kept: set[int] = set()
    for node in note.parse(passage.text).nodes:
        if any(each.lines in spans for each in (node, *node.parents)):
            for each in (node, *node.parents):
                # A lead-in says nothing without the formula or the code that it leads to.
                shown = (n for n in each.children if n.kind in ("code", "maths") and not each.level)
                for first, last in (each.block, *(n.block for n in shown)):
                    kept.update(range(first, last + 1))
    text = [line if n in kept else "" for n, line in enumerate(passage.text.split("\n"), 1)]
    return passage.model_copy(update={"text": "\n".join(text)})
