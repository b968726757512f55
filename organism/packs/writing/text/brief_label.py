"""Keep an extractive brief's label true, whatever has been done to the brief."""

from collections.abc import Iterable

from organism.packs.writing.text.article import bare, standing
from organism.packs.writing.text.citations import KeptSource
from organism.packs.writing.text.outline import under
from organism.packs.writing.text.parsed import parse
from organism.packs.writing.text.phrases import PHRASES
from organism.text.quotes import stands_in

_QUOTED_PLACES = ("paragraph", "item", "table row")
_ADDED = "“”.:… "
"""What a brief may put around a note's words to make running text of them."""


def overclaims(text: str, sources: Iterable[KeptSource], signature: str | None) -> bool:
    """Whether its label says that each sentence is quoted from the notes, and one is not."""
    labels = {bare(words.brief) for words in PHRASES.values()}
    return bool(standing(text, labels)) and not _all_quoted(text, sources, signature)


def labelled_as_edited(text: str) -> str:
    for words in PHRASES.values():
        lines = text.split("\n")
        for label in reversed(standing(text, {bare(words.brief)})):
            lines[label.start : label.stop] = [f"*{words.edited_brief}*"]
        text = "\n".join(lines)
    return text


def _all_quoted(text: str, sources: Iterable[KeptSource], signature: str | None) -> bool:
    texts = [under(source.parents, source.text) for source in sources]
    units = (unit for unit in parse(text, signature).units if unit.place in _QUOTED_PLACES)
    return all(
        any(stands_in(piece.strip(_ADDED), each) for each in texts)
        for unit in units
        for piece in (unit.text.split(" | ") if unit.place == "table row" else [unit.text])
    )
