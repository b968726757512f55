"""What can be counted in a person's writing, as rules for code and as prose for the model."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from organism.packs.writing.text.piece import Piece, count_words, without_code
from organism.packs.writing.text.stock import STOCK, SUSPECT, plain_marks
from organism.packs.writing.voice.profiles import ProfileRules

_UNSPACED = ("zh", "ja", "th")
_HABIT = 2
"""The number of pieces that make a word a habit."""
_SPELLINGS = (
    "colour/color behaviour/behavior favourite/favorite centre/center organise/organize "
    "realise/realize recognise/recognize optimise/optimize analyse/analyze grey/gray "
    "defence/defense e-mail/email"
)
_DEVICES = {
    "headings": "section headings",
    "bullets": "lists",
    "code": "code blocks",
    "tables": "tables",
    "dashes": "dashes",
    "exclamations": "exclamation marks",
    "emoji": "emoji",
    "hashtags": "hashtags",
}
_PERSONS = {
    'speak as "I"': r"\b(?:I|[Mm]y|me)\b(?![/.]\w)",
    'say "we"': r"\b(?:[Ww]e|[Oo]ur|us)\b",
    'address the reader as "you"': r"\b[Yy]our?\b",
    "use a contraction": r"\w(?:n't|'re|'ll|'ve|'m|'d)\b|\b(?:[Ii]t|[Tt]hat|[Ll]et)'s\b",
}


def sentence_sizes(piece: Piece) -> list[int]:
    running = {block.lines for block in piece.paragraphs}
    return [count_words(s.text) for s in piece.sentences if piece.blocks[s.block].lines in running]


class Habits:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        """Each piece has at least one paragraph."""
        self._pieces = pieces
        self._said = [
            [
                plain_marks(without_code(s))
                for s in p.sentences
                if s.kind != "heading" and not p.blocks[s.block].quoted
            ]
            for p in pieces
        ]
        self._whole = "\n".join(sentence for said in self._said for sentence in said)
        self._sentences = sorted(size for piece in pieces for size in sentence_sizes(piece))
        self._paragraphs = sorted(count_words(b.text) for p in pieces for b in p.paragraphs)
        self._language = Counter(piece.language for piece in pieces).most_common(1)[0][0]
        self.words = sum(len(piece.counts["words"]) for piece in pieces)
        self.sentence = median(self._sentences)

    def uses(self, term: str) -> int:
        """How often the term occurs, with any ending."""
        edge = "" if self._language in _UNSPACED else r"(?<!\w)"
        stem = plain_marks(term).removesuffix("e" if len(term) > 5 else "")
        return len(re.findall(edge + re.escape(stem), self._whole, re.IGNORECASE))

    def rules(self) -> ProfileRules:
        if self._language in _UNSPACED:
            return ProfileRules()
        english = self._language == "en"
        return ProfileRules(
            preferred=self._spellings() if english else {},
            allowed=self._own_phrases() if english else [],
            max_sentence_words=_limit(self._sentences, 25),
            max_paragraph_words=_limit(self._paragraphs, 60),
        )

    def structure(self) -> str:
        unit = "characters" if self._language in ("zh", "ja") else "words"
        length = median(len(piece.counts["words"]) for piece in self._pieces)
        return (
            f"A typical piece has {length:,.0f} {unit}, a paragraph {median(self._paragraphs):.0f} "
            f"and a sentence {self.sentence:.0f}. Most sentences have between "
            f"{_share(self._sentences, 0.1)} and {_share(self._sentences, 0.9)}. "
            + self._devices("headings", "bullets", "code", "tables")
        )

    def terminology(self) -> str:
        return "Keep to the level of technical vocabulary, and the spelling, of the examples."

    def character(self) -> str:
        said = [sentence for piece in self._said for sentence in piece]
        marks = {**(_PERSONS if self._language == "en" else {}), "ask a question": "[?？]$"}
        shares = [
            f"{sum(bool(re.search(pattern, each)) for each in said) / len(said):.0%} {name}"
            for name, pattern in marks.items()
        ]
        devices = self._devices("dashes", "exclamations", "emoji", "hashtags")
        return f"Of this writer's sentences, {', '.join(shares)}. {devices}"

    def _devices(self, *names: str) -> str:
        often: dict[str, list[str]] = {}
        for name in names:
            share = sum(bool(piece.counts[name]) for piece in self._pieces) / len(self._pieces)
            word = "Most pieces have" if share > 0.5 else "Some have" if share else "None has"
            often.setdefault(word, []).append(_DEVICES[name])
        return " ".join(f"{word}: {', '.join(found)}." for word, found in sorted(often.items()))

    def _spellings(self) -> dict[str, str]:
        pairs = [pair.split("/") for pair in _SPELLINGS.split()]
        return {
            other: own
            for pair in pairs
            for own, other in (pair, pair[::-1])
            if self.uses(own) >= _HABIT and not self.uses(other)
        }

    def _own_phrases(self) -> list[str]:
        stock = re.compile(rf"\b(?:{'|'.join([*STOCK, SUSPECT])})(?!\w)", re.IGNORECASE)
        pieces = Counter(
            phrase
            for said in self._said
            for phrase in {m[0].lower().strip(",") for each in said for m in stock.finditer(each)}
        )
        dashes = ["—"] if self._whole.count("—") * 200 > self.words else []
        return sorted(phrase for phrase, count in pieces.items() if count >= _HABIT) + dashes


def _share(ordered: Sequence[int], share: float) -> int:
    return ordered[int(share * len(ordered))]


def _limit(ordered: Sequence[int], least: int) -> int:
    """What 99 in 100 stay within. The floor keeps a small sample from making a tight rule."""
    return max(least, 5 * math.ceil(_share(ordered, 0.99) / 5))
