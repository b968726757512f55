"""A source, read once into the forms that the rules compare."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from math import log
from urllib.parse import unquote

from organism.packs.writing.grounding.figures import Value, held
from organism.text.analysis import language, terms
from organism.text.markdown import blocks, hide
from organism.text.quotes import fold
from organism.text.sentences import sentences_of

_TOKEN = re.compile(
    r"(?<![^\s(])-(?=\d)|[\u3040-\u9fff%$€£<>]|\d+(?:[.,]\d+)*|[^\W\d_\u3040-\u9fff]+"
)
_CONTRACTED = re.compile(r"\b(can)(?:not|'t)\b|\b(wo)n't\b|n't\b")
_ADDRESS = re.compile(r"https?://[^\s<>\"”`\]]+", re.IGNORECASE)
_LONGEST_SPAN = 1500


def tokens(text: str) -> list[str]:
    """Words and whole numbers, without case or punctuation. "Can't" is "can not"."""
    spelt = _CONTRACTED.sub(lambda m: f"{'will' if m[2] else m[1] or ''} not", fold(text))
    return _TOKEN.findall(spelt)


def content(text: str, language: str) -> list[str]:
    """The terms that carry meaning. Figures are judged apart."""
    return [term for term in terms(text, language) if not term.isdigit()]


def vocabulary(*texts: str) -> frozenset[str]:
    """Every word, casefolded and unstemmed."""
    return frozenset(word for text in texts for word in re.findall(r"\w+", text.casefold()))


def address(link: str) -> str:
    """A link without the differences that lead to the same page."""
    bare = re.sub(r"(?i)^https?://(?:www\.)?", "", unquote(link)).partition("#")[0]
    host, slash, path = bare.partition("/")
    return (host.lower() + slash + path).rstrip("/.,;:!?)'*_")


@dataclass(frozen=True)
class Span:
    """A sentence, a table row or a line of code."""

    text: str
    terms: frozenset[str]
    header: str = ""
    """For a table row, the table's first row."""

    @property
    def shown(self) -> str:
        return f"{self.header}\n{self.text}" if self.header else self.text


class Evidence:
    def __init__(
        self,
        text: str,
        about: Sequence[str] = (),
        origins: Sequence[str] = (),
        background: frozenset[str] = frozenset(),
    ) -> None:
        """`text` is Markdown. `about` is its title and headings; `origins`, where it is from.

        `background` is the vocabulary of the topic and the other sources, for names alone.
        """
        self.markdown, self.about, self.origins = text, tuple(about), tuple(origins)
        self.background = background
        self._blocks = blocks(text)
        self._sentences = sentences_of(self._blocks)
        self.text = "\n".join([*about, *(block.text for block in self._blocks)])
        self.language = language(self.text)

    @cached_property
    def spans(self) -> list[Span]:
        headers: dict[int, str] = {}
        found = []
        for each in self._sentences:
            found.append((each.text, headers.get(each.block, "")))
            if each.kind == "table":
                headers.setdefault(each.block, each.text)
        code = (block.text for block in self._blocks if block.kind == "code")
        found += [(line, "") for text in code for line in text.split("\n") if line.strip()]
        return [
            Span(piece, frozenset(content(piece, self.language)), header)
            for text, header in found
            for start in range(0, len(text), _LONGEST_SPAN)
            for piece in [text[start : start + _LONGEST_SPAN]]
        ]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(content(self.text, self.language))

    @cached_property
    def values(self) -> set[Value]:
        return held(self.text, self.language)

    @cached_property
    def words(self) -> str:
        """Its tokens, with a space on both sides of each."""
        return f" {' '.join(tokens(self.text))} "

    @cached_property
    def whole_sentences(self) -> frozenset[str]:
        return frozenset(fold(each.text) for each in self._sentences)

    @cached_property
    def addresses(self) -> frozenset[str]:
        links = [link for each in self._sentences for link in each.links]
        written = _ADDRESS.findall(unescape(hide(self.markdown)))
        return frozenset(map(address, [*links, *written, *self.origins]))

    def holds(self, words: str) -> bool:
        return f" {' '.join(tokens(words))} " in self.words

    def nearest(self, wanted: frozenset[str], count: int, text: str = "") -> list[Span]:
        """The spans that share most with these terms. A term that few spans hold counts more."""
        said = set(tokens(text))

        def shared(span: Span) -> float:
            return sum(self._weights[term] for term in sorted(span.terms & wanted))

        def closeness(span: Span) -> tuple[float, int]:
            return shared(span), -len(said.symmetric_difference(tokens(span.text))) if said else 0

        leading = sorted(self.spans, key=shared, reverse=True)[: count + 8]
        return sorted(leading, key=closeness, reverse=True)[:count]

    @cached_property
    def _weights(self) -> dict[str, float]:
        counts = Counter(term for span in self.spans for term in span.terms)
        return {term: log(1 + len(self.spans) / count) for term, count in counts.items()}
