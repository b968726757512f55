"""Cards as the tab-separated text that Anki imports."""

import re
from collections.abc import Sequence
from html import escape

from organism import Card

_HEADERS = ("separator:tab", "html:true", "guid column:1", "tags column:4")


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
    if question.evidence.strip() not in ("", question.answer.strip()):
        back.append(_field(question.evidence))
    back.append(f"<small>{_field(question.source)}</small>")
    tag = "::".join(filter(None, map(_tag, ("brain", question.topic, question.subtopic))))
    return "\t".join([f"brain-{card.id}", front, "<br><br>".join(back), tag])


def _field(text: str) -> str:
    """HTML with no tab, newline or quote to end a field, and no `[sound:…]` for Anki to act on."""
    html = escape(text.strip()).replace("[", "&#91;").replace("\t", "&#9;")
    html = re.sub(r"``(?!`)([^`\n]+)``|(?<!`)`([^`\n]+)`(?!`)", r"<code>\1\2</code>", html)
    return "<br>".join(html.splitlines()).replace("  ", "&nbsp; ")


def _tag(name: str) -> str:
    """Spaces part tags, and `::` nests them."""
    return re.sub(r"[^\w+#.-]+", "_", name).strip("_")
