"""Markdown that sits inside a page: a reply, or an agent's AGENTS.md."""

from markdown_it.token import Token
from markupsafe import Markup, escape

from organism.text.html import Html, is_remote


def embedded(markdown: str) -> Markup:
    return Markup(_Embedded().render(markdown))


class _Embedded(Html):
    def _heading_open(self, token: Token) -> str:
        # Without an id: a heading called "Say" must not stand in for the page's own #say.
        return f"<h{_level(token)}>"

    def _heading_close(self, token: Token) -> str:
        return f"</h{_level(token)}>\n"

    def _link_open(self, token: Token) -> str:
        # A relative link names a file beside its source, and would lead nowhere from here.
        address = str(token.attrs.get("href", ""))
        return f'<a href="{escape(address)}" rel="noreferrer">' if is_remote(address) else "<a>"


def _level(heading: Token) -> int:
    return max(int(heading.tag[1]), 2)
