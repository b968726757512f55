"""The parser for Markdown to be shown: callouts, figures, formulas, footnotes and safe links."""

from __future__ import annotations

import re
from functools import cache
from html import unescape
from typing import TYPE_CHECKING, Any

from organism.text._maths import read_maths, with_bars_escaped
from organism.text.hidden import prose
from organism.text.notes_parser import read_wide_headings

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_SCHEME = re.compile(r"([^/?#:]*):")
_FENCE = re.compile(r":{3,}(?: ?([A-Za-z][\w-]*)(.*))?")
_ALERT = re.compile(r"\[!([A-Za-z]+)\][+-]?(?![(\[])(.*)\n?")
_PICTURE_TAG = re.compile(r'<img src="([\w.-]{1,200})" alt="([^"<>]{0,2000})">')
HIGHLIGHT = re.compile(
    r"(?<![A-Za-z0-9=\\])==(?![\s=])((?:[^=\n]|=(?!=)|\n(?!\s*\n)){1,2000}+)(?<!\s)=="
)
_STYLED = re.compile(r"<(sub|sup|kbd|mark|u|ins|del)>(.{1,2000}?)</\1>|<br ?/?>", re.DOTALL)
_MARK = re.compile(r"\[\^[^\s\[\]]{1,100}\]")
_KINDS = {"tip": "tip", "hint": "tip"} | dict.fromkeys(
    ("warn", "warning", "caution", "danger"), "warn"
)
_BOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


def is_safe(address: str) -> bool:
    """Whether a link may lead there: the web, mail, or a place relative to the page."""
    scheme = _SCHEME.match(address)
    return not scheme or scheme[1].lower() in ("http", "https", "mailto")


@cache
def parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.footnote.index import footnote_ref

    def mark(state: StateInline, silent: bool) -> bool:
        # Alone, the plugin scans to the end of the line from every `[^`, which is quadratic.
        return bool(_MARK.match(state.src, state.pos)) and footnote_ref(state, silent)

    md = MarkdownIt("js-default").use(footnote_plugin, inline=False)
    md.validateLink = is_safe  # type: ignore[method-assign,assignment]
    interrupts: Any = {"alt": ["paragraph", "reference", "blockquote"]}
    md.block.ruler.before("table", "callout", _callout_line, interrupts)
    read_wide_headings(md)
    read_maths(md)
    md.inline.ruler.before("autolink", "styled", _styled)
    md.inline.ruler.at("footnote_ref", mark)
    md.inline.ruler.before("autolink", "picture_tag", _picture_tag)
    md.core.ruler.before("block", "bars", _bars_in_formulas)
    md.core.ruler.after("block", "callouts", _pair_callouts)
    md.core.ruler.after("callouts", "alerts", _alerts_and_boxes)
    md.core.ruler.before("footnote_tail", "notes_place", _mark_notes_place)
    md.core.ruler.push("notes", _move_notes)
    md.core.ruler.push("figures", _figures)
    return md


def _token(kind: str, **more: Any) -> Token:
    from markdown_it.token import Token

    return Token(kind, "", 0, block=True, **more)


def _opening(kind: str, title: str, level: int) -> Token:
    title = title.strip()
    title = title[1:-1] if title[:1] + title[-1:] in ("[]", '""') else title
    return _token("callout_open", info=_KINDS.get(kind.lower(), "note"), content=title, level=level)


def _bars_in_formulas(state: StateCore) -> None:
    if "|" in state.src:
        state.src = with_bars_escaped(state.src, prose(state.src))


