"""The lines of a passage that could answer, each with the lines that it needs beside it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from organism import Passage
from organism.text.note import Node, parse
from organism.text.standalone import Footing, footing

_LONGEST_REMARK = 40
_LONGEST_CODE = 40
_WHOLE_BLOCK = 45
"""A paragraph or an item with no more words than this is given whole."""
_UNDER = 70
"""How many words may complete a lead-in, a heading or a question."""


@dataclass(frozen=True)
class AnswerLine:
    """A sentence of a block. A heading's or a property's line has no node."""

    text: str
    node: Node | None = None
    index: int = 0


@dataclass(eq=False)
class Excerpt:
    passage: Passage
    focus: AnswerLine
    """The line that is matched with the question."""
    lines: list[AnswerLine]
    """What is shown, in reading order, without the parents."""
    beside: list[str] = field(default_factory=list)
    """Text near enough to say what the focus is about, shown or not."""
    heads: bool = False
    """The focus is a title, a heading or a lead-in, and the answer is what stands under it."""
    opens: bool = False
    """It is the first thing under its heading."""
    more: bool = False
    """A list was cut short."""
    score: float = 0.0
    support: float = 0.0
    """The share of the question that it speaks to."""

    @property
    def trail(self) -> list[str]:
        """All that the focus stands under, outermost first."""
        above = self.focus.node.parents if self.focus.node else []
        outer = (self.passage.title, *self.passage.headings, *self.passage.parents)
        return [*dict.fromkeys([*outer, *(node.text for node in above)])]

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def length(text: str) -> int:
    """In words, with three characters to a word where the script has no spaces."""
    return max(len(text.split()), sum(character >= "\u2e80" for character in text) // 3)


def content(passage: Passage, *, links: bool = False) -> list[Node]:
    """Its blocks that say something and, with `links`, those that only point elsewhere."""
    return [node for node in parse(passage.text).nodes if _says(node) or (links and node.links)]


def lines_of(node: Node) -> list[AnswerLine]:
    if node.kind in ("code", "maths", "row"):
        return [AnswerLine(node.text, node)]
    return [AnswerLine(each.text, node, index) for index, each in enumerate(node.sentences)]


def opening(passage: Passage, room: int = _UNDER) -> Excerpt | None:
    """The passage from its start, as what its heading leads in to."""
    roots = [node for node in content(passage) if not node.parent]
    lines, more = _fitted(roots, room)
    focus = AnswerLine(passage.parents[-1] if passage.parents else passage.heading or passage.title)
    return Excerpt(passage, focus, lines, heads=True, opens=True, more=more) if lines else None


def widened(excerpt: Excerpt) -> Excerpt | None:
    """With all of its passage, if that is a list of fragments."""
    nodes = content(excerpt.passage)
    if not excerpt.lines[0].node or 2 * sum(bool(node.marker) for node in nodes) < len(nodes):
        return None
    said = [line for node in nodes for line in lines_of(node)]
    return replace(excerpt, lines=said, more=False)


def narrowed(excerpt: Excerpt) -> Excerpt:
    """The focus alone, if it can stand so."""
    focus = excerpt.focus
    alone = focus.node and focus.node.kind in ("statement", "item") and not focus.node.quoted
    if not alone or excerpt.heads or _leans(focus) or focus.text.endswith((":", "：", "?", "？")):
        return excerpt
    return replace(excerpt, lines=[focus], more=False)


def merged(chosen: list[Excerpt]) -> list[Excerpt]:
    """Those of one passage become one, in reading order, so that no line is shown twice."""
    kept: dict[tuple[str, str, bool], Excerpt] = {}
    for each in chosen:
        key = each.passage.source, each.passage.id, bool(each.lines[0].node)
        if first := kept.get(key):
            both = dict.fromkeys([*first.lines, *each.lines])
            each = replace(first, lines=sorted(both, key=place))
        kept[key] = each
    return list(kept.values())


def place(line: AnswerLine) -> tuple[int, bool, int]:
    return (
        (line.node.lines[0], line.node.kind == "aside", line.index) if line.node else (0, False, 0)
    )


def excerpts(passage: Passage, *, first: bool) -> Iterator[Excerpt]:
    """`first` says that no other passage comes before it under its heading."""
    if first and (section := opening(passage)):
        yield section
    nodes = content(passage)
    for at, node in enumerate(nodes):
        before, after = nodes[max(at - 1, 0) : at], nodes[at + 1 : at + 2]
        own = lines_of(node)
        for line in own:
            excerpt = Excerpt(passage, line, _sentences(own, line), opens=first and not at)
            excerpt.beside = [each.text for each in own[max(line.index - 2, 0) : line.index + 2]]
            excerpt.beside += [each.text[:300] for each in before + after]
            if _complete(excerpt, node, before, after):
                yield excerpt


def properties(passage: Passage, score: float) -> Iterator[Excerpt]:
    """`score` is that of the note's best passage."""
    passage = passage.model_copy(update={"score": score, "headings": [], "parents": []})
    said = {node.text for node in content(passage)}
    for name, value in passage.properties.items():
        if value in said:
            continue
        line = AnswerLine(f"{name}: {value}")
        yield Excerpt(passage, line, [line], opens=name in ("description", "summary", "definition"))


