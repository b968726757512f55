"""Inline Markdown as a reader sees it, and the way back to Markdown."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from organism.text.dialect import inline_tokens

_SPACE = re.compile(r"[ \t\n\r\f\v\x85\u2028\u2029]+")
_SEPARATING_TAG = re.compile(r"</?(?:br|p|div|li|td|th|tr|h\d|summary|dt|dd)\b", re.IGNORECASE)
_ADDRESS_TAG = re.compile(r"""<a\s[^>]*?href=["']([^"']+)""", re.IGNORECASE)
_ANYWHERE = (
    r"\\(?=[!-/:-@\[-`{-~]|$)|`|(?<! )\*|\*(?! )|<(?=[A-Za-z/!?>]|[^\s<>@]{1,64}@)"
    r"|(?<![^\W_])(?<! )_|(?<! )_(?![^\W_])|(?<= )_(?! )|&(?=#?\w{1,32};)|~(?=~)|(?<=~)~"
    r"|(?<=%)%|(?<=\{)\{(?= ?#)|\{(?=#)|(?<==)=(?=[^\s=])|\[(?=[\[^])|(?<=\[)\[|(?<= )\^(?=[\w-]+$)"
    r"|(?<= )#(?=#*+$)"
)
_SYNTAX = re.compile(_ANYWHERE)
_SYNTAX_AND_BRACKETS = re.compile(_ANYWHERE + r"|\[")
_BLOCK_START = re.compile(
    r"\d{1,9}(?=[.)](?: |$))|(?=#{1,6}(?: |$)|>|[-+](?: |$)|-[- ]+$|:::|!!! |\[!|\[[ xX]\] )"
    r"|(?=\^[\w-]+$)"
)


class Run(NamedTuple):
    """A stretch of rendered text on one line and in one style."""

    start: int
    end: int
    line: int
    emphasis: str
    code: bool
    link: str | None


@dataclass
class Rendered:
    text: str = ""
    runs: list[Run] = field(default_factory=list)
    citations: list[tuple[int, str, int]] = field(default_factory=list)
    """Offset, label and line."""
    breaks: list[int] = field(default_factory=list)
    """The offsets at which the source starts a new line."""


def render(source: str, line: int, env: dict[str, Any]) -> Rendered:
    """Render inline Markdown that starts on `line`."""
    result = Rendered()
    parts: list[str] = []
    size = em = strong = 0
    link = None
    for token in inline_tokens(source, env):
        kind, text = token.type, ""
        if kind in ("text", "text_special", "code_inline"):
            text = _SPACE.sub(" ", token.content)
        elif kind in ("softbreak", "hardbreak"):
            text = " "
            result.breaks.append(size)
        elif kind == "line":
            line += token.meta["passed"]
        elif kind == "citation":
            if parts and parts[-1] == " ":
                parts.pop()
                result.runs.pop()
                size -= 1
            result.citations.append((size, token.content, line))
        elif kind in ("em_open", "em_close"):
            em += token.nesting
        elif kind in ("strong_open", "strong_close"):
            strong += token.nesting
        elif kind in ("link_open", "link_close"):
            link = str(token.attrs.get("href", "")) or None
        elif kind == "html_inline":
            if address := _ADDRESS_TAG.match(token.content):
                link = address[1]
            elif token.content.lower() == "</a>":
                link = None
            elif _SEPARATING_TAG.match(token.content):
                text = " "
        # Spaces at the edges are runs of their own, so that they can be dropped.
        for part in (text[:1] == " ") * " ", text.strip(" "), (text[-1:] == " ") * " ":
            if part and (part != " " or (parts and parts[-1] != " ")):
                emphasis = "*" * (bool(em) + 2 * bool(strong))
                code = kind == "code_inline" and part != " "
                result.runs.append(Run(size, size + len(part), line, emphasis, code, link))
                parts.append(part)
                size += len(part)
    result.text = "".join(parts).rstrip()
    return result


def escape(text: str) -> str:
    """Markdown on one line that renders as this text."""
    return protect_start(escape_inside(_SPACE.sub(" ", text).strip()))


def escape_inside(text: str) -> str:
    links = "](" in text or "][" in text or "]:" in text
    return (_SYNTAX_AND_BRACKETS if links else _SYNTAX).sub(r"\\\g<0>", text)


def protect_start(markdown: str) -> str:
    """Keep a line from being read as a heading, list, quote or module line."""
    if found := _BLOCK_START.match(markdown):
        return f"{found[0]}\\{markdown[found.end() :]}"
    if markdown.startswith(("import ", "export ")):
        return re.sub(r"""^(import [^"']*)(["'])|^(export [^=({]*)([=({])""", _protect, markdown)
    return markdown


def _protect(found: re.Match[str]) -> str:
    return found[0] if found[0][-2] == "\\" else f"{found[0][:-1]}\\{found[0][-1]}"


def code_span(code: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", code)), default=0) + 1)
    pad = " " if "`" in (code[0], code[-1]) else ""
    return f"{ticks}{pad}{code}{pad}{ticks}"
