"""The Markdown that people keep notes in: CommonMark with GitHub, Obsidian and MDX additions."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from organism.text._maths import read_maths

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

MAX_NESTING = 40
"""The parser reads nothing deeper. A quote counts as one level, and a list as two."""

_MAY_OPEN_BLOCK = re.compile(r"[#>+*_=~<\[:!|-]|```|\$\$|\\\[|\d{1,9}[.)]")
_BULLET = re.compile(r"[-*+][ \t]+[^\s-]")
_MAY_BE_MARKUP = re.compile(r"[\n\\`*_~\[<&$]|==")
_PLAIN_RUN = re.compile(r"[^\n\\`*_~\[\]<&$=!^]+")
_WIDE_HEADING = re.compile(r"(#{1,6})[\xa0\u2007\u202f\u3000]")
_CITATION = re.compile(r"\[\^([^\s\[\]]{1,100})\]")
_WIKILINK = re.compile(r"(!?)\[\[([^\[\]\n]{1,500})\]\]")
_REFERENCE = re.compile(
    r"(?<![A-Za-z0-9_\])])(!?)\[(?![\d, ]*\])([^\[\]]{1,500})\]\[(?!\^)[^\[\]]{0,200}\]"
    r"|(?<![\w\]])\[(`[^`\[\]]{1,200}`)\](?![(\[])"
)
_COMPONENT = re.compile(
    r"</?>|<[A-Za-z][\w.]*+\s(?=[^<>{]{0,500}[=\s]\{|\{)"
    r"(?:[^<>{}]|\{(?:[^{}]|\{[^{}]{0,500}\}){0,500}+\}){0,1000}+>"
)
_TYPE_ARGUMENT = re.compile(r"(?<=\w)<[A-Z]\w{0,40}>")
_HIGHLIGHT = re.compile(r"(?<![A-Za-z0-9=])==([^\s=](?:[^=]{0,500}[^\s=])?)==(?!=)")
_SCRIPT = re.compile(r"<(su[pb])(?:\s[^<>]{0,200})?>(.{0,300}?)</\1>", re.IGNORECASE)
_ASIDE = re.compile(r"\^\[((?:[^\[\]]|\[\[?[^\[\]]{0,500}\]\]?){1,2000}+)\]")
_CALLOUT = re.compile(
    r"\[!([\w-]+)(?:\|[^\]]*)?\][+-]?(?![(\[])|:{3,}(?: ?\{[^}]*\}| ?[\w-]+)?|!!! [\w-]+"
)


@cache
def parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote.index import footnote_def

    md = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
    interrupts: Any = {"alt": ["paragraph", "reference"]}
    md.block.ruler.before("reference", "footnote_def", footnote_def, interrupts)
    md.block.ruler.before("reference", "callout", _callout, interrupts)
    read_wide_headings(md)
    read_maths(md)
    md.block.ruler.after("code", "plain_paragraph", _plain_paragraph)
    md.inline.ruler.at("text", _plain_run)
    md.inline.ruler.before("text", "line", _line)
    md.inline.ruler.before("link", "note_link", _note_link)
    md.inline.ruler.after("image", "loose_reference", _loose_reference)
    md.inline.ruler.before("html_inline", "angle", _angle)
    md.inline.ruler.before("autolink", "script", _script)
    md.inline.ruler.push("aside", _aside)
    md.inline.ruler.push("highlight", _highlight)
    return md


def read_wide_headings(md: MarkdownIt) -> None:
    """Take a no-break or ideographic space after `#` for a plain one, as its typist did."""
    interrupts: Any = {"alt": ["paragraph", "reference", "blockquote"]}
    md.block.ruler.after("heading", "wide_heading", _wide_heading, interrupts)


def block_tokens(text: str, env: dict[str, Any]) -> list[Token]:
    """The block structure alone. Link definitions are left in `env`."""
    md = parser()
    tokens: list[Token] = []
    md.block.parse(text, md, env, tokens)
    return tokens


def inline_tokens(text: str, env: dict[str, Any]) -> list[Token]:
    from markdown_it.token import Token

    if not _MAY_BE_MARKUP.search(text):
        return [Token("text", "", 0, content=text)]
    md = parser()
    return md.inline.parse(text, md, env, [])


def _plain_paragraph(state: StateBlock, first: int, end: int, _silent: bool) -> bool:
    """A short cut for a paragraph that only a bullet could end: the parser tries each rule."""
    line = first
    while line < end and not state.isEmpty(line):
        start, stop = state.bMarks[line] + state.tShift[line], state.eMarks[line]
        if line > first and _BULLET.match(state.src, start, stop) and _may_be_item(state, line):
            break
        if _MAY_OPEN_BLOCK.match(state.src, start, stop) or state.src.find("|", start, stop) >= 0:
            return False
        line += 1
    state.line = line
    state.push("paragraph_open", "p", 1).map = [first, line]
    token = state.push("inline", "", 0)
    token.content = state.getLines(first, line, state.blkIndent, False).strip()
    token.map = [first, line]
    state.push("paragraph_close", "p", -1)
    return True


def _may_be_item(state: StateBlock, line: int) -> bool:
    """Whether the line is indented as an item of this list, an outer one or a new one must be."""
    indent = state.sCount[line]
    margin = state.blkIndent if indent >= state.blkIndent else state.listIndent
    return indent >= 0 and indent - margin < 4


def _wide_heading(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    stop = state.eMarks[line]
    marks = _WIDE_HEADING.match(state.src, state.bMarks[line] + state.tShift[line], stop)
    if not marks or state.is_code_block(line):
        return False
    if not silent:
        tag, state.line = f"h{len(marks[1])}", line + 1
        state.push("heading_open", tag, 1).map = [line, line + 1]
        token = state.push("inline", "", 0)
        token.content, token.children = state.src[marks.end() : stop].strip(), []
        token.map = [line, line + 1]
        state.push("heading_close", tag, -1)
    return True


def _callout(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Drop a callout's marker, and keep its title apart from its first sentence."""
    marker = _CALLOUT.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if not marker or state.is_code_block(line):
        return False
    if not silent:
        title = state.src[marker.end() : state.eMarks[line]].strip()
        token = state.push("inline", "", 0)
        token.content = title[1:-1] if title[:1] + title[-1:] in ("[]", '""') else title
        token.map, token.meta = [line, line + 1], {"callout": (marker[1] or "").lower()}
        state.line = line + 1
    return True


