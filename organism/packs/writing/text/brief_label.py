"""Keep an extractive brief's label true, whatever has been done to the brief."""

from collections.abc import Iterable

from organism.packs.writing.text.article import bare, standing
from organism.packs.writing.text.citations import KeptSource
from organism.packs.writing.text.outline import under
from organism.packs.writing.text.parsed import parse
from organism.packs.writing.text.phrases import PHRASES
from organism.text.analysis import words
from organism.text.quotes import stands_in

_QUOTED_PLACES = ("paragraph", "item", "table row")
_ADDED = "“”.:… "
"""What a brief may put around a note's words to make running text of them."""


def overclaims(text: str, sources: Iterable[KeptSource], signature: str | None) -> bool:
    """Whether its label says that each sentence is quoted from the notes, and one is not."""
    labels = {bare(each.brief) for each in PHRASES.values()}
    return bool(standing(text, labels)) and not _all_quoted(text, sources, signature)


def labelled_as_edited(text: str) -> str:
    for phrases in PHRASES.values():
        lines = text.split("\n")
        for label in reversed(standing(text, {bare(phrases.brief)})):
            lines[label.start : label.stop] = [f"*{phrases.edited_brief}*"]
        text = "\n".join(lines)
    return text


def _all_quoted(text: str, sources: Iterable[KeptSource], signature: str | None) -> bool:
    kept = [*sources]
    texts = [under(source.parents, source.text) for source in kept]
    names = [
        {*words(" ".join([s.title, *s.headings, str(s.date or ""), "outdated"]))} for s in kept
    ]

    def is_quoted(piece: str) -> bool:
        # A heading that is not shown as one leads in to what stands under it.
        colons = [at for at, mark in enumerate(piece) if mark == ":"]
        led = [piece[at:] for at in colons if any({*words(piece[:at])} <= each for each in names)]
        rests = [each.strip(_ADDED) for each in (piece, *led)]
        return any(not rest or stands_in(rest, each) for rest in rests for each in texts)

    units = (unit for unit in parse(text, signature).units if unit.place in _QUOTED_PLACES)
    return all(
        is_quoted(piece)
        for unit in units
        for piece in (unit.text.split(" | ") if unit.place == "table row" else [unit.text])
    )
