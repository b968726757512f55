"""Take struck text and an application's machinery out of running text."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from organism.text._maths import FORMULA
from organism.text.note import _hiccup

UUID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
MAY_HOLD_ANY = re.compile(r"~~|<(?:[sSdD%]|span)|\{[{:%]|\(\(|::|`\$?=|\^\^|\]\(\[\[|\[[#:]| \*{4}")

_LITERAL = re.compile(rf"(?<!`)(`++)(?!\$?= )[^\n]{{1,2000}}?(?<!`)\1(?!`)|{FORMULA.pattern}|\\.")
_STRUCK = re.compile(
    r"~~(?![\s~])(?:(?!\n[ \t>]*+(?:\n|[-*+] ))[\s\S]){1,5000}?(?<!\s)~~"
    r"|<(s|del|strike)(?:\s[^<>]{0,200})?>[\s\S]{0,5000}?</\1>"
    r"|<span\s[^<>]{0,200}line-through[^<>]{0,200}>[\s\S]{0,5000}?</span>",
    re.IGNORECASE,
)
_MACHINERY = re.compile(
    r"\{\{(?:query|renderer|function|cards|video|youtube|vimeo|bilibili|tweet|twitter|embed"
    r"|namespace|zotero)[\w-]*+(?:[ :](?:[^{}\n]|\{[^{}\n]*\}){0,1000}+)?\}\}"
    r"|\{\{[<%][^\n]{0,500}?[>%]\}\}|<%[\s\S]{0,5000}?%>|\{\{(?:date|time|title)(?::[^{}\n]*)?\}\}"
    r"|(?<=\))\{:[^{}\n]{0,200}\}|(?<= )\[#[ABC]\](?= |$)"
    r"|(?<= )\*\*\*\*(?!\*)"  # Empty bold, which Notion's exports are full of.
)
_WRAPPED = re.compile(
    r"\{\{(?:cloze |c\d+::)((?:(?!::)[^{}\n]){1,1000}+)[^{}\n]{0,200}\}\}"
    r"|\^\^(?!\s)([^\^\n]{1,1000})\^\^"
    rf"|\[([^\[\]\n]{{1,500}})\]\(\(\({UUID}\)\)\)"
)
_LABELLED_LINK = re.compile(r"\[([^\[\]\n]{1,500})\]\(\[\[([^\[\]\n]{1,500})\]\]\)")
_REFERENCE = re.compile(rf"\(\({UUID}\)\)")
_FIELD = re.compile(
    r"(?<!\[)([\[(])([^\W\d][\w -]{0,40}):: ?((?:\[\[[^\[\]\n]*\]\]|[^\[\]()\n]){1,300}+)[\])]"
)
_QUERY = re.compile(r"`\$?= ([^`\n]{1,500})`")
_UNKNOWN = "\ue001"
_GAP = "\ue002"
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\S))++[.!?]*+ *+")
_MARGIN = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d+[.)]) +)?+(?:\[.\] )?+")
_TASK = re.compile(r"(?:[-*+]|\d+[.)]) +\[[^\]]\] +$")


def tidy(text: str, fields: Mapping[str, Any], omit: Callable[[str, int, int], None]) -> str:
    """`text` has no code block in it. `omit` is told each kind and its lines, from 0."""

    def cut(kind: str) -> Callable[[re.Match[str], str], str]:
        def replacement(found: re.Match[str], source: str) -> str:
            first, breaks = source.count("\n", 0, found.start()), found[0].count("\n")
            omit(kind, first, first + breaks)
            return "\n".join([_GAP] * (breaks + 1))

        return replacement

    def query(found: re.Match[str], source: str) -> str:
        value = fields.get(found[1].strip().removeprefix("this.").lower())
        if isinstance(value, str | int | float):
            return " ".join(str(value).split())
        return cut("machinery")(found, source) and _UNKNOWN

    text = _without_hiccup(text, omit)
    text = _replace(_STRUCK, _struck_tasks(text), cut("struck"))
    text = _replace(_MACHINERY, text, cut("machinery"))
    text = _replace(_WRAPPED, text, lambda f, source: source[slice(*f.span(f.lastindex or 0))])
    text = _replace(_LABELLED_LINK, text, lambda found, _: f"[[{found[2]}|{found[1]}]]")
    text = _replace(_REFERENCE, text, lambda found, source: cut("machinery")(found, source) + "…")
    text = _replace(_FIELD, text, _field)
    text = _replace(_QUERY, text, query)
    return (
        "\n".join(map(_close_gaps, text.split("\n"))) if re.search("[\ue001\ue002]", text) else text
    )


def _replace(
    pattern: re.Pattern[str], text: str, replacement: Callable[[re.Match[str], str], str]
) -> str:
    """Replace what matches outside code spans, formulas and escapes."""
    if not pattern.search(text):
        return text
    parts, at = [], 0
    for found in pattern.finditer(_masked(text)):
        parts += [text[at : found.start()], replacement(found, text)]
        at = found.end()
    return "".join([*parts, text[at:]])


def _masked(text: str) -> str:
    return _LITERAL.sub(lambda found: re.sub(r"[^\n]", "x", found[0]), text)


def _without_hiccup(text: str, omit: Callable[[str, int, int], None]) -> str:
    parts, at = [], 0
    for found in _hiccup.OPENS.finditer(_masked(text) if "[:" in text else ""):
        if found.start() >= at and (element := _hiccup.read(text, found.start())):
            shown, end = element
            first, breaks = text.count("\n", 0, found.start()), text.count("\n", found.start(), end)
            if not shown:
                omit("machinery", first, first + breaks)
            parts += [text[at : found.start()], shown or _GAP, f"\n{_GAP}" * breaks]
            at = end
    return "".join([*parts, text[at:]])


def _struck_tasks(text: str) -> str:
    """Strike all of a task that is mostly struck: what is left of "~~Paint it~~ no" is no task."""
    if "] ~~" not in text:
        return text
    lines = text.split("\n")
    for index, line in enumerate(lines):
        found = _STRUCK.search(line)
        if found and _TASK.search(line, 0, found.start()) and len(line[found.end() :].split()) < 3:
            lines[index] = f"{line[: line.index('[')]}{found[0]}"
    return "\n".join(lines)


def _field(found: re.Match[str], source: str) -> str:
    """Dataview's `[rating:: 5]`. Inside a sentence, the words around it say what it is."""
    value = source[slice(*found.span(3))].strip()
    within = re.match(r" ?\w", source[found.end() : found.end() + 2])
    return value if within or found[1] == "(" else f"({found[2]}: {value})"


def _close_gaps(line: str) -> str:
    if _UNKNOWN not in line and _GAP not in line:
        return line
    margin = found[0] if (found := _MARGIN.match(line)) else ""
    body = line[len(margin) :]
    if _UNKNOWN in body:  # A sentence whose figure only the application can work out.
        body = _SENTENCE.sub(lambda said: "" if _UNKNOWN in said[0] else said[0], body)
    body = re.sub(rf"(\*\*|\*|__|_|==){_GAP}\1", _GAP, body)
    body = re.sub(rf"^[ {_GAP}]+(?:(?:→|->|=>|[.,;]) )?| ?{_GAP}+(?=[ .,;:!?)]|$)|{_GAP}", "", body)
    if not any(map(str.isalnum, body)) and "|" not in body:
        return re.sub(r"\[.\] $", "", margin).rstrip()
    return margin + body
