"""A source as the lines that a sentence can rest on, and how two versions of a line differ."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from organism import KeptSource, Passage
from organism.packs.writing.grounding.evidence import APP_MARKUP, is_undone, tokens
from organism.packs.writing.text.outline import above, under
from organism.text import note
from organism.text.analysis import terms
from organism.text.markdown import blocks
from organism.text.note import Node

_CLAUSE_END = re.compile(r"[,;:] |[，；：]| (?:and|but|while) ")
_ALIKE = 0.4
_LEAST_COVERED = 1 / 3
_MOST_LINES = 4


@dataclass(frozen=True)
class SourceLine:
    """A sentence, a table's row or a line of code."""

    text: str
    markdown: str
    parents: tuple[str, ...]
    """The list items and lead-ins that it stands under, outermost first."""
    undone: bool
    quoted: bool
    kind: str
    home: Passage | KeptSource = field(compare=False)
    number: int = field(compare=False)
    """In its note."""

    @property
    def words(self) -> list[str]:
        """What it says, whatever its case, punctuation and emphasis."""
        return self.text.split() if self.is_exact else tokens(self.text)

    @property
    def is_exact(self) -> bool:
        """Every sign in it counts."""
        return self.kind in ("code", "maths")

    @property
    def shown(self) -> str:
        return "[ ] " * self.undone + self.text

    def is_still(self, now: "SourceLine") -> bool:
        return self.words == now.words and self.same_state(now) and self.same_parents(now)

    def same_state(self, now: "SourceLine") -> bool:
        """Whether both are facts, or both tasks, quotations or questions."""
        was, is_now = ((e.undone, e.quoted, e.text.endswith(("?", "？"))) for e in (self, now))
        return was == is_now

    def same_parents(self, now: "SourceLine") -> bool:
        """A source may have been kept without its outermost parents."""
        inner = now.parents[max(len(now.parents) - len(self.parents), 0) :]
        return [*map(tokens, self.parents)] == [*map(tokens, inner)]


def lines_of(home: Passage | KeptSource) -> list[SourceLine]:
    """The same for a line wherever its note was cut into passages."""
    rows = home.text.split("\n")
    # A passage's parents reach only as far as its first paragraph, which leads in to other lines.
    later = blocks(home.text)[1:] if home.parents else []
    cut = next((b.lines[0] - 1 for b in later if b.kind == "paragraph" and not b.depth), len(rows))
    first = (home.lines or (1, 1))[0]
    return [
        *_lines(home, home.parents, rows[:cut], first),
        *_lines(home, [], rows[cut:], first + cut),
    ]


def _lines(
    home: Passage | KeptSource, parents: Sequence[str], rows: Sequence[str], first: int
) -> Iterator[SourceLine]:
    added = 2 * len(parents)
    for node in note.parse(under(parents, "\n".join(rows))).nodes if rows else ():
        state = (_parents(node), is_undone(node), node.quoted, node.kind)
        for text, markdown, number in _pieces(node):
            if node.lines[0] > added and text.strip():
                yield SourceLine(text, markdown, *state, home, first + number - added - 1)


def _pieces(node: Node) -> Iterator[tuple[str, str, int]]:
    if node.kind == "code":
        yield from ((line.strip(), line.strip(), node.lines[0]) for line in node.text.split("\n"))
    elif node.kind == "maths":
        yield " ".join(node.markdown.split()), node.markdown, node.lines[0]
    elif node.kind == "row":
        yield node.text, " | ".join(value for _, value in node.cells), node.lines[0]
    else:
        yield from ((each.text, each.markdown, each.lines[0]) for each in node.sentences)


def _parents(node: Node) -> tuple[str, ...]:
    return tuple(each.sentences[-1].text for each in above(node) if each.sentences)


def keys(text: str, language: str) -> set[str]:
    """Its terms and its figures."""
    return {term for term in terms(text, language) if not term.isdigit()} | figures(text)


def figures(text: str) -> set[str]:
    return {word.replace(",", "") for word in tokens(text) if word[0].isdigit()}


def resting(sentence: str, lines: Sequence[SourceLine], language: str) -> list[SourceLine]:
    """The fewest lines that hold what it says. All of them, if it shares too few words."""
    said = tokens(sentence)
    if same := [line for line in lines if said in (line.words, tokens(line.markdown))]:
        return same[:1]
    if APP_MARKUP.search(sentence):  # The lines have none, and a block's id would swamp its words.
        sentence = " ".join(node.text for node in note.parse(sentence).nodes)
        if not tokens(sentence):
            return []
    wanted = keys(sentence, language)
    held = {line: keys(line.text, language) & wanted for line in lines}
    left, found = set(wanted), list[SourceLine]()
    while held and len(found) < _MOST_LINES:
        best = max(held, key=lambda line: (len(held[line] & left), len(held[line])))
        if not (gained := held.pop(best) & left):
            break
        found.append(best)
        left -= gained
    covered = len(wanted - left) >= _LEAST_COVERED * len(wanted)
    return found if found and covered else [*lines]


def successor(
    old: SourceLine, candidates: Sequence[SourceLine], language: str
) -> SourceLine | None:
    """The line that it has become, among those that are new."""
    mine = keys(old.text, language)

    def likeness(new: SourceLine) -> float:
        theirs = keys(new.text, language)
        shared = 2 * len(mine & theirs) / (len(mine) + len(theirs) or 1)
        return max(SequenceMatcher(None, old.words, new.words).ratio(), shared)

    def rank(new: SourceLine) -> tuple[float, int]:
        return likeness(new) + 0.1 * (new.home.headings == old.home.headings), -abs(
            new.number - old.number
        )

    best = max(candidates, key=rank, default=None)
    return best if best and likeness(best) >= _ALIKE else None


def replaced(old: Sequence[str], new: Sequence[str]) -> list[tuple[list[str], list[str]]]:
    """Each run of words that differs, as it was and as it is."""
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [([*old[a:b]], [*new[c:d]]) for step, a, b, c, d in steps if step != "equal"]


def is_respelling(old: str, new: str, sentence: str) -> bool:
    """Whether only slips of the keys were mended, and the sentence has none of them."""
    said = tokens(sentence)
    return all(
        len(was) == len(now) == 1 and was[0] not in said and _one_slip(was[0], now[0])
        for was, now in replaced(tokens(old), tokens(new))
    )


def _one_slip(was: str, now: str) -> bool:
    # A first letter can turn a word round, as in "typical" and "atypical".
    if not (was + now).isalpha() or was[0] != now[0] or min(len(was), len(now)) < 4:
        return False
    letters = sum(max(len(a), len(b)) for a, b in replaced(was, now))
    return letters == 1 or (letters == 2 and sorted(was) == sorted(now))


def is_elsewhere(old: str, new: str, sentence: str, language: str) -> bool:
    """Whether only figures changed, and in clauses that the sentence takes nothing from."""
    before, after = _CLAUSE_END.split(old), _CLAUSE_END.split(new)
    runs = replaced(tokens(old), tokens(new))
    if len(before) != len(after) or not all(w[0].isdigit() for a, b in runs for w in (*a, *b)):
        return False
    changed = {a for a, b in zip(before, after, strict=True) if tokens(a) != tokens(b)}
    rest = " ".join(clause for clause in before if clause not in changed)
    taken = keys(sentence, language) & keys(" ".join(changed), language)
    return bool(rest) and taken <= keys(rest, language) and not taken & figures(sentence)
