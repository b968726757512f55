"""Markdown as HTML that is safe in any page: raw HTML shows as text, and no link runs code."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING, Protocol
from urllib.parse import unquote

from organism.text._mathml import mathml
from organism.text._maths import is_displayed
from organism.text.highlight import highlight, language_of
from organism.text.render_parser import is_safe, parser
from organism.text.slug import slugify

if TYPE_CHECKING:
    from markdown_it.token import Token

_LABELS = {"note": "Note", "tip": "Tip", "warn": "Warning"}
_CARD_CHARACTERS = 420
_FIXED = {
    "softbreak": "\n",
    "hardbreak": "<br />",
    "hr": "<hr />\n",
    "table_open": '<div class="table" tabindex="0"><table>',
    "table_close": "</table></div>\n",
    "callout_body": "</p>\n",
    "callout_close": "</aside>\n",
    "footnote_block_open": '<ol class="notes">\n',
    "footnote_block_close": "</ol>\n",
}


class Source(Protocol):
    """What a footnote cites."""

    title: str
    quote: str
    url: str | None


def to_html(markdown: str) -> str:
    """The plain form. It loads no picture, since a stranger's text could track its reader."""
    return Html().render(markdown)


def is_remote(address: str) -> bool:
    return address.lower().startswith(("https://", "http://"))


class Html:
    """Renders one document. A token is shown by the method `_<its type>`, if there is one."""

    def __init__(
        self,
        *,
        picture: Callable[[str], str | None] = lambda address: None,
        sources: Mapping[str, Source] | None = None,
        cards: bool = False,
        language: str = "en",
        maths: bool = False,
    ) -> None:
        """`picture` gives the address to load for the one written, or None to show its words.

        `sources` are by footnote label. Each is shown in place of its footnote's text and, with
        `cards`, lies hidden beside each mark for a stylesheet to show. With `maths`, formulas
        are drawn as MathML; else each is shown as it was typed.
        """
        self._picture = picture
        self._sources = sources or {}
        self._cards = cards
        self._draws_maths = maths
        self._labels = _LABELS if language.lower().startswith("en") else {}
        self._headings: Counter[str] = Counter()

    def render(self, markdown: str) -> str:
        tokens, source = [], None
        for token in parser().parse(markdown.removeprefix("\ufeff")):
            if token.type == "footnote_open":
                source = self._sources.get(token.meta["label"])
            elif source and token.type not in ("footnote_anchor", "footnote_close"):
                continue
            token.meta["source"] = source
            tokens.append(token)
            if token.type == "footnote_close":
                source = None
        if self._draws_maths:
            found = _formulas(tokens)
            for token, drawn in zip(found, mathml([each.content for each in found]), strict=True):
                token.meta["drawn"] = drawn
        return self._all(tokens)

    def _all(self, tokens: list[Token]) -> str:
        parts = []
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            if token.type == "heading_open" and following:
                token.attrSet("id", self._anchor(words(following.children or [])))
            if following and token.type == following.type == "footnote_ref":
                following.meta["joined"] = True
            if rule := getattr(self, f"_{token.type}", None):
                parts.append(rule(token))
            else:
                parts.append(_FIXED.get(token.type) or _tag(token))
        return "".join(parts)

    def _anchor(self, heading: str) -> str:
        slug = slugify(heading)
        self._headings[slug] += 1
        return slug if self._headings[slug] == 1 else f"{slug}_{self._headings[slug]}"

    def _inline(self, token: Token) -> str:
        return self._all(token.children or [])

    def _text(self, token: Token) -> str:
        return escape(token.content, quote=False)

    def _code_inline(self, token: Token) -> str:
        return f"<code>{self._text(token)}</code>"

    def _maths(self, token: Token) -> str:
        if not (drawn := token.meta.get("drawn")):
            return self._code_inline(token)
        if is_displayed(token.content):
            return f'<span class="formula" tabindex="0">{drawn}</span>'
        return f'<span class="tex">{drawn}</span>'

    def _maths_block(self, token: Token) -> str:
        return f"{self._maths(token)}\n" if token.meta.get("drawn") else self._fence(token)

    def _fence(self, token: Token) -> str:
        language = language_of(token.info)
        named = f' class="language-{language}"' if language else ""
        code = highlight(token.content, language)
        return f'<pre tabindex="0"><code{named}>{code}</code></pre>\n'

    def _code_block(self, token: Token) -> str:
        return self._fence(token)

    def _callout_open(self, token: Token) -> str:
        label = "" if token.content else self._labels.get(token.info, "")
        return f'<aside class="callout {token.info}"><p class="callout-title">{label}'

    def _image(self, token: Token) -> str:
        written, alt = str(token.attrs["src"]), escape(words(token.children or []))
        address = self._picture(written if is_remote(written) else unquote(written))
        figure = token.meta.get("figure")
        if not address or not is_safe(address):
            alt = escape(token.meta.get("tag", ""), quote=False) or alt
            linked = figure and is_remote(written)
            shown = f'<a href="{escape(written)}">{alt or escape(written)}</a>' if linked else alt
            return f"<p>{shown}</p>\n" if figure and shown else shown
        image = f'<img src="{escape(address)}" alt="{alt}" />'
        if not figure:
            return image
        caption = escape(str(token.attrs.get("title", ""))) or alt
        return f"<figure>{image}{caption and f'<figcaption>{caption}</figcaption>'}</figure>\n"

    def _footnote_ref(self, token: Token) -> str:
        number, place = token.meta["id"] + 1, _place(token)
        source = self._sources.get(token.meta["label"])
        card = described = ""
        if self._cards and source:
            quote = source.quote
            if len(quote) > _CARD_CHARACTERS:
                quote = re.sub(r"\s+\S{0,30}\Z", "", quote[:_CARD_CHARACTERS]) + "…"
            described = f' aria-describedby="card:{place}"'
            card = (
                f'<span class="card" id="card:{place}" role="tooltip" dir="auto" hidden="">'
                f"{quote and f'<q>{escape(quote)}</q> '}<cite>{escape(source.title)}</cite></span>"
            )
        link = f'<a href="#fn:{number}" id="ref:{place}"{described}>{number}</a>'
        comma = "," if token.meta.get("joined") else ""
        return f'<span class="mark"><sup>{comma}{link}</sup>{card}</span>'

    def _footnote_open(self, token: Token) -> str:
        source = token.meta["source"]
        return f'<li id="fn:{token.meta["id"] + 1}">' + (f"<p>{_name(source)}" if source else "")

    def _footnote_anchor(self, token: Token) -> str:
        again = f"<sup>{token.meta['subId'] + 1}</sup>" if token.meta["subId"] else ""
        # U+FE0E keeps a phone from drawing the arrow as an emoji.
        return f' <a class="back" href="#ref:{_place(token)}">↩\ufe0e{again}</a>'

    def _footnote_close(self, token: Token) -> str:
        if not (source := token.meta["source"]):
            return "</li>\n"
        quote = escape(source.quote, quote=False)
        return f"</p>{quote and f'<blockquote>{quote}</blockquote>'}</li>\n"


