"""A Post's body as Markdown that another site's renderer shows as it was meant."""

import re
from collections.abc import Callable
from itertools import takewhile
from urllib.parse import quote, unquote

from organism.packs.writing.delivery.protocol import Post
from organism.text._maths import blanked, formulas
from organism.text.markdown import blocks, escape, prose
from organism.text.render_parser import HIGHLIGHT

_CALLOUT = re.compile(r"( *):{3,} ?(\w*)")
_LABELS = {"note": "Note", "tip": "Tip", "warn": "Warning", "warning": "Warning"}
_ANGLE = re.compile(
    r"\\\\|<(?:https?://|mailto:)[^\s<>]+>"
    r"|</?(?:br ?/?|kbd|sub|sup|mark|u|ins|del)>"
    r"|(?<=\]\()<(?P<address>[^<>\n]*)>|(?P<tag>\\?<(?=[^\s\d=-]))"
)
_ALERT = re.compile(
    r"(?m)^(?P<margin>(?:[ \t]|[-*+] )*+>[ \t>]*)"
    r"\[!(?P<kind>[A-Za-z]+)\][+-]?(?![(\[])(?P<title>.*)"
)
_TAG_IN_A_FORMULA = re.compile(r"<(?=[/!?]|[A-Za-z][A-Za-z0-9-]*+[\s/>])")
_SCRIPT_LINK = re.compile(r"(\]\(\s*|\]:\s*)(javascript|vbscript):", re.IGNORECASE)
_FIGURE = re.compile(
    r"!\[(?P<alt>(?:\\.|[^\[\]\\]|\[[^\[\]]*\]){0,2000}+)\]"
    r"""\(\s*(?P<address>[^\s()]+)(?P<title>\s+(?:"[^"\n]*"|'[^'\n]*'))?\s*\)"""
)


def portable(post: Post) -> str:
    """The deck and the body, with callouts as quotations and raw HTML as text."""
    deck = f"*{escape(' '.join(post.deck.split()))}*\n\n" if post.deck.strip() else ""
    text = deck + _quote_callouts(_references_last(post.body.strip("\n")), post.language)
    text = _alerts(text, post.language)
    text = outside_code(_ANGLE, _inert, with_formulas(text, _untagged))
    text = _highlighted(text)
    return _outside(_SCRIPT_LINK, lambda m: f"{m[1]}#{m[2]}:", text, _masked(text)) + "\n"


def with_formulas(text: str, change: Callable[[str], str]) -> str:
    """Replace each formula, with its delimiters."""
    for start, end in reversed(formulas(_masked(text))):
        text = text[:start] + change(text[start:end]) + text[end:]
    return text


def has_formulas(post: Post) -> bool:
    return bool(formulas(_masked(post.body)))


def outside_code(
    pattern: re.Pattern[str], change: Callable[[re.Match[str]], str], text: str
) -> str:
    """`pattern.sub`, for the matches that start outside code and formulas."""
    return _outside(pattern, change, text, blanked(_masked(text)))


def _outside(
    pattern: re.Pattern[str], change: Callable[[re.Match[str]], str], text: str, masked: str
) -> str:
    return pattern.sub(lambda m: m[0] if masked[m.start()] == " " else change(m), text)


def readdress(text: str, post: Post, address: Callable[[str], str | None]) -> str:
    """Point each of the post's own figures at `address(name)`, or with None leave it out."""

    def change(figure: re.Match[str]) -> str:
        name = unquote(figure["address"])
        if name not in post.pictures:
            return figure[0]
        new = address(name)
        return f"![{figure['alt']}]({new}{figure['title'] or ''})" if new else ""

    return outside_code(_FIGURE, change, text)


def _masked(text: str) -> str:
    # Tags will be text, so a fence after one must count as code and not as part of an HTML block.
    return prose(text.replace("<", "x"))


def _references_last(body: str) -> str:
    """Renderers move footnotes to the end, which would leave the signature under their heading."""
    found = blocks(body)
    last = next((n for n in reversed(range(len(found))) if found[n].kind == "heading"), len(found))
    notes = list(takewhile(lambda block: block.kind == "footnote", found[last + 1 :]))
    rest = found[last + 1 + len(notes) :]
    if not notes or not rest or any(block.depth for block in rest):
        return body
    lines, start, end = body.split("\n"), found[last].lines[0] - 1, notes[-1].lines[1]
    parts = ("\n".join(part).strip("\n") for part in (lines[:start], lines[end:], lines[start:end]))
    return "\n\n".join(filter(None, parts))


def _alerts(text: str, language: str) -> str:
    """The first line of Obsidian's `> [!tip] Title` becomes a quotation's heading."""
    masked = _masked(text)
    return _ALERT.sub(
        lambda m: m[0] if masked[m.start("kind")] == " " else _titled(m, language), text
    )


def _titled(alert: re.Match[str], language: str) -> str:
    label = alert["kind"].capitalize() if language.startswith("en") else ""
    heading = ": ".join(filter(None, [label, alert["title"].strip()]))
    margin = re.sub(r"[^\s>]", " ", alert["margin"]).rstrip()
    return f"{alert['margin']}**{heading}**\n{margin}" if heading else alert["margin"]


def _highlighted(text: str) -> str:
    masked = "".join(
        m if m == t else "x" for m, t in zip(blanked(_masked(text)), text, strict=True)
    )
    for found in reversed([*HIGHLIGHT.finditer(masked)]):
        start, end = found.span()
        text = f"{text[:start]}<mark>{text[start + 2 : end - 2]}</mark>{text[end:]}"
    return text


def _untagged(formula: str) -> str:
    """A renderer that knows no maths must find no tag in it. To TeX a space is nothing."""
    return _TAG_IN_A_FORMULA.sub("< ", formula)


def _inert(found: re.Match[str]) -> str:
    if found["address"] is not None:
        return quote(found["address"], safe="/:?#&=%+@,;")
    return "&lt;" if found["tag"] else found[0]


def _quote_callouts(body: str, language: str) -> str:
    lines: list[str] = []
    around: list[str] = []

    def add(line: str) -> None:
        for indent in reversed(around):
            line = f"{indent}> {line.removeprefix(indent)}" if line else f"{indent}>"
        lines.append(line)

    source = body.split("\n")
    for number, (line, masked) in enumerate(zip(source, _masked(body).split("\n"), strict=True)):
        fence = _CALLOUT.match(line) if masked.lstrip().startswith(":::") else None
        if fence and fence[2]:
            title = line[fence.end() :].strip()
            title = title[1:-1].strip() if title[:1] + title[-1:] == "[]" else title
            label = _LABELS.get(fence[2], "") if language.startswith("en") else ""
            if lines and lines[-1].strip("> "):
                add("")
            around.append(fence[1])
            if heading := ": ".join(filter(None, [label, title])):
                add(f"{fence[1]}**{heading}**")
                add("")
        elif fence and around:
            around.pop()
            if "".join(source[number + 1 : number + 2]).strip():
                add("")  # Or the next line would continue the quotation.
        else:
            add(line)
    return "\n".join(lines).rstrip("\n")
