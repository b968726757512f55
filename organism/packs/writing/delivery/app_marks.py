"""Turn what only Obsidian or Logseq can show into plain Markdown, or take it out and say so."""

import re
from collections.abc import Callable
from itertools import count
from textwrap import shorten

from organism.text._maths import blanked
from organism.text._properties import page_properties
from organism.text.hidden import prose
from organism.text.markdown import blocks
from organism.text.note import _hiccup, _outline
from organism.text.note._inline_markup import UUID

Change = Callable[[re.Match[str], str], str]
"""Is given the match, which was made with code and formulas masked, and the real text."""

_QUERIES = {"dataview": "Dataview", "dataviewjs": "Dataview", "query": "search", "tasks": "Tasks"}
_QUERIES |= {"base": "Bases"}
_DIAGRAMS = {"mermaid": "Mermaid", "plantuml": "PlantUML", "tikz": "TikZ"}
_FENCE = re.compile(r"(?:`{3,}|~{3,}) *([\w-]+)")
_CONTROLS = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b\n]*(?:\a|\x1b\\)|[\0-\b\x0e-\x1f\x7f]"
)
_BLOCK_ID = re.compile(
    r"(?m)(?:^[ \t>]*\^[A-Za-z0-9-]+[ \t]*$\n?| \^(?!-?\d{1,3}$)[A-Za-z0-9-]+ *$)"
)
_ASIDE = re.compile(
    r"(?<![\\\[])\^\[((?:[^\[\]\n]|\n(?!\s*\n)|\[[^\[\]]*\]|\[\[[^\[\]]*\]\]){1,2000}+)\](?!\()"
)
_INLINE_QUERY = re.compile(r"(?<!`)`\$?= (?:this\.|dv\.|\[\[|date\()[^`\n]*`(?!`)")
_SETTINGS = re.compile(
    rf"(?m)^[ \t]*(?:id:: {UUID}|(?:collapsed|heading|background-color|public|template[\w-]*"
    r"|card-[\w-]+|query-[\w-]+|logseq\.[\w.-]+|(?:created|updated)-at):: .*|[a-z]+:: \d{13}"
    r"|:LOGBOOK:\n(?:.*\n){0,200}?[ \t]*:END:)[ \t]*$\n?|(?<=\))\{:[^{}\n]{0,200}\}"
)
_PROPERTY = re.compile(r"(?m)^([ \t]*(?:[-*] )?)([A-Za-z][\w-]*):: (.*)$")
_LOGSEQ_QUERY = re.compile(
    r"(?is)#\+BEGIN_QUERY\b.{0,20000}?#\+END_QUERY"
    r"|\{\{(?:query|renderer|function|cards|namespace|embed) (?:[^{}\n]|\{[^{}\n]*\})*+\}\}"
)
_REFERENCE = re.compile(rf"\[([^\[\]\n]*)\]\(\(\({UUID}\)\)\)|\(\({UUID}\)\)")
_ADMONITION = re.compile(
    r"(?i)#\+(BEGIN|END)_(NOTE|TIP|IMPORTANT|CAUTION|WARNING|PINNED|QUOTE)\b[ \t]*$", re.MULTILINE
)
_LISTING = re.compile(r"(?im)#\+(?:BEGIN|END)_(?:SRC|EXAMPLE)(?: +([\w+-]+))?[ \t]*$")
_FOREIGN = re.compile(
    r"\{\{[<%] ?[\w-]+[^\n]{0,200}?[>%]\}\}"
    r"|(?<!\\)<(?:div|span|iframe|details|video|audio|table|center|p|a|b|i)(?: [^<>]*)?>"
)
_PLAINER: tuple[tuple[re.Pattern[str], str], ...] = (
    (re.compile(r"\^\^(?!\s)([^\^\n]{1,1000})\^\^"), "=={}=="),
    (re.compile(r"\{\{(?:video|youtube|vimeo|tweet|twitter) (https?://[^\s{}<>]+) *\}\}"), "<{}>"),
    (re.compile(r"\{\{cloze ([^{}\n]{1,1000})\}\}"), "{}"),
    (re.compile(r"\[([^\[\]\n]{1,500})\]\(\[\[[^\[\]\n]{1,500}\]\]\)"), "{}"),
)


def without_controls(text: str) -> str:
    """Colour codes come along when text is pasted from a terminal."""
    return _CONTROLS.sub("", text)


def as_outlined(body: str) -> str:
    """With its bullets nested as the application showed them, and none that is empty."""
    rows = body.split("\n")
    lines = [*map(_outline.split, rows)]
    _outline.find_code(lines)
    _outline.drop_empty_bullets(lines)
    _outline.reindent(lines)
    pairs = zip(rows, map(str, lines), strict=True)
    return "\n".join(now for was, now in pairs if now.strip() or not was.strip())


