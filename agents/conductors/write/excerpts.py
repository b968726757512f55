"""The stretches of a passage that can be quoted by themselves: runs of sentences, and branches."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from organism import Passage
from organism.packs.writing.text.outline import Picks, above, all_of, is_listed, with_parents
from organism.text import standalone
from organism.text._corrections import corrections
from organism.text.note import Node
from organism.text.sentences import Sentence
from organism.text.standalone import Footing

from .reading import PassageReading, Quote, length, size

LONGEST_RUN = 90
LONGEST_BRANCH = 130

_SPAN = re.compile(r"`([^`\n]{1,80})`")
_EXHIBITS = ("code", "maths", "row")
_EASE = {Footing.FREE: 1.0, Footing.LEANS: 0.6, Footing.LOST: 0.3}


@dataclass(frozen=True, eq=False)
class Excerpt:
    reading: PassageReading
    picks: Picks
    """In order. Their parents come with them."""

    @property
    def passage(self) -> Passage:
        return self.reading.passage

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for chosen in self.picks.values() for sentence in chosen]

    @cached_property
    def words(self) -> int:
        return size(with_parents(self.picks))

    @property
    def is_prose(self) -> bool:
        return all(node.kind == "statement" for node in self.picks)

    @cached_property
    def quote(self) -> Quote:
        """With what its passage goes on to take back."""
        picks = {node: [*chosen] for node, chosen in self.picks.items()}
        first, opening = next(iter(picks.items()))
        start = first.sentences.index(opening[0]) if opening else 0
        for node, at in corrections(self.reading.nodes, first, start):
            wanted = [*picks.get(node, ()), *node.sentences[at:]]
            picks[node] = [each for each in node.sentences if each in wanted]
        return self.reading.quote(picks)


@dataclass(frozen=True)
class Quotable:
    excerpt: Excerpt
    ease: float
    """From 0 to 1: how well it is likely to read without its surroundings."""
    opens: bool
    """It is the first thing that the passage says."""


def entire(reading: PassageReading) -> list[Excerpt]:
    """All that a passage says, as one excerpt for each paragraph and each list."""
    return [Excerpt(reading, all_of(reading.subtrees(group))) for group in _groups(reading)]


def quotables(
    readings: Sequence[PassageReading], among: Sequence[Passage], topic: str
) -> list[Quotable]:
    """Every excerpt that could stand alone. Many of them overlap.

    `among` is all that was found, which shows what code is common to many notes.
    """
    used = {(code, passage.source) for passage in among for code in _SPAN.findall(passage.text)}
    named = set(re.findall(r"\w+", " ".join([topic, *(passage.title for passage in among)])))
    shared = {
        code
        for code, notes in Counter(code for code, _ in used).items()
        if notes > 2 or re.sub(r"<.*|[!()&]", "", code) in named
    }
    cutters = [_Cutter(reading, shared) for reading in readings]
    examples = Counter(c.reading.passage.source for c in cutters if c.has_example)
    for cutter in cutters:
        cutter.note_has_examples = examples[cutter.reading.passage.source] > 1
    return [quotable for cutter in cutters for quotable in cutter.quotables()]


def _groups(reading: PassageReading) -> list[list[Node]]:
    """The outermost nodes: a paragraph with what it leads in to, a list, or a table."""
    groups: list[list[Node]] = []
    for node in reading.nodes:
        if node.parent and not node.parent.level and node.parent in reading.nodes:
            continue
        last = groups[-1][-1] if groups else None
        alike = last and (last.block == node.block if node.cells else is_listed(last))
        if last and (node.kind == "maths" or (alike and (node.cells or is_listed(node)))):
            groups[-1].append(node)
        else:
            groups.append([node])
    return groups


class _Cutter:
    note_has_examples = False

    def __init__(self, reading: PassageReading, shared: Set[str]) -> None:
        self.reading, self.shared, self.nodes = reading, shared, reading.nodes
        self.at = {node: index for index, node in enumerate(self.nodes)}
        exhibits = [self.at[node] for node in self.nodes if _shows_an_exhibit(node)]
        code = [self.at[node] for node in self.nodes if node.kind == "code"]
        self.has_example = bool(exhibits)
        self.example_from = min(exhibits + code) if exhibits else len(self.nodes)

    def quotables(self) -> Iterator[Quotable]:
        for group in _groups(self.reading):
            lead = group[0] if group[0].kind in ("statement", "heading") else None
            if lead:
                yield from self._runs(lead)
            if rest := [*self.reading.children(lead), *group[1:]] if lead else group:
                yield from self._branches(lead, rest)

    def _footing(self, sentence: Sentence) -> Footing:
        return standalone.footing(sentence, in_example=self.has_example, is_local=self._is_local)

    def _is_local(self, code: str) -> bool:
        if code in self.shared or not re.search(r"\w", code):
            return False
        return self.has_example or (
            self.note_has_examples and code.isidentifier() and code.islower()
        )

    def _beside_an_exhibit(self, node: Node, step: int) -> bool:
        index = self.at[node] + step
        return 0 <= index < len(self.nodes) and self.nodes[index].kind in _EXHIBITS

    def _is_whole(self, sentence: Sentence, node: Node) -> bool:
        runs_on = standalone.is_lead_in(sentence) or self._beside_an_exhibit(node, 1)
        fragment = not (runs_on or node.children) and length(sentence.text) > 3
        return standalone.is_finished(sentence) or fragment

    def _runs(self, node: Node) -> Iterator[Quotable]:
        index, sentences = self.at[node], [*node.sentences]
        footings = [
            self._footing(each) if self._is_whole(each, node) else Footing.LOST
            for each in sentences
        ]
        narrated = [standalone.narrates(sentence) for sentence in sentences]
        earlier = [sentence for before in self.nodes[:index] for sentence in before.sentences]
        for start, first in enumerate(sentences):
            broken_off = first.markdown[0].islower() and self._beside_an_exhibit(node, -1)
            if footings[start] is not Footing.FREE or broken_off:
                continue
            end, words = start, 0
            while end < len(sentences) and footings[end] is not Footing.LOST:
                words += length(sentences[end].text)
                if words > LONGEST_RUN:
                    break
                end += 1
                run = sentences[start:end]
                # Cues miss some ties, which are likeliest mid-paragraph and around an example.
                ease = 0.8 if start else 1.0
                ease *= 0.8 if index >= self.example_from else 1
                ease *= 1 - 0.4 * sum(narrated[start:end]) / len(run)
                ease *= 0.6 if standalone.presumes(run, earlier + sentences[:start]) else 1
                ease *= 0.85 if footings[end : end + 1] == [Footing.LEANS] else 1
                if words > 3:
                    yield Quotable(Excerpt(self.reading, {node: run}), ease, not (index or start))

    def _branches(self, lead: Node | None, roots: list[Node]) -> Iterator[Quotable]:
        """A list, a table or a formula, with its lead-in. A long one is cut between branches."""
        opening = {lead: self._opening(lead)} if lead else {}
        ease = self._ease(opening[lead][0]) if lead else 1.0
        if all(root.kind == "code" for root in roots):
            if not lead or ease < 1 or self.has_example:
                return
            ease = 0.6
        for number, part in enumerate(self._parts(roots)):
            # The middle of a procedure would pass for the whole of it.
            if number and any(n.marker[:1].isdigit() and n in roots for n in part[:1]):
                return
            excerpt = Excerpt(self.reading, opening | all_of(part))
            said = [s for node in part for s in node.sentences]
            lost = sum(self._ease(each) == _EASE[Footing.LOST] for each in said) / (len(said) or 1)
            own = ease * (1 - 0.6 * lost) * (0.75 if number else 1)
            own *= 0.7 if self.at[part[0]] >= self.example_from else 1
            own *= 1 if any(node.asserted or node.quoted for node in part) else 0.5
            if excerpt.words > 3:
                yield Quotable(excerpt, own, not number and not self.at[lead or roots[0]])

    def _ease(self, sentence: Sentence) -> float:
        # A question makes sense when its answer follows.
        return 1.0 if sentence.text.endswith(("?", "？")) else _EASE[self._footing(sentence)]

    def _opening(self, lead: Node) -> Sequence[Sentence]:
        """A short paragraph whole; of another, the end, from a sentence that can open."""
        ends = [lead.sentences[start:] for start in range(len(lead.sentences))]
        sound = [
            end
            for end in ends
            if self._ease(end[0]) == 1 and size({lead: end}) <= LONGEST_RUN // 2
            if all(self._ease(each) > _EASE[Footing.LOST] for each in end)
        ]
        return sound[0] if sound else ends[-1]

    def _parts(self, roots: list[Node]) -> Iterator[list[Node]]:
        """Runs of whole branches. One that is too long is cut between its own."""
        part: list[Node] = []
        for root in roots:
            branch = [*self.reading.subtrees([root])]
            if part and size(all_of(part + branch)) > LONGEST_BRANCH:
                yield part
                part = []
            if len(branch) > 1 and size(all_of(branch)) > LONGEST_BRANCH:
                yield from self._parts(self.reading.children(root))
            else:
                part += branch
        if part:
            yield part


def _shows_an_exhibit(node: Node) -> bool:
    is_prose = node.kind == "statement" and not above(node)
    return is_prose and any(map(standalone.shows_an_exhibit, node.sentences))
