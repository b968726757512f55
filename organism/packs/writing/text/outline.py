"""Write chosen lines of a note as Markdown, each in its place.

A bullet stays under its parents, a task keeps its box, a quotation its bar and a row its headers.
Code and maths keep their bytes. research.md and the extractive brief are both written by this.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from organism.text.markdown import escape, plain
from organism.text.note import Node, Note
from organism.text.sentences import Sentence, sentences

Picks = Mapping[Node, Sequence[Sentence]]
"""The sentences to show of each node. Code, a formula and a row are always shown whole."""

_BOXES = {"open": "[ ] ", "done": "[x] ", "cancelled": "[-] ", None: ""}
_BOX = re.compile(r"\[[ x-]\] ")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_ROW_MARGIN = re.compile(r"^[\s>]*+(?:[-*+] +(?=\|))?\|?")


def under(parents: Sequence[str], text: str) -> str:
    """A passage's text nested under its parents, which take two lines each."""
    for parent in reversed(parents):
        box = found[0] if (found := _BOX.match(parent)) else ""
        words = " ".join(parent.removeprefix(box).split())
        words = words if plain(words) == words else escape(words)
        # By four columns, so that the text's own tabs keep their width.
        text = f"-   {box}{words}\n\n" + re.sub(r"(?m)^(?=.)", "    ", text)
    return text


def all_of(nodes: Iterable[Node]) -> dict[Node, Sequence[Sentence]]:
    return {node: node.sentences for node in nodes}


def above(node: Node) -> list[Node]:
    """The list items and lead-ins that it stands under, outermost first."""
    return [parent for parent in node.parents if not parent.level]


def with_parents(picks: Picks) -> Picks:
    """With all that gives them sense. Of a paragraph that leads in, that is its last sentence."""
    parents = (parent for node in picks for parent in above(node) if parent.sentences)
    return {p: p.sentences if is_listed(p) else p.sentences[-1:] for p in parents} | dict(picks)


def is_listed(node: Node) -> bool:
    return node.kind in ("item", "task")


def written(tree: Note, picks: Picks) -> str:
    outline = Outline()
    outline.add(tree, picks)
    return outline.text


class Outline:
    """Successive stretches of one note. A parent that two of them share is written once."""

    def __init__(self, *, styled: bool = True) -> None:
        self.text = ""
        self._styled = styled
        self._last: Node | None = None
        self._open: list[tuple[str, str]] = []
        """The last line and its parents: the words of each, and the margin of what is under it."""

    def add(self, tree: Note, picks: Picks, mark: str = "") -> None:
        """`mark` follows each sentence and each row."""
        margins: dict[Node, str] = {}
        words: dict[Node, str] = {}
        repeating = True
        for node in (node for node in tree.nodes if node in picks):
            parents = [parent for parent in above(node) if parent in margins]
            words[node], depth = " ".join(each.text for each in picks[node]), len(parents)
            repeating = repeating and depth == len(margins) and self._is_open(node, words, depth)
            if repeating:
                margins[node] = self._open[depth][1]
                continue
            outer = margins[parents[-1]] if parents else ""
            margin = outer + "> " * (node.quoted and ">" not in outer)
            bullet = _bullet(node)
            margins[node] = margin + " " * len(bullet)
            if node.kind == "row":
                lines = self._row(tree, node, mark)
            elif node.kind in ("code", "maths"):
                lines = node.markdown.split("\n")
            else:
                said = (s.markdown if self._styled else escape(s.text) for s in picks[node])
                lines = [bullet + _BOXES[node.task] + " ".join(each + mark for each in said)]
            self.text += self._gap(node, outer)
            self.text += "\n".join(margin + line if line else margin.rstrip() for line in lines)
            self._last = node
            self._open = [(words[each], margins[each]) for each in (*parents, node)]

    def _is_open(self, node: Node, words: Mapping[Node, str], depth: int) -> bool:
        before = self._open[depth][0] if depth < len(self._open) else ""
        return bool(node.children and words[node] and before.endswith(words[node]))

    def _continues(self, row: Node) -> bool:
        last = self._last
        return bool(last and last.cells and last.block == row.block and last.lines < row.lines)

    def _gap(self, node: Node, margin: str) -> str:
        if not (last := self._last):
            return ""
        # A list that does not start at 1 cannot begin on the line below its parent.
        may_follow = _bullet(node) in ("- ", "1. ") or last.parent is node.parent
        listed = is_listed(node) and is_listed(last) and may_follow and last.quoted == node.quoted
        close = listed or (node.kind == "row" and self._continues(node))
        return "\n" if close else f"\n{margin.rstrip()}\n"

    def _row(self, tree: Note, row: Node, mark: str) -> list[str]:
        source = tree.markdown.split("\n")
        names, values = zip(*row.cells, strict=True)
        line = f"| {' | '.join(_cells(source[row.lines[0] - 1], values))}{mark} |"
        if self._continues(row):
            return [line]
        header = _cells(source[row.block[0] - 1], names)
        return [f"| {' | '.join(header)} |", "|" + " --- |" * len(names), line]


def _bullet(node: Node) -> str:
    if not is_listed(node):
        return ""
    return f"{node.marker[:-1]}. " if node.marker[:1].isdigit() else "- "


def _cells(line: str, values: Sequence[str]) -> list[str]:
    """Each value with the code spans and maths that it has in its line."""
    typed = _CELL_BORDER.split(_ROW_MARGIN.sub("", line))
    cells = []
    for source, value in zip([*typed, *[""] * len(values)], values, strict=False):
        read = sentences("# " + source.replace("\\|", "|"))
        cell = read[0].markdown if read and read[0].text == value else escape(value)
        cells.append(_CELL_BORDER.sub(r"\\|", cell))
    return cells