def undrawn(markdown: str) -> list[str]:
    """The formulas that `Html(maths=True)` would have to show as they were typed."""
    found = [token.content for token in _formulas(parser().parse(markdown))]
    return [formula for formula, drawn in zip(found, mathml(found), strict=True) if not drawn]


def _formulas(tokens: list[Token]) -> list[Token]:
    every = (each for token in tokens for each in token.children or [token])
    return [token for token in every if token.type in ("maths", "maths_block")]


def words(tokens: Iterable[Token]) -> str:
    """The text of inline tokens, without its styles."""
    return "".join(
        " " if token.type.endswith("break") else token.content
        for token in tokens
        if token.type != "image"
    )


def _name(source: Source) -> str:
    title = f"<cite>{escape(source.title, quote=False)}</cite>"
    if not source.url or not is_remote(source.url):
        return title
    host = re.split(r"[/?#]", source.url)[2].rpartition("@")[2].removeprefix("www.")
    return f'<a href="{escape(source.url)}">{title}</a> <small>{escape(host)}</small>'


def _place(token: Token) -> str:
    return f"{token.meta['id'] + 1}.{token.meta['subId'] + 1}"


def _tag(token: Token) -> str:
    if token.hidden:
        return ""
    if token.nesting < 0:
        return f"</{token.tag}>" + "\n" * token.block
    attributes = dict(token.attrs)
    # A column's alignment. An inline style would need a laxer Content-Security-Policy.
    if style := attributes.pop("style", None):
        attributes["align"] = str(style).removeprefix("text-align:")
    written = "".join(f' {name}="{escape(str(value))}"' for name, value in attributes.items())
    return f"<{token.tag}{written}>"
