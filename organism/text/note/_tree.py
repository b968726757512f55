"""Build the tree of a cleaned note: which block stands under which."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from organism.text._tokens import (
    ANCHOR,
    CONTAINERS,
    lines_of,
    table_lines,
    tokens_of,
    without_scripts,
)
from organism.text.inline import render
from organism.text.links import is_local
from organism.text.note._line_breaks import fragments
from organism.text.note._node import Kind, Node, Task
from organism.text.note._outline import split
from organism.text.note._tags import links_in, tags_in, without_last_tags

if TYPE_CHECKING:
    from markdown_it.token import Token

_BOX = re.compile(r"\[([^\]\d\n])\](?: +|$)|(?i:to-?do): +|TODO +")
_STATES: dict[str | None, Task] = {"x": "done", "X": "done", "-": "cancelled"}
_CODE = re.compile(r"(`+).*?\1")
_LINKS = re.compile(r"\[\[[^\[\]]{1,500}\]\]|\[[^\[\]]{0,500}\]\([^\s]{1,2000}\)|https?://\S+")
_POINTER = re.compile(r"\W*+(?:(see(?: also)?|related|cf|up|source|next|previous)\b)?\W*+", re.I)
# A quote that opens like this is the writer's own box, as a callout is.
_ADMONITION = re.compile(r"\W*+(?:note|tip|hint|warning|caution|important|n\.?b)\b\W{0,3}:", re.I)
_SHORT_LABEL = re.compile(r"\**\w+(?: \w+){0,2}\**[:：]\**")
_QUOTING_CALLOUTS = ("quote", "cite")
_LONGEST_LABEL = 80


@dataclass
class _Scope:
    """The note itself, or a list item, quote or footnote in it."""

    opening: Token | None = None
    owner: Node | None = None
    """An item's first block, or a callout's title."""
    headings: list[Node] = field(default_factory=list)
    lead_in: Node | None = None
    quotes: bool = False
    empty: bool = True


def build(markdown: str, *, whole: bool) -> tuple[list[Node], list[str]]:
    """The nodes in order, and the names of the notes that were embedded."""
    builder = _Builder(markdown)
    tokens = tokens_of(markdown, builder.env, whole=whole)
    rows: list[list[Token]] = []
    for index, token in enumerate(tokens):
        if token.type.startswith(CONTAINERS):
            builder.enter(token) if token.nesting > 0 else builder.leave()
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            builder.table(rows)
            rows = []
        elif token.type == "inline" and rows:
            rows[-1].append(token)
        elif token.type == "inline" and tokens[index - 1].type == "heading_open":
            builder.heading(token, tokens[index - 1])
        elif token.type == "inline" and "callout" in token.meta:
            builder.callout(token)
        elif token.type in ("inline", "html_block"):
            builder.paragraph(token)
        elif token.type in ("fence", "code_block", "maths_block"):
            builder.verbatim(token)
        elif token.type == "hr":
            builder.scopes[-1].lead_in = None
    return builder.nodes, builder.embedded


class _Builder:
    def __init__(self, markdown: str) -> None:
        self.lines = markdown.split("\n")
        self.env: dict[str, Any] = {}
        self.nodes: list[Node] = []
        self.embedded: list[str] = []
        self.scopes = [_Scope()]

    def enter(self, token: Token) -> None:
        quotes, lead_in = token.type == "blockquote_open", self.scopes[-1].lead_in
        # The line above a quotation is as often a remark on the one before.
        if quotes and lead_in and not _is_label(lead_in) and lead_in.text[-1] not in ":：":
            self.scopes[-1].lead_in = None
        self.scopes.append(_Scope(token, quotes=quotes))

    def leave(self) -> None:
        closed = self.scopes.pop()
        # An outliner's heading with nothing nested under it heads the bullets that follow it.
        if closed.owner and closed.owner.level and not closed.owner.children:
            self._push_heading(self.scopes[-1], closed.owner)

    def heading(self, token: Token, opening: Token) -> None:
        scope, level = self.scopes[-1], int(opening.tag[1])
        if scope.empty:
            scope.quotes = False
        # A bullet that is a heading ends the headings beside it, as it would without the bullet.
        for each in self.scopes[-2:] if scope.empty and _is_item(scope) else [scope]:
            each.headings = [above for above in each.headings if above.level < level]
            each.lead_in = None
        first, last = lines_of(opening)
        if node := self._text("heading", token.content, first, (first, last)):
            node.level, node.lines = level, (first, last)
            self._push_heading(scope, node)

    def callout(self, token: Token) -> None:
        scope, kind = self.scopes[-1], token.meta["callout"]
        scope.quotes = kind in _QUOTING_CALLOUTS
        if kind == "embed":
            self.embedded += links_in(token.content)
        elif token.content:
            title = self._text("statement", token.content, lines_of(token)[0], lines_of(token))
            if scope.opening and not scope.owner:
                scope.owner = title
        scope.empty = False

    def paragraph(self, token: Token) -> None:
        scope, block = self.scopes[-1], lines_of(token)
        if scope.empty and _ADMONITION.match(token.content):
            scope.quotes = False
        text, _, label = token.content.rpartition("\n")
        if not (text and token.type == "inline" and self._heads_the_next_bullets(label, block[1])):
            text, label = token.content, ""
        if token.type == "html_block":
            parts = [(0, without_scripts(token.content))]
        else:
            parts = [*fragments(text)] if "\n" in text else [(0, text)]
        scopes = self.scopes
        for offset, source in parts:
            line = block[0] + offset
            # Markdown adds a line at the margin to the bullet above it. Its writer did not.
            if offset and _is_item(scopes[-1]) and self.lines[line - 1][:1] not in " \t>":
                self.scopes = scopes[:1]
            self._statement(source, line, block)
        if label:
            self.scopes = scopes[:-1]
            self._statement(label.strip(), block[1], block)
        self.scopes = scopes

    def _heads_the_next_bullets(self, source: str, line: int) -> bool:
        """As "Cons:" does, even after a formatter has indented it into the last of the pros."""
        item = self.scopes[-1].opening
        if not (item and _is_item(self.scopes[-1]) and _SHORT_LABEL.fullmatch(source.strip())):
            return False
        first, last = lines_of(item)
        own, following = split(self.lines[first - 1]), split("".join(self.lines[last : last + 1]))
        return line == last and bool(following.bullet) and following.column == own.column

    def verbatim(self, token: Token) -> None:
        lines, text = lines_of(token), token.content.rstrip("\n")
        if token.type == "maths_block":
            shown = render(" ".join(text.split("\n")), lines[0], {})
            self._add(Node("maths", lines, text, block=lines, _shown=shown))
        elif text.strip():
            self._add(Node("code", lines, text, marker=token.info.strip(), block=lines))

    def table(self, rows: list[list[Token]]) -> None:
        block = table_lines(rows)
        headers = [cell.content if len(rows) > 1 else "" for cell in rows[0]]
        names = [render(header, block[0], self.env).text for header in headers]
        for row in rows[1:] or rows:
            filled = [(at, cell.content) for at, cell in enumerate(row) if cell.content]
            parts = [f"{headers[at]}: {value}" if names[at] else value for at, value in filled]
            # Under an empty corner, the first cell names the row.
            named = len(filled) > 1 and not filled[0][0] and not names[0] and any(names)
            source = f"{parts[0]}: {'; '.join(parts[1:])}" if named else "; ".join(parts)
            if node := self._text("row", source, lines_of(row[0])[0], block):
                values = (render(cell.content, 0, self.env).text for cell in row)
                node.cells = tuple(zip(names, values, strict=True))

    def _statement(self, source: str, line: int, block: tuple[int, int]) -> None:
        scope = self.scopes[-1]
        # A label alone on its line also heads the paragraph after it.
        if (label := scope.lead_in) and (label.children or not _is_label(label)):
            scope.lead_in = None
        kind: Kind = "item" if scope.empty and _is_item(scope) else "statement"
        marker = scope.opening.info + scope.opening.markup if scope.opening else ""
        if notes := [s.opening for s in self.scopes if s.opening and "label" in s.opening.meta]:
            kind, marker = "footnote", notes[-1].meta["label"]
        box = _BOX.match(source)
        if box and (kind == "item" or box[1] in (None, " ", "x")):
            kind, source = "task", source[box.end() :]
        if not (node := self._text(kind, source, line, block)):
            return
        if kind == "task" and box:
            node.task = _STATES.get(box[1], "open")
        if scope.owner is node or kind == "footnote":
            node.marker = marker
            return
        if _is_label(node) and node.parent and node.parent is scope.lead_in:
            node.parent.children.remove(node)  # Two labels in a row stand side by side.
            scope.lead_in = None
            self._attach(node)
        attached = "".join(self.lines[node.lines[1] : node.lines[1] + 1]).strip(" \t>")
        leads = attached or not node.text.rstrip("\"'”’)").endswith((".", "!", "。", "！"))
        # What is nested in an item belongs to the item, unless a later line of it says otherwise.
        if _is_item(scope) and scope.owner and not _is_label(node):
            leads = node.text.endswith((":", "："))
        scope.lead_in = node if leads and not node._only_links else None

    def _text(self, kind: Kind, source: str, line: int, block: tuple[int, int]) -> Node | None:
        last = line + source.rstrip().count("\n")
        source = ANCHOR.sub("", source) if "^" in source or "{#" in source else source
        marks = _CODE.sub("", source) if "`" in source else source
        tags = tags_in(marks) if "#" in marks else []
        asides: list[str] = []
        env = self.env | {"asides": asides}
        shown = render(without_last_tags(source) if tags else source, line, env)
        if not shown.text:
            return None
        node = Node(kind, (line, last), shown.text, tags=(*tags,), block=block, _shown=shown)
        if "[" in source or "://" in source:
            local = (run.link for run in shown.runs if run.link and is_local(run.link))
            targets = (unquote(link.partition("#")[0]) for link in local)
            node.links = (*dict.fromkeys([*links_in(marks), *filter(None, targets)]),)
            rest, count = _LINKS.subn("", without_last_tags(source))
            node._only_links = bool(count and _POINTER.fullmatch(rest))
        self._add(node)
        for aside in (render(each, line, self.env) for each in asides):
            note = Node("aside", node.lines, aside.text, node, block=block, _shown=aside)
            note.depth = node.depth
            node.children.append(note)
            self.nodes.append(note)
        return node

    def _add(self, node: Node) -> None:
        scope = self.scopes[-1]
        node.depth = len(self.scopes) - 1
        node.quoted = any(each.quotes for each in self.scopes)
        self._attach(node)
        if scope.empty and _is_item(scope) and node.kind != "row":
            scope.owner = node
        for each in self.scopes:
            each.empty = False
        self.nodes.append(node)

    def _attach(self, node: Node) -> None:
        for scope in reversed(self.scopes):
            if parent := scope.lead_in or (scope.headings[-1] if scope.headings else scope.owner):
                node.parent = parent
                parent.children.append(node)
                return
        node.parent = None

    @staticmethod
    def _push_heading(scope: _Scope, node: Node) -> None:
        scope.headings = [*(above for above in scope.headings if above.level < node.level), node]
        scope.lead_in = None


def _is_item(scope: _Scope) -> bool:
    return bool(scope.opening and scope.opening.type == "list_item_open")


def _is_label(node: Node) -> bool:
    if len(node.text) > _LONGEST_LABEL or not node._shown:
        return False
    bold = all(run.emphasis == "**" for run in node._shown.runs) and node.text[-1] not in ".!"
    return bold or (node.text.endswith((":", "：", "?", "？")) and ". " not in node.text)
