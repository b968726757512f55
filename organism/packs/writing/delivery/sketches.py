"""A short sketch of an article's text, by which it is known again after a move or an edit."""

from zlib import crc32

from organism.packs.writing.text.article import body_of
from organism.text.markdown import blocks

_WINDOW = 12
_KEPT = 96
_READ = 100_000


def sketch(text: str) -> str:
    """The smallest hashes of its runs of letters. Stored ones must stay comparable.

    Letters and not words, so that it serves scripts that have no spaces.
    """
    found = blocks(body_of(text[:_READ], None, keep_footnotes=False))
    running = "".join(block.text for block in found if block.kind != "heading")
    letters = "".join(filter(str.isalnum, running.casefold()))
    starts = range(max(len(letters) - _WINDOW + 1, 1))
    hashes = {crc32(letters[start : start + _WINDOW].encode()) for start in starts}
    return "".join(f"{each:08x}" for each in sorted(hashes)[:_KEPT])


def likeness(one: str, other: str) -> float:
    """About what share of two texts they have in common, from their sketches."""
    ours, theirs = _hashes(one), _hashes(other)
    sample = sorted(ours | theirs)[:_KEPT]
    return sum(each in ours and each in theirs for each in sample) / max(len(sample), 1)


def is_slight(sketch: str) -> bool:
    """Whether the text was a line or so: too little to tell an edit from another article."""
    return len(_hashes(sketch)) < _KEPT


def _hashes(sketch: str) -> set[str]:
    return {sketch[start : start + 8] for start in range(0, len(sketch), 8)}