def _complete(excerpt: Excerpt, node: Node, before: list[Node], after: list[Node]) -> bool:
    """Add what the focus needs from other blocks. False if it leads in to nothing."""
    lines, own = excerpt.lines, lines_of(node)
    if node.kind == "code" and length(node.text) > _LONGEST_CODE:
        return False
    if lines[-1] == own[-1]:
        leads_in = node.text.endswith((":", "：", "?", "？")) or node.kind == "heading"
        shows = [each for each in after if leads_in or each.kind in ("code", "maths")]
        room = _UNDER if leads_in or length(excerpt.text) < 12 else _UNDER // 2
        under, excerpt.more = _fitted(node.children or shows, room)
        if leads_in and not under and not node.task:
            del lines[-1]
            return excerpt.focus in lines
        excerpt.heads = bool(under) and (leads_in or length(node.text) < 8)
        lines += under
    if node.quoted:
        remarks = [n for n in after if n.kind == "statement" and n.asserted]
        for remark in remarks:
            if length(remark.text) <= _LONGEST_REMARK and remark not in node.children:
                lines += [line for line in lines_of(remark) if line not in lines]
    elif lines[0].index == 0 and before and before[0] not in node.parents:
        # A remark on a quotation, a formula, and "This is why" all need what is above them.
        above = before[0]
        leans = _leans(lines[0]) or node.kind in ("code", "maths")
        remarks_on = above.quoted and length(node.text) <= _LONGEST_REMARK
        if above.parent is node.parent and above.kind != "code" and (leans or remarks_on):
            lines.insert(0, lines_of(above)[-1])
    return True


def _sentences(own: list[AnswerLine], focus: AnswerLine) -> list[AnswerLine]:
    if sum(length(line.text) for line in own) <= _WHOLE_BLOCK:
        return own[:]
    start, end = focus.index, focus.index + 1
    while start > max(focus.index - 2, 0) and _leans(own[start]):
        start -= 1
    if end < len(own):
        so_far = sum(length(line.text) for line in own[start : end + 1])
        asks = focus.text.endswith(("?", "？"))
        end += asks or so_far <= (_UNDER if _leans(own[end]) else _WHOLE_BLOCK)
    return own[start:end]


def _leans(line: AnswerLine) -> bool:
    if not line.node or line.node.kind in ("code", "maths", "row"):
        return False
    sentence = line.node.sentences[line.index]
    return footing(sentence, in_example=False, is_local=lambda code: False) is Footing.LEANS


def _fitted(nodes: Iterable[Node], room: int) -> tuple[list[AnswerLine], bool]:
    """As much of these trees as fits, and whether items of the top level were left out.

    Each level comes before the one under it, so that a list names all of its items.
    """
    level = top = [node for node in nodes if _says(node)]
    taken: list[AnswerLine] = []
    listed = sum(bool(node.marker) for node in top) > 1
    while level:
        # Of a list's items, first the opening sentence of each.
        firsts = [lines_of(node)[: 1 if listed and node.marker else None] for node in level]
        rests = [lines_of(node)[len(first) :] for node, first in zip(level, firsts, strict=True)]
        for line in (line for lines in firsts + rests for line in lines):
            room -= length(line.text)
            if room < 0 and (taken or (line.node and line.node.kind == "code")):
                level = []
                break
            taken.append(line)
        level = [child for node in level for child in node.children if _says(child)]
    taken.sort(key=place)
    while taken and taken[-1].text.endswith((":", "：")):
        del taken[-1]
    shown = {line.node for line in taken}
    return taken, any(node.marker and node.kind != "code" and node not in shown for node in top)


def _says(node: Node) -> bool:
    return bool(node.text.strip()) and not node.navigation and node.task != "cancelled"
