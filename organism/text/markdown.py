"""A Markdown document as a reader sees it: its blocks, their lines and their text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from organism.text._tokens import (
    ANCHOR,
    CONTAINERS,
    lines_of,
    table_lines,
    tokens_of,
    without_scripts,
)
from organism.text.hidden import hide, prose
from organism.text.inline import Rendered, escape, render

if TYPE_CHECKING:
    from markdown_it.token import Token

__all__ = ["Block", "Kind", "blocks", "blocks_shown", "escape", "hide", "plain", "prose"]

Kind = Literal["heading", "paragraph", "item", "code", "table", "html", "footnote", "maths"]

_SHORT = 4000
_TASK_BOX = re.compile(r"\A\[[^\]\d\n]\] +")


@dataclass(frozen=True)
class Block:
    kind: Kind
    lines: tuple[int, int]
    """First and last line, from 1."""
    text: str
    """Rendered text. A table has one row to a line, with ` | ` between cells."""
    level: int = 0
    """A heading's level."""
    depth: int = 0
    """How many quotes, list items and footnotes it is inside."""
    quoted: bool = False
    label: str = ""
    """A footnote's label, a fence's language, or the marker (`-`, `2.`) that starts an item."""
    rendered: tuple[Rendered, ...] = field(default=(), repr=False, compare=False)
    """The text with its styles and lines; for a table, each row's."""


def blocks(text: str) -> list[Block]:
    """The leaf blocks in order, without hidden text. One that shows no text is still listed."""
    return [*_remembered(text)] if len(text) <= _SHORT else blocks_shown(hide(text))


@lru_cache(maxsize=1024)
def _remembered(text: str) -> tuple[Block, ...]:
    """Each stage of a run reads the same passages and stage files again."""
    return tuple(blocks_shown(hide(text)))


def blocks_shown(shown: str, *, whole: bool = False) -> list[Block]:
    """The same, after `hide`. With `whole`, nesting too deep to be read raises ValueError."""
    env: dict[str, Any] = {}
    return _leaves(tokens_of(shown, env, whole=whole), env)


def _leaves(tokens: list[Token], env: dict[str, Any]) -> list[Block]:
    found: list[Block] = []
    around: list[Token] = []
    rows: list[list[Token]] = []
    for index, token in enumerate(tokens):
        before = tokens[index - 1] if index else token
        if token.type.startswith(CONTAINERS):
            around = [*around, token] if token.nesting > 0 else around[:-1]
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            found.append(_table(rows, around, env))
            rows = []
        elif token.type == "inline" and rows:
            rows[-1].append(token)
        elif token.type in ("fence", "code_block"):
            code, language = token.content.rstrip("\n"), token.info.strip()
            found.append(_block("code", lines_of(token), code, around, label=language))
        elif token.type == "maths_block":
            shown = render(" ".join(token.content.split("\n")), lines_of(token)[0], env)
            found.append(_block("maths", lines_of(token), token.content, around, rendered=(shown,)))
        elif token.type == "html_block":
            source = without_scripts(token.content)
            shown = render(source, lines_of(token)[0], env)
            found.append(_block("html", lines_of(token), shown.text, around, rendered=(shown,)))
        elif token.type == "inline" and (token.content or before.type == "heading_open"):
            opens_item = index > 1 and tokens[index - 2].type == "list_item_open"
            found.append(_text(token, before, around, opens_item, env))
    return found


def plain(text: str) -> str:
    """The rendered text, with a blank line between blocks."""
    return "\n\n".join(block.text for block in blocks(text) if block.text)


def _block(
    kind: Kind, lines: tuple[int, int], text: str, around: list[Token], **more: Any
) -> Block:
    quoted = any(token.type == "blockquote_open" for token in around)
    return Block(kind, lines, text, depth=len(around), quoted=quoted, **more)


def _text(
    token: Token, opening: Token, around: list[Token], opens_item: bool, env: dict[str, Any]
) -> Block:
    source = ANCHOR.sub("", token.content)
    kind: Kind = "paragraph"
    lines, level, label = lines_of(token), 0, ""
    if opening.type == "heading_open":
        kind, lines, level = "heading", lines_of(opening), int(opening.tag[1])
    elif notes := [outer for outer in around if outer.type == "footnote_reference_open"]:
        kind, label = "footnote", notes[-1].meta["label"]
    elif any(outer.type == "list_item_open" for outer in around):
        kind = "item"
        if opens_item:
            source, label = _TASK_BOX.sub("", source), around[-1].info + around[-1].markup
    shown = render(source, lines[0], env)
    return _block(kind, lines, shown.text, around, level=level, label=label, rendered=(shown,))


def _table(rows: list[list[Token]], around: list[Token], env: dict[str, Any]) -> Block:
    shown = tuple(
        render(" | ".join(cell.content for cell in row), lines_of(row[0])[0], env) for row in rows
    )
    lines = table_lines(rows)
    return _block("table", lines, "\n".join(row.text for row in shown), around, rendered=shown)
