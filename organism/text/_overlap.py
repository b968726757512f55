"""How much of one text stands in another, whatever its markup, case and line breaks."""

import re
import unicodedata
from collections.abc import Callable
from functools import cached_property

_RUN = 4
"""Words in a row. Two texts on one subject share many pairs, and few runs of four."""
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_PIECE = re.compile(r"\S.*?(?:[.!?][\"'”’)*_]*(?=\s)|[。！？]|$)", re.MULTILINE)


class Wording:
    def __init__(self, text: str) -> None:
        self.words: list[str] = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())

    @cached_property
    def runs(self) -> set[tuple[str, ...]]:
        return set(zip(*(self.words[n:] for n in range(_RUN)), strict=False))

    @cached_property
    def _joined(self) -> str:
        return f" {' '.join(self.words)} "

    def within(self, other: "Wording") -> bool:
        """Whether the other has all of these words, in a row."""
        return not self.words or self._joined in other._joined

    def share(self, other: "Wording") -> float:
        """From 0 to 1. A text shorter than a run is either there or not."""
        if not self.runs:
            return float(self.within(other))
        return len(self.runs & other.runs) / len(self.runs)


def cut(
    text: str, unwanted: Callable[[str], bool], sentence: re.Pattern[str] = _PIECE
) -> tuple[str, list[str]]:
    """The text without those of its sentences, and the sentences."""
    taken: list[str] = []

    def keep(piece: re.Match[str]) -> str:
        if unwanted(piece[0]):
            taken.append(piece[0])
            return ""
        return piece[0]

    return sentence.sub(keep, text), taken


def without(text: str, shut: Wording) -> str:
    """The text less each sentence that is mostly in `shut`."""

    def unwanted(sentence: str) -> bool:
        words = Wording(sentence)
        return bool(words.words) and words.share(shut) >= 0.5

    return cut(text, unwanted)[0]
