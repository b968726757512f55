"""How much of one text stands in another, whatever its markup, case and line breaks."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property

_RUN = 4
"""Words in a row. Two texts on one subject share many pairs, and few runs of four."""
_A_CLAUSE = 5
"""Runs, which make eight words."""
_MARK = re.compile(r"\[\^[^\]\s]+\]")
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_QUOTED = re.compile(r'[“"]([^“”"\n]{1,200})[”"]')
_PIECE = re.compile(r"\S.*?(?:[.!?][\"'”’)*_]*(?:\[\^\w+\])*(?=\s)|[。！？]|$)", re.MULTILINE)


class WordRuns:
    def __init__(self, text: str) -> None:
        self.words: list[str] = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())

    @cached_property
    def runs(self) -> set[tuple[str, ...]]:
        return set(zip(*(self.words[n:] for n in range(_RUN)), strict=False))

    @cached_property
    def _joined(self) -> str:
        return f" {' '.join(self.words)} "

    def within(self, other: "WordRuns") -> bool:
        """Whether the other has all of these words, in a row."""
        return not self.words or self._joined in other._joined

    def share(self, other: "WordRuns") -> float:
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


class Erased:
    """Texts that must not be repeated, in any markup."""

    def __init__(self, texts: Iterable[str]) -> None:
        whole = "\n".join(texts)
        self._whole = WordRuns(whole)
        self._runs = self._whole.runs
        self._pieces = {tuple(WordRuns(piece).words) for piece in _PIECE.findall(whole)} - {()}

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def is_in(self, text: str) -> bool:
        """Whether the text repeats a sentence of them. A few words could be anyone's."""
        if self._runs.isdisjoint(WordRuns(text).runs):
            return False
        return any(self._repeats(WordRuns(piece)) for piece in _PIECE.findall(text))

    def is_quoted_in(self, text: str) -> bool:
        """Whether a few of their words stand in quotation marks, as in a remark on a draft."""
        quoted = (WordRuns(each) for each in _QUOTED.findall(text))
        return any(each.words and each.within(self._whole) for each in quoted)

    def cut_from(self, text: str) -> str:
        """For a text from a place that is known to repeat them, where a few words count too."""

        def unwanted(piece: str) -> bool:
            words = WordRuns(_MARK.sub("", piece))
            whole = tuple(words.words) in self._pieces
            return whole or self._repeats(words) or self.is_quoted_in(piece)

        return cut(text, unwanted)[0]

    def _repeats(self, words: WordRuns) -> bool:
        shared = len(words.runs & self._runs)
        if shared >= _A_CLAUSE or 0 < len(words.runs) <= 2 * shared:
            return True
        # A sentence that is shorter than a clause, quoted whole within a long one.
        return shared > 1 and any(
            tuple(words.words[start : start + size]) in self._pieces
            for size in range(_RUN + 1, _RUN + _A_CLAUSE)
            for start in range(len(words.words) - size + 1)
        )
