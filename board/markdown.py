"""Markdown that sits inside a page: a reply, a note, or an agent's AGENTS.md."""

import re
from collections.abc import Set
from html import unescape

from markdown_it.token import Token
from markupsafe import Markup, escape

from organism.kernel.views import note_address
from organism.text.html import Html, is_remote

from .wording import Wording

_CITATION = re.compile(r"<code>([^<]+)</code>, (?:lines? (\d+(?:-\d+)?)|page (\d+))")
_WIKILINK = re.compile(r"(!?)\[\[([^\]|#]*)(#[^\]|]*)?(?:\|([^\]]*))?\]\]")
_STYLE = re.compile(r'(<\w+[^<>]*?) style="[^"]*"')


def embedded(markdown: str) -> Markup:
    return Markup(_Embedded().render(markdown))


def reply(markdown: str, wording: Wording) -> Markup:
    """Its citations lead to their notes, and its commands to the pages that do the same."""
    return Markup(_Reply(wording).render(markdown))


def with_lines_marked(markdown: str, lines: Set[int]) -> Markup:
    """The first that is marked has the id `cited`. Lines count from 0."""
    html = _Marked(lines).render(markdown)
    return Markup(html.replace(' class="cited"', ' class="cited" id="cited" tabindex="-1"', 1))


class _Embedded(Html):
    def __init__(self) -> None:
        super().__init__(maths=True)

    def _heading_open(self, token: Token) -> str:
        # Without an id: a heading called "Say" must not stand in for the page's own #say.
        return f"<h{_level(token)}>"

    def _heading_close(self, token: Token) -> str:
        return f"</h{_level(token)}>\n"

    def _link_open(self, token: Token) -> str:
        # A relative link names a file beside its source, and would lead nowhere from here.
        address = str(token.attrs.get("href", ""))
        return f'<a href="{escape(address)}" rel="noreferrer">' if is_remote(address) else "<a>"

    def _maths(self, token: Token) -> str:
        return _STYLE.sub(r"\1", super()._maths(token))  # The page's policy allows none.


class _Reply(_Embedded):
    def __init__(self, wording: Wording) -> None:
        super().__init__()
        self._wording = wording

    def _text(self, token: Token) -> str:
        return str(self._wording.prose(token.content))

    def _code_inline(self, token: Token) -> str:
        link = token.content.startswith("brain ") and self._wording.command(token.content[6:])
        return str(link) if link else super()._code_inline(token)

    def _inline(self, token: Token) -> str:
        return _CITATION.sub(_citation, super()._inline(token))


class _Marked(_Embedded):
    def __init__(self, lines: Set[int]) -> None:
        super().__init__()
        self._lines = lines

    def _inline(self, token: Token) -> str:
        return self._wrapped("mark", token, super()._inline(token))

    def _text(self, token: Token) -> str:
        return _WIKILINK.sub(_wikilink, super()._text(token))

    def _fence(self, token: Token) -> str:
        return self._wrapped("div", token, super()._fence(token))

    def _maths_block(self, token: Token) -> str:
        html = super()._maths_block(token)
        return self._wrapped("div", token, html) if token.meta.get("drawn") else html

    def _wrapped(self, tag: str, token: Token, html: str) -> str:
        cited = token.map and not self._lines.isdisjoint(range(*token.map))
        return f'<{tag} class="cited">{html}</{tag}>' if cited else html


def _citation(found: re.Match[str]) -> str:
    lines = [int(each[:9]) for each in (found[2] or "").split("-") if each]
    page = int((found[3] or "0")[:9])
    address = note_address(unescape(found[1]), lines, page=page)
    return (
        f'<a href="{escape(address)}">{found[0].replace("<code>", "").replace("</code>", "")}</a>'
    )


def _wikilink(found: re.Match[str]) -> str:
    """Its parts are escaped already."""
    embeds, target, heading, words = found.groups("")
    name = target.rpartition("/")[2]
    if embeds and re.search(r"\.(?!md$)\w{2,4}$", name):
        return f'<span class="muted">[{name}]</span>'
    address = f' href="{escape(note_address(unescape(target), None))}"' if target else ""
    return f"<a{address}>{words or name + heading.replace('#', ' › ')}</a>"


def _level(heading: Token) -> int:
    return max(int(heading.tag[1]), 2)
