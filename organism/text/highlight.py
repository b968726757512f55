"""Code as HTML, in a few classes that a stylesheet can colour. Its text never changes."""

import re
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import Any

# Some lexers are quadratic, and nobody reads a longer listing for its colours.
_MOST_CHARACTERS = 20_000
_CLASSES = {
    "Comment.Preproc": "keyword",
    "Comment": "comment",
    "Keyword.Type": "type",
    "Keyword.Constant": "number",
    "Keyword": "keyword",
    "Operator.Word": "keyword",
    "Literal.String": "string",
    "Literal.Number": "number",
    "Name.Function": "name",
    "Name.Decorator": "name",
    "Name.Tag": "name",
    "Name.Class": "type",
    "Name.Builtin": "type",
    "Name.Attribute": "type",
    "Generic.Inserted": "string",
    "Generic.Deleted": "keyword",
    "Generic.Prompt": "comment",
}


def language_of(info: str) -> str:
    """`rust` of a fence's `rust,ignore`."""
    found = re.match(r"[A-Za-z][A-Za-z0-9+#_-]{0,30}", info.strip())
    return found[0].lower() if found else ""


def highlight(code: str, language: str) -> str:
    lexer = _lexer(language) if language and len(code) <= _MOST_CHARACTERS else None
    tokens = [*lexer.get_tokens(code)] if lexer else []
    # A lexer may drop or rewrite text, as the console's does with an unfinished line.
    if "".join(text for _, text in tokens) != code:
        return escape(code, quote=False)
    parts = []
    for name, run in groupby(tokens, lambda token: _class(str(token[0]))):
        text = escape("".join(text for _, text in run), quote=False)
        parts.append(f'<span class="hl-{name}">{text}</span>' if name else text)
    return "".join(parts)


@lru_cache(maxsize=64)
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False, ensurenl=False)
    except ClassNotFound:
        return None


@lru_cache(maxsize=256)
def _class(kind: str) -> str:
    return next((name for key, name in _CLASSES.items() if kind.startswith(f"Token.{key}")), "")