def without_page_properties(body: str) -> tuple[str, dict[str, str]]:
    """Logseq's front matter. Its description stays, since it may be all that the page says."""
    lines = body.split("\n")
    found = page_properties(lines)
    for number, (name, value) in found.items():
        lines[number] = f"\n{value}\n" if name == "description" else ""
    return "\n".join(lines), dict(found.values())


def plain_markdown(body: str) -> tuple[str, list[str]]:
    """The body, and a notice for each kind of thing that a reader will not get."""
    notices: list[str] = []

    def left_out(what: str) -> Change:
        def change(found: re.Match[str], text: str) -> str:
            notices.append(f"Left out {what}: only your notes' application can show it.")
            return text[slice(*found.span(1))] if found.lastindex else ""

        return change

    body = _replace(_LISTING, lambda found, _: f"````{found[1] or ''}".rstrip(), body)
    body = _without_hiccup(_without_queries(as_outlined(body), notices))
    if "= " in body and _INLINE_QUERY.search(body):
        code = {
            n for b in blocks(body) if b.kind == "code" for n in range(b.lines[0], b.lines[1] + 1)
        }
        drop = left_out("a Dataview value")
        body = "\n".join(
            line if n in code else _INLINE_QUERY.sub(lambda found: drop(found, ""), line)
            for n, line in enumerate(body.split("\n"), 1)
        )
    body = _replace(_LOGSEQ_QUERY, left_out("a Logseq query or embed"), body)
    body = _replace(_REFERENCE, left_out("a reference to a Logseq block"), body)
    for pattern in (_SETTINGS, _BLOCK_ID):
        body = _replace(pattern, lambda found, text: "", body)
    body = _replace(_PROPERTY, _property, body)
    body = _replace(_ADMONITION, _callout, body)
    for pattern, form in _PLAINER:
        body = _replace(pattern, _first_group_as(form), body)
    if foreign := _FOREIGN.search(blanked(prose(body))):
        example = shorten(foreign[0], 40, placeholder=" …")
        notices.append(f"HTML and shortcodes, such as {example}, are shown as typed.")
    return _with_asides_as_footnotes(body), list(dict.fromkeys(notices))


def _replace(pattern: re.Pattern[str], change: Change, text: str) -> str:
    if not pattern.search(text):
        return text
    masked = blanked(prose(text))
    # Not spaces, or a code span at the end of a line would let `$` match before it.
    masked = "".join(m if m == t else "\ue000" for m, t in zip(masked, text, strict=True))
    parts, at = [], 0
    for found in pattern.finditer(masked):
        parts += [text[at : found.start()], change(found, text)]
        at = found.end()
    return "".join([*parts, text[at:]])


def _first_group_as(form: str) -> Change:
    return lambda found, text: form.format(text[slice(*found.span(1))])


def _property(found: re.Match[str], text: str) -> str:
    """Two spaces keep each on a line of its own."""
    return f"{found[1]}**{found[2]}:** {text[slice(*found.span(3))].rstrip()}  "


def _callout(found: re.Match[str], _: str) -> str:
    if found[1].upper() == "END":
        return ":::"
    return f":::{found[2].lower()}"


def _without_queries(body: str, notices: list[str]) -> str:
    lines = body.split("\n")
    for block in reversed([block for block in blocks(body) if block.kind == "code"]):
        first, last = block.lines
        fence = _FENCE.search(lines[first - 1])
        language = fence[1].lower() if fence else ""
        if fence and language in _QUERIES:
            lines[first - 1 : last] = [lines[first - 1][: fence.start()].rstrip()]
            notices.insert(0, f"Left out a {_QUERIES[language]} query: only Obsidian can run it.")
        elif language in _DIAGRAMS:
            mend = "Export it as a picture, and show that."
            notices.insert(0, f"A {_DIAGRAMS[language]} diagram goes as code, not drawn. {mend}")
    return "\n".join(lines)


def _without_hiccup(body: str) -> str:
    parts, at = [], 0
    for found in _hiccup.OPENS.finditer(prose(body) if "[:" in body else ""):
        if found.start() >= at and (element := _hiccup.read(body, found.start())):
            parts += [body[at : found.start()], re.sub(r"`*</?code>`*", "`", element[0])]
            at = element[1]
    return "".join([*parts, body[at:]])


def _with_asides_as_footnotes(body: str) -> str:
    labels = (f"aside-{n}" for n in count(1) if f"[^aside-{n}]" not in body)
    notes: list[str] = []

    def mark(found: re.Match[str], text: str) -> str:
        label = next(labels)
        notes.append(f"[^{label}]: {' '.join(text[slice(*found.span(1))].split())}")
        return f"[^{label}]"

    lines = _replace(_ASIDE, mark, body).split("\n")
    if not notes:
        return body
    # Beside the other footnotes, so that a closing signature stays last.
    others = [block.lines[1] for block in blocks("\n".join(lines)) if block.kind == "footnote"]
    at = others[-1] if others else len(lines)
    return "\n".join([*lines[:at], "", *notes, "", *lines[at:]])
