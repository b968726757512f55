"""Inline Markdown as a reader sees it, and the way back to Markdown."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from organism.text._maths import FORMULA
from organism.text.notes_parser import inline_tokens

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
    r"\d{1,9}(?=[.)](?: |$))|(?=#{1,6}(?: |$)|>|[-+](?: |$)|-[- ]+$|:::|!!! |\[!|\[[^\]\d]\] )"
    r"|(?=\^[\w-]+$)"
)
_ORDINAL = re.compile(r"st|nd|rd|th|e|er|re|ème|[ºª°®™]|TM")
_ONE_TERM = re.compile(r"[-−+]?(?:\d+(?:\.\d+)?|[^\W\d]+)|\d*[-−+]")
_NOTE_NUMBERS = re.compile(r"[\d,–* †‡]+")
# A word or the end of a clause. A unit or a variable, which takes a power, is shorter.
_BEFORE_A_NOTE = re.compile(r"(?:[^\W\d]{4}|[.,;:!?”\"’%])$")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Run(NamedTuple):
    """A stretch of rendered text on one line and in one style."""

    start: int
    end: int
    line: int
    emphasis: str
    code: bool
    link: str | None
    maths: bool = False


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
        elif kind == "maths":
            text = token.content.replace("\n", " ")
        elif kind in ("sup", "sub"):
            before = "".join(parts[-3:])[-12:]
            # A fraction set as 1 raised, a slash, and 4 lowered.
            if kind == "sub" and len(parts) > 1 and re.fullmatch(r"\^\d+[/⁄]", "".join(parts[-2:])):
                whole = len(parts) > 2 and parts[-3][-1].isdigit()
                text = f"{' ' * whole}{parts[-2][1:]}/{render(token.content, line, env).text}"
                size -= len(parts.pop()) + len(parts.pop())
                del result.runs[-2:]
            else:
                text = _script(kind, token.content, before, env)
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
                end = size + len(part)
                result.runs.append(Run(size, end, line, emphasis, code, link, kind == "maths"))
                parts.append(part)
                size += len(part)
    result.text = "".join(parts).rstrip()
    return result


def _script(kind: str, source: str, before: str, env: dict[str, Any]) -> str:
    """Raised or lowered text as people type it: 10^8, x_i, H₂O. A footnote's number is dropped."""
    text = render(source, 0, env).text
    term = text if _ONE_TERM.fullmatch(text) else f"({text})"
    if not text or (len(text.split()) > 1 and before[-1:] in ("", " ")):  # Small print.
        return text
    if kind == "sub":
        return text.translate(_LOWERED) if text.isdigit() and before[-1:].isalpha() else f"_{term}"
    if _ORDINAL.fullmatch(text):
        return text
    refers = text.startswith("[") or "](" in source or "href" in source
    return (
        ""
        if refers or (_NOTE_NUMBERS.fullmatch(text) and _BEFORE_A_NOTE.search(before))
        else f"^{term}"
    )


def escape(text: str) -> str:
    """Markdown on one line that renders as this text."""
    return protect_start(escape_inside(_SPACE.sub(" ", text).strip()))


def escape_inside(text: str) -> str:
    links = "](" in text or "][" in text or "]:" in text
    text = (_SYNTAX_AND_BRACKETS if links else _SYNTAX).sub(r"\\\g<0>", text)
    return text.replace("$", "\\$") if "$$" in text or FORMULA.search(text) else text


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
