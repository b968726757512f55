"""Choose the past pieces that will show the model a voice."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from organism.packs.writing.text.citations import marks
from organism.packs.writing.text.piece import FIGURE, Piece, count_words
from organism.packs.writing.voice.few_shot import Example

from .habits import sentence_sizes

_MOST = 5
_LONGEST = 5000
"""Characters. Every draft pays for every example."""


def choose(pieces: Sequence[Piece], typical: float) -> list[Example]:
    """Whole pieces of prose first, then those whose sentences are nearest the typical length."""

    def rank(piece: Piece) -> tuple[bool, bool, float]:
        size = sum(len(line) for line in piece.lines)
        running = sum(len(block.text) for block in piece.paragraphs)
        return running < size / 2, size > _LONGEST, abs(median(sentence_sizes(piece)) - typical)

    found = [example for piece in sorted(pieces, key=rank) if (example := _example(piece))]
    # The best of each format goes ahead of the second of any.
    seen: Counter[str] = Counter()
    first: list[Example] = []
    rest: list[Example] = []
    for example in found:
        (rest if seen[example.format] else first).append(example)
        seen[example.format] += 1
    return [*first, *rest][:_MOST]


def _example(piece: Piece) -> Example | None:
    end, part = len(piece.lines), "an earlier piece"
    if len("\n".join(piece.lines).strip()) > _LONGEST:
        ends = [block.lines[1] for block in piece.paragraphs]
        end = max((n for n in ends if len("\n".join(piece.lines[:n])) <= _LONGEST), default=0)
        part = "the opening of an earlier piece"
    # A model would imitate footnote marks that cite nothing, and paths to images that it lacks.
    lines = zip(piece.lines[:end], piece.masked, strict=False)
    text = "\n".join(FIGURE.sub("", line) if "![" in mask else line for line, mask in lines)
    for mark in reversed(list(marks(text))):
        text = text[: mark.start()] + text[mark.end() :]
    if not count_words(text):
        return None
    headed = piece.title or piece.headings or len(text.strip()) > 3000
    subject = piece.sentences[0].text[:120]
    return Example(
        format="article" if headed else "post",
        user=f"Show your voice with {part}. Its sources are gone, so it cites none.\n\n{subject}",
        assistant=text.strip(),
    )
