"""Definitions that nothing uses. No page shows them, but a target that takes Markdown would."""

import re
from typing import Any

from organism.packs.writing.text.citations import definitions, marks
from organism.text.hidden import prose
from organism.text.render_parser import parser

_BRACKETED = re.compile(r"\[((?:\\.|[^\[\]\\]){1,1000}+)\]")


def without_unused(body: str) -> tuple[str, list[str]]:
    """The body, and a notice for each footnote that is left out.

    Such a definition is left behind when its sentence is cut or commented out, and
    `[//]: # (text)` is how plain Markdown writes a comment.
    """
    if "]:" not in body:
        return body, []
    lines = body.split("\n")
    notes = [(note.label, range(note.lines[0] - 1, note.lines[1])) for note in definitions(body)]
    # From the running text outward, since one footnote may refer to another.
    shown = [_without(lines, [span for _, span in notes])]
    while shown:
        used = {mark[1].casefold() for mark in marks(shown.pop())}
        shown += [
            " ".join(lines[n].strip() for n in span)
            for label, span in notes
            if label.casefold() in used
        ]
        notes = [(label, span) for label, span in notes if label.casefold() not in used]
    notices = [f"Left out the footnote [^{label}]: nothing refers to it." for label, _ in notes]
    return _without_unused_links(_without(lines, [span for _, span in notes])), notices


def _without_unused_links(body: str) -> str:
    from markdown_it.common.utils import normalizeReference

    md, lines = parser(), body.split("\n")
    env: dict[str, Any] = {}
    md.block.parse(body, md, env, [])
    first = [(label, range(*each["map"])) for label, each in env.get("references", {}).items()]
    repeated = [range(*each["map"]) for each in env.get("duplicate_refs", [])]
    rest = prose(_without(lines, [*repeated, *(span for _, span in first)]))
    used = {*map(normalizeReference, _BRACKETED.findall(rest))}
    # A label may hold code, which `prose` blanks.
    unused = [span for label, span in first if label not in used and "`" not in label]
    return _without(lines, [*repeated, *unused])


def _without(lines: list[str], spans: list[range]) -> str:
    gone = {n for span in spans for n in span}
    return "\n".join("" if n in gone else line for n, line in enumerate(lines))
