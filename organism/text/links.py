"""Where a document links to something, or shows it, in any of the ways that people write that."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import unescape
from typing import Literal

from organism.text._maths import formulas
from organism.text.hidden import prose

_TEXT = r"((?:\\.|[^\[\]\\]|\[(?:\\.|[^\[\]\\]){0,500}+\]){0,1000}+)"
_INSIDE = r"\((<[^<>\n]*>[^()\n]*|(?:\\.|[^()\\]|\([^()\n]{0,200}\)){0,2000}+)\)"
_LINK = re.compile(
    r"\\.|(?P<wiki>!?\[\[[^\[\]\n]{1,500}\]\])(?!\()|(?P<tag><(?i:img|a)\s[^<>]{1,2000}>)"
    rf"|(?P<bang>!?)\[(?!\^){_TEXT}\](?:{_INSIDE}|\[(?!\^)([^\[\]]{{0,200}})\])?"
)
_DEFINITION = re.compile(r"^ {0,3}\[(?!\^)([^\[\]\n]{1,200})\]:[ \t]*\n?[ \t]*(\S.*)\n?", re.M)
_TITLE = re.compile(r"""\s+("[^"]*"|'[^']*')\s*\Z""")
_ATTRIBUTE = re.compile(r"""\s([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_SCHEME = re.compile(r"//|(?!file:|obsidian:|vscode:)[a-z][a-z0-9+.-]+:", re.IGNORECASE)


@dataclass(frozen=True)
class Link:
    form: Literal["markdown", "wiki", "tag", "definition"]
    start: int
    end: int
    address: str
    text: str = ""
    """Its Markdown, or a picture's alternative text."""
    title: str = ""
    """With its quotation marks."""
    shows: bool = False
    """Whether it embeds what it names. A definition does if a picture uses it."""

    @property
    def local(self) -> bool:
        return self.form == "wiki" or is_local(self.address)


def is_local(address: str) -> bool:
    return not _SCHEME.match(address)


def links(text: str) -> list[Link]:
    """Those outside code, in order. A link comes before a picture that is inside it."""
    masked = prose(text)
    defined = {_label(found[1]): found for found in reversed([*_DEFINITION.finditer(masked)])}
    for found in defined.values():
        masked = masked[: found.start()] + " " * len(found[0]) + masked[found.end() :]
    used = list(_uses(text, masked, {name: d[2] for name, d in defined.items()}, 0, len(text)))
    if used and (maths := formulas(masked)):  # `$f[x](y)$` links to nothing.
        used = [link for link in used if not any(a < link.start < b for a, b in maths)]
    shown = {link.address for link in used if link.shows}
    for found in defined.values():
        address = _destination(found[2])[0]
        used.append(Link("definition", *found.span(), address, shows=address in shown))
    return sorted(used, key=lambda link: link.start)


def rewrite(text: str, change: Callable[[Link], str | None]) -> str:
    """Replace each link for which `change` gives text. What lies inside it is not visited."""
    parts, at = [], 0
    for link in links(text):
        if link.start >= at and (new := change(link)) is not None:
            parts += [text[at : link.start], new]
            at = link.end
    return "".join([*parts, text[at:]])


def _uses(text: str, masked: str, defined: dict[str, str], start: int, end: int) -> Iterator[Link]:
    for found in _LINK.finditer(masked, start, end):
        if wiki := found["wiki"]:
            address, _, alias = wiki.lstrip("!")[2:-2].replace("\\|", "|").partition("|")
            yield Link("wiki", *found.span(), address.strip(), alias.strip(), shows=wiki[0] == "!")
        elif tag := found["tag"]:
            named = {a[0].lower(): unescape("".join(a[1:])) for a in _ATTRIBUTE.findall(tag)}
            shows = tag[1] in "iI"
            if address := named.get("src" if shows else "href", ""):
                yield Link("tag", *found.span(), address, named.get("alt", ""), shows=shows)
        elif found[4] is not None:
            words = text[found.start(4) : found.end(4)]
            inside = defined.get(_label(found[6] or found[4])) if found[5] is None else found[5]
            if inside is not None:
                address, title = _destination(inside)
                yield Link("markdown", *found.span(), address, words, title, bool(found["bang"]))
            yield from _uses(text, masked, defined, *found.span(4))


def _destination(inside: str) -> tuple[str, str]:
    title = _TITLE.search(inside)
    address = inside[: title.start() if title else None].strip().removeprefix("<").removesuffix(">")
    return unescape(re.sub(r"\\([ ()_<>])", r"\1", address)), title[1] if title else ""


def _label(text: str) -> str:
    return " ".join(text.casefold().split())