def _line(state: StateInline, silent: bool) -> bool:
    """Mark each new line. Counting breaks would miss those inside code spans, tags and links."""
    if not silent:
        passed = state.src.count("\n", vars(state).get("counted", 0), state.pos)
        vars(state)["counted"] = state.pos
        if passed:
            state.push("line", "", 0).meta = {"passed": passed}
        # The parser appends to one string, which is quadratic in a very long line.
        elif len(state.pending) > 1000 and state.src[state.pos] != "\n":
            state.pushPending()
    return False


def _plain_run(state: StateInline, silent: bool) -> bool:
    """The parser's own rule also stops at marks that no rule here reads, and tries them all."""
    if not (found := _PLAIN_RUN.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _note_link(state: StateInline, silent: bool) -> bool:
    if found := _CITATION.match(state.src, state.pos, state.posMax):
        if not silent:
            state.push("citation", "", 0).content = found[1]
    elif found := _WIKILINK.match(state.src, state.pos, state.posMax):
        if not silent and not found[1]:
            target, _, alias = found[2].partition("|")
            state.pending += alias.strip() or target.split("#^")[0].strip("# ").replace("#", " > ")
    else:
        return False
    state.pos = found.end()
    return True


def _loose_reference(state: StateInline, silent: bool) -> bool:
    """A reference link whose definition lies outside the fragment being read."""
    found = _REFERENCE.match(state.src, state.pos, state.posMax)
    if not found or silent:
        return False
    if not found[1]:
        _descend(state, *found.span(2 if found[2] else 3))
    state.pos = found.end()
    return True


def _angle(state: StateInline, silent: bool) -> bool:
    """`Vec<T>` is text, and `<Tab items={all}>` is a tag, although HTML says otherwise."""
    if found := _TYPE_ARGUMENT.match(state.src, state.pos, state.posMax):
        if not silent:
            state.pending += found[0]
    elif not (found := _COMPONENT.match(state.src, state.pos, state.posMax)):
        return False
    state.pos = found.end()
    return True


def _script(state: StateInline, silent: bool) -> bool:
    """Raised or lowered text, which must not run into the figure before it."""
    if not (found := _SCRIPT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push(found[1].lower(), "", 0).content = found[2]
    state.pos = found.end()
    return True


def _aside(state: StateInline, silent: bool) -> bool:
    """`^[an aside]` is set apart for a caller who puts a list in `env["asides"]`."""
    found = "asides" in state.env and _ASIDE.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.env["asides"].append(found[1])
        state.pending = state.pending.rstrip()
    state.pos = found.end()
    return True


def _highlight(state: StateInline, silent: bool) -> bool:
    found = _HIGHLIGHT.match(state.src, state.pos, state.posMax)
    if not found or silent:
        return False
    _descend(state, *found.span(1))
    state.pos = found.end()
    return True


def _descend(state: StateInline, start: int, end: int) -> None:
    limit = state.posMax
    state.pos, state.posMax = start, end
    state.md.inline.tokenize(state)
    state.posMax = limit