def _callout_line(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Each `:::` line is a token of its own, so one inside a code block closes nothing."""
    found = _FENCE.fullmatch(
        state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()
    )
    if not found or state.is_code_block(line):
        return False
    if not silent:
        closing = _token("callout_close", level=state.level)
        state.tokens.append(_opening(found[1], found[2], state.level) if found[1] else closing)
        state.tokens[-1].map = [line, line + 1]
        state.line = line + 1
    return True


def _styled(state: StateInline, silent: bool) -> bool:
    """`==this==`, and the few tags that people type for what Markdown lacks. Pairs only."""
    pattern = HIGHLIGHT if state.src[state.pos] == "=" else _STYLED
    if not (found := pattern.match(state.src, state.pos, state.posMax)):
        return False
    if not silent and not found.lastindex:
        state.push("hardbreak", "br", 0)
    elif not silent:
        tag, end = "mark" if pattern is HIGHLIGHT else found[1], state.posMax
        state.pos, state.posMax = found.span(found.lastindex or 0)
        state.push("styled_open", tag, 1)
        state.md.inline.tokenize(state)
        state.push("styled_close", tag, -1)
        state.posMax = end
    state.pos = found.end()
    return True


def _picture_tag(state: StateInline, silent: bool) -> bool:
    """An author's `<img>`, as it is rewritten when its file travels."""
    found = _PICTURE_TAG.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token = state.push("image", "img", 0)
        token.attrs, token.meta = {"src": found[1]}, {"tag": found[0]}
        token.children = [_token("text", content=unescape(found[2]))]
    state.pos = found.end()
    return True


def _pair_callouts(state: StateCore) -> None:
    """A callout that is left open ends with the list item, quote or document that holds it."""
    tokens: list[Token] = []
    levels: list[int] = []
    for token in state.tokens:
        while levels and token.level < levels[-1]:
            tokens.append(_token("callout_close", level=levels.pop()))
        if token.type == "callout_open":
            levels.append(token.level)
        elif token.type == "callout_close":
            if levels[-1:] != [token.level]:
                continue
            levels.pop()
        tokens.append(token)
    state.tokens = tokens + [_token("callout_close") for _ in levels]


def _alerts_and_boxes(state: StateCore) -> None:
    """GitHub's and Obsidian's `> [!tip]`, and `- [x]`."""
    tokens = state.tokens
    alerts: list[re.Match[str] | None] = []
    for index, token in enumerate(tokens):
        if token.type == "blockquote_close" and alerts.pop():
            tokens[index] = _token("callout_close")
        elif token.type in ("blockquote_open", "list_item_open"):
            first = tokens[index + 2] if tokens[index + 1].type == "paragraph_open" else _token("")
            if token.type == "list_item_open":
                if box := _BOXES.get(first.content[:4]):
                    first.content = box + first.content[4:]
                continue
            alerts.append(found := _ALERT.match(first.content))
            if found:
                tokens[index] = _opening(found[1], found[2], token.level)
                tokens[index].map = token.map
                first.content = first.content[found.end() :]
                tokens[index + 1].hidden = tokens[index + 3].hidden = not first.content
    # A title is inline Markdown, and may cite.
    state.tokens = []
    for token in tokens:
        state.tokens.append(token)
        if token.type == "callout_open":
            state.tokens += [_token("inline", content=token.content), _token("callout_body")]


def _mark_notes_place(state: StateCore) -> None:
    """Notes stay under a heading of their own, or above a closing signature. Else they go last."""
    top = [(n, token.type) for n, token in enumerate(state.tokens) if token.level == 0]
    kinds = [kind for _, kind in top]
    for at in reversed(range(1, len(top))):
        if kinds[at] == "footnote_reference_open" and (
            kinds[at - 1] == "heading_close"
            or kinds[at + 2 :] == ["hr", "paragraph_open", "paragraph_close"]
        ):
            state.tokens.insert(top[at][0], _token("notes_place"))
            return


def _move_notes(state: StateCore) -> None:
    tokens = state.tokens
    kinds = [token.type for token in tokens]
    if "notes_place" in kinds:
        place = kinds.index("notes_place")
        notes = kinds.index("footnote_block_open") if "footnote_block_open" in kinds else len(kinds)
        state.tokens = [*tokens[:place], *tokens[notes:], *tokens[place + 1 : notes]]


def _figures(state: StateCore) -> None:
    """A picture with a paragraph to itself is a figure."""
    tokens = state.tokens
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if before.type == "paragraph_open" and after.type == "paragraph_close":
            shown = [child for child in token.children or [] if child.type != "softbreak"]
            if shown and all(child.type == "image" for child in shown):
                before.hidden = after.hidden = True
                for child in shown:
                    child.meta["figure"] = True
