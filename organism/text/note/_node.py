"""One block of a note, with its place in the tree."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from organism.text.fences import fenced
from organism.text.inline import Rendered
from organism.text.markdown import Block
from organism.text.markdown import Kind as BlockKind
from organism.text.sentences import Sentence, sentences_of

Kind = Literal["heading", "statement", "item", "task", "row", "code", "maths", "footnote", "aside"]
Task = Literal["open", "done", "cancelled"]

_BLOCK_KINDS: dict[Kind, BlockKind] = {
    "heading": "heading",
    "item": "item",
    "task": "item",
    "row": "table",
    "maths": "maths",
    "footnote": "footnote",
}
_ELSEWHERE = re.compile(
    r"(?:references?|sources?|(?:related|further|external|useful)(?: \w+)?|see also|(?:back)?links"
    r"|resources|bibliography|(?:table of )?contents|index|up|next|previous)\W*",
    re.IGNORECASE,
)
_SEE_ALSO = re.compile(r"(?:see also|related|cf)\b", re.IGNORECASE)


@dataclass(eq=False)
class Node:
    kind: Kind
    lines: tuple[int, int]
    """First and last line, from 1."""
    text: str
    """As it reads, without a task's box or the tags at its end. A row names its columns."""
    parent: Node | None = field(default=None, repr=False)
    """The heading, list item or lead-in ("It needs:") that gives it sense."""
    children: list[Node] = field(default_factory=list, repr=False)
    marker: str = ""
    """An item's `-` or `2.`, a footnote's label, or the language of code."""
    level: int = 0
    """A heading's."""
    task: Task | None = None
    quoted: bool = False
    """It is someone else's words. A callout and an embedded note are not."""
    cells: tuple[tuple[str, str], ...] = ()
    """A row's headers and values. A corner's header may be empty."""
    tags: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    """The notes that it links to, named as they were written."""
    block: tuple[int, int] = (0, 0)
    """The lines of the paragraph or table that it is part of, without which it does not parse."""
    depth: int = 0
    """How many list items, quotes and footnotes it is inside."""
    _shown: Rendered | None = field(default=None, repr=False)
    _only_links: bool = field(default=False, repr=False)

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        """A heading, a row or a formula counts as one, and code has none."""
        shown = (self._shown,) if self._shown else ()
        kind = _BLOCK_KINDS.get(self.kind, "paragraph")
        return tuple(sentences_of([Block(kind, self.lines, self.text, rendered=shown)]))

    @cached_property
    def markdown(self) -> str:
        """One line that renders as `text`, without links. Code and a formula keep their lines."""
        if self.kind == "code":
            return fenced(self.text, self.marker.replace("`", ""))
        if self.kind == "maths":
            return self.text
        said, at = "", 0
        for sentence in self.sentences:
            start = self.text.index(sentence.text, at)
            said, at = said + self.text[at:start] + sentence.markdown, start + len(sentence.text)
        return said

    @property
    def parents(self) -> list[Node]:
        """Outermost first."""
        found, node = [], self.parent
        while node:
            found.append(node)
            node = node.parent
        return found[::-1]

    @property
    def asserted(self) -> bool:
        """Whether the note gives it as so: not as a quotation, an aside or something to do."""
        undone = any(node.task in ("open", "cancelled") for node in (self, *self.parents))
        return not (undone or self.quoted or self.kind == "aside")

    @property
    def navigation(self) -> bool:
        """Whether it only points elsewhere. Links listed under "Kinds of joint" say something."""
        if self.kind == "heading" or self.children:
            return bool(_ELSEWHERE.fullmatch(self.text))
        above = self.parent
        if not self._only_links or not self.links:
            return self._only_links
        if _SEE_ALSO.match(self.text):
            return True
        return not above or above.level == 1 or bool(_ELSEWHERE.fullmatch(above.text))
