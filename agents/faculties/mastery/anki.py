"""Cards as the tab-separated text that Anki imports."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from organism.packs.learning.cards import Card
from organism.packs.learning.edits import tokens
from organism.text.markdown import escape

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_HEADERS = ("separator:tab", "html:true", "guid column:1", "tags column:4")
_ENTITIES = {ord(char): f"&#{ord(char)};" for char in "\t\n[\x85\u2028\u2029"}


def export(cards: Sequence[Card]) -> str:
    """A card's id is its note's GUID, so a second import updates the first."""
    return "\n".join([*(f"#{header}" for header in _HEADERS), *map(_row, cards)])


def _row(card: Card) -> str:
    question = card.question
    front = _field(question.text)
    if question.options:
        items = "".join(f"<li>{_field(option)}</li>" for option in question.options)
        front += f"<ol type=A>{items}</ol>"
    back = [_field(question.answer)]
    if tokens(question.evidence) not in ([], tokens(question.answer)):
        back.append(_field(escape(question.evidence)))
    back.append(f"<small>{_field(escape(question.source))}</small>")
    tag = "::".join(filter(None, map(_tag, ("brain", question.topic, question.subtopic))))
    return "\t".join([f"brain-{card.id}", front, "<br><br>".join(back), tag])


def _field(markdown: str) -> str:
    """HTML with no tab or newline to end a field, and no `[sound:…]` for Anki to act on."""
    html: str = _renderer().render(markdown).strip()
    if html.count("<p>") == 1:
        html = re.sub(r"(?s)\A<p>(.*)</p>\Z", r"\1", html)
    # The renderer escapes the text's own quotes, so any that is left is an attribute's.
    return html.replace('"', "'").translate(_ENTITIES)


@cache
def _renderer() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    off = ["image", "link", "autolink", "hr"]
    return MarkdownIt("commonmark", {"html": False}).disable(off)


def _tag(name: str) -> str:
    """Spaces part tags, and `::` nests them."""
    return re.sub(r"[^\w+#.-]+", "_", name).strip("_")
