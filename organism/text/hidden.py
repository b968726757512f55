"""Where a document's code is, and what in it a reader never sees."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from organism.text import frontmatter
from organism.text.notes_parser import block_tokens

Span = tuple[int, int]

_TICKS = re.compile(r"(?=[\\`])(\\*+)(`*)")
_OPENER = re.compile(r"\\[\\<%{]|<!--|%%|\{/\*")
_CLOSER = {"<!--": "-->", "%%": "%%", "{/*": "*/}"}
_DIRECTIVE = re.compile(
    r"(?<!\\)\{\{ ?#(?:include|rustdoc_include|playground|title|quiz|template)\s[^{}\n]*\}\}"
)
_MODULE_LINE = re.compile(
    r"""^(?:import (?:[\w*, ]{0,200}(?:\{[^{}]{0,2000}\})? from )?["'][^"'\n]+["'];?[ \t]*$"""
    r"|export (?:(?:const|let|var) \w+ ?=|(?:async )?function \w+ ?\(|default [\w ]{0,80}[({]|\{))",
    re.MULTILINE,
)
_BULLET = re.compile(r"[ \t]+(?:[-*+]|\d{1,9}[.)])[ \t]")
_MAX_REREADS = 20


def hide(text: str) -> str:
    """Blank front matter, comments, MDX module lines and mdBook directives. No line moves."""
    return without_machinery(without_comments(text))


def without_comments(text: str) -> str:
    """The first half of `hide`: front matter and comments."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    if found := frontmatter.locate(text):
        text = _cut(text, [(0, found[2])])
    if any(opener in text for opener in _CLOSER):
        text = _cut(text, list(_comments(text)))
    return text


def without_machinery(text: str) -> str:
    """The second half of `hide`: module lines and directives."""
    if _DIRECTIVE.search(text) or _MODULE_LINE.search(text):
        text = _cut(text, sorted(_machinery(text)))
    return text


def prose(text: str) -> str:
    """The same text with spaces in place of all code, so that offsets and lines still hold."""
    parts, at = [], 0
    for start, end in _code(re.sub(r"\r(?!\n)", "\n", text)):
        parts += [text[at:start], re.sub(r"[^\r\n]", " ", text[start:end])]
        at = end
    return "".join([*parts, text[at:]])


def _cut(text: str, spans: list[Span]) -> str:
    parts, at = [], 0
    for start, end in spans:
        parts += [text[at:start], "\n" * text.count("\n", start, end)]
        at = end
    return "".join([*parts, text[at:]])


def _regions(text: str) -> Iterator[tuple[str, int, int]]:
    """Each leaf block's token type and offsets. A table gives its rows."""
    starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text)]
    last = None
    for token in block_tokens(text.replace("\r", " "), {}):
        leaf = token.type in ("fence", "code_block", "html_block", "inline")
        if leaf and token.map and token.map != last:
            last = token.map
            yield token.type, starts[last[0]], starts[min(last[1], len(starts) - 1)]


def _code(text: str) -> list[Span]:
    spans: list[Span] = []
    for kind, start, end in _regions(text):
        # To a notes application an indented list is a list, and a comment in it is a comment.
        if kind == "fence" or (kind == "code_block" and not _BULLET.match(text, start)):
            spans.append((start, end))
        else:
            spans += _code_spans(text, start, end)
    return spans


def _code_spans(text: str, start: int, end: int) -> Iterator[Span]:
    if text.find("`", start, end) < 0:
        return
    runs = [run for run in _TICKS.finditer(text, start, end) if run[2]]
    by_length = defaultdict(list)
    for run in runs:
        by_length[len(run[2])].append(run.start(2))
    for run in runs:
        opening = run.start(2) + len(run[1]) % 2
        if opening < start:
            continue
        closers = by_length[run.end() - opening]
        if (index := bisect_right(closers, opening)) < len(closers):
            start = closers[index] + run.end() - opening
            yield opening, start


def _comments(text: str) -> Iterator[Span]:
    code, at, rereads = _code(text), 0, 0
    unclosed: set[str] = set()

    def code_around(offset: int) -> Span | None:
        index = bisect_right(code, (offset, len(text))) - 1
        return code[index] if index >= 0 and offset < code[index][1] else None

    while found := _OPENER.search(text, at):
        opener, start, at = found[0], found.start(), found.end()
        if opener not in _CLOSER or code_around(start):
            continue
        # `<!-->` is a whole comment.
        after = start + 2
        close = -1 if opener in unclosed else text.find(_CLOSER[opener], after)
        if close < 0:
            unclosed.add(opener)
            # Left open at the start of a line, a comment runs to the end. Elsewhere it is text.
            if not text[max(0, start - 4) : start].rpartition("\n")[2].strip():
                yield start, len(text)
                return
            continue
        at = close + len(_CLOSER[opener])
        yield start, at
        if code_around(close):
            # A stray backtick or fence in the comment made what follows look like code. Past the
            # limit nothing counts as code, since hiding too much is the safer mistake.
            rereads += 1
            rest = _code("x" + text[at:]) if rereads <= _MAX_REREADS else []
            code = [(first + at - 1, last + at - 1) for first, last in rest]


def _machinery(text: str) -> Iterator[Span]:
    for kind, start, end in _regions(text):
        if kind == "inline" and _MODULE_LINE.match(text, start, end):
            yield start, end
            continue
        directives = [found.span() for found in _DIRECTIVE.finditer(text, start, end)]
        if not directives:
            continue
        if kind == "fence":
            inside = _DIRECTIVE.sub("", text[start:end]).partition("\n")[2]
            if not inside.strip("`~> \t\n"):
                directives = [(start, end)]
        elif kind != "code_block":
            shown = list(text[start:end])
            for first, last in _code_spans(text, start, end):
                shown[first - start : last - start] = " " * (last - first)
            directives = [span for span in directives if shown[span[0] - start] != " "]
        yield from directives
