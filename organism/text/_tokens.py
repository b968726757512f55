"""What a document's blocks and a note's tree both take from the parser's tokens."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from organism.text.notes_parser import MAX_NESTING, block_tokens

if TYPE_CHECKING:
    from markdown_it.token import Token

CONTAINERS = ("blockquote", "list_item", "footnote_reference")
ANCHOR = re.compile(r"(?: \{#[\w:.-]+\}|(?:\A|[ \n])\^[A-Za-z0-9-]{4,})\Z")
_UNSEEN = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)


def tokens_of(markdown: str, env: dict[str, Any], *, whole: bool) -> list[Token]:
    """With `whole`, nesting too deep to be read raises ValueError."""
    tokens = block_tokens(markdown.replace("\0", "\ufffd"), env)
    if whole and any(token.nesting > 0 and token.level >= MAX_NESTING - 1 for token in tokens):
        raise ValueError(f"its lists and quotes are nested {MAX_NESTING // 2} deep or more")
    return tokens


def lines_of(token: Token) -> tuple[int, int]:
    """First and last line, from 1."""
    first, last = token.map or (0, 1)
    return first + 1, last


def table_lines(rows: list[list[Token]]) -> tuple[int, int]:
    first = lines_of(rows[0][0])[0]
    return first, max(first + 1, lines_of(rows[-1][0])[1])


def without_scripts(html: str) -> str:
    """Or styles. No line moves."""
    return _UNSEEN.sub(lambda unseen: "\n" * unseen[0].count("\n"), html)
