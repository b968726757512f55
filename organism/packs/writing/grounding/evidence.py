"""A source, read once into the forms that the rules compare."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from itertools import groupby
from math import log
from typing import Self
from urllib.parse import unquote

from organism import KeptSource, Passage
from organism.packs.writing.grounding.figures import Figure, Value, figures, held
from organism.packs.writing.text.outline import under
from organism.text import note
from organism.text.analysis import language, terms
from organism.text.note import Node
from organism.text.quotes import fold
from organism.text.sentences import sentences

_TOKEN = re.compile(
    r"(?<![^\s(])-(?=\d)|[\u3040-\u9fff%$€£<>]|\d+(?:[.,]\d+)*|[^\W\d_\u3040-\u9fff]+"
)
_CONTRACTED = re.compile(r"\b(can)(?:not|'t)\b|\b(wo)n't\b|n't\b")
_ADDRESS = re.compile(r"https?://[^\s<>\"”`\]]+", re.IGNORECASE)
APP_MARKUP = re.compile(r"\(\(|\{\{|:: ")
_MAY_BE_STRUCK = re.compile(r"~~|<[A-Za-z]")
_LONGEST_SPAN = 1500
_BOX = "[ ] "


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
    parents: tuple[str, ...] = ()
    """For a line of a list, the items and the lead-in that it stands under."""
    undone: bool = False
    """It is an open or cancelled task, or stands under one."""
    done: bool = False
    """It is a task that has been ticked off."""

    @property
    def shown(self) -> str:
        return "\n".join(filter(None, [*self.parents, self.header, _BOX * self.undone + self.text]))


class Evidence:
    def __init__(
        self,
        text: str,
        about: Sequence[str] = (),
        origins: Sequence[str] = (),
        background: frozenset[str] = frozenset(),
        *,
        outdated: bool = False,
    ) -> None:
        """`text` is Markdown. `about` is its title and headings; `origins`, where it is from.

        `background` is the vocabulary of the topic and the other sources, for names alone.
        """
        self.markdown, self.about, self.origins = text, tuple(about), tuple(origins)
        self.background, self.outdated = background, outdated
        self._note = note.parse(text)
        lines = [line for node in self._note.nodes for line in _lines(node)]
        self.text = "\n".join([*about, *self._note.properties.values(), *dict.fromkeys(lines)])
        self.language = language(self.text)

    @classmethod
    def of(
        cls, sources: Sequence[KeptSource | Passage], background: frozenset[str] = frozenset()
    ) -> Self:
        """Passages as one source, each under its parents and with its note's date and status."""
        kept = [each for each in sources if isinstance(each, KeptSource)]
        typed = [each for each in kept if each.kind == "typed"]
        return cls(
            "\n\n".join(under(each.parents, each.text) for each in sources),
            [line for each in sources if each not in typed for line in about(each)],
            [each.origin for each in kept if each.kind == "web"],
            background,
            outdated=bool(sources) and all(each.outdated for each in sources),
        )

    def beside(self, other: "Evidence") -> "Evidence":
        return Evidence(
            f"{self.markdown}\n\n{other.markdown}",
            (*self.about, *other.about),
            (*self.origins, *other.origins),
            self.background,
            outdated=self.outdated or other.outdated,
        )

    @cached_property
    def spans(self) -> list[Span]:
        found = []
        for node in self._note.nodes:
            header, undone = _header(node), is_undone(node)
            parents = tuple(_last(above) for above in _list_parents(node))
            found += [Span(header, self._terms(header))] if header else []
            found += [
                Span(piece, self._terms(piece), header, parents, undone, node.task == "done")
                for text in _said(node)
                for start in range(0, len(text), _LONGEST_SPAN)
                for piece in [text[start : start + _LONGEST_SPAN]]
            ]
        return list(dict.fromkeys(found))

    def _terms(self, text: str) -> frozenset[str]:
        return frozenset(content(text, self.language))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(content(self.text, self.language))

    @cached_property
    def values(self) -> set[Value]:
        return held(self.text, self.language)

    @cached_property
    def figures(self) -> list[tuple[Figure, str]]:
        """Each with the sentence or line that it stands in."""
        lines = [*self.about, *(span.text for span in self.spans)]
        return [(figure, line) for line in lines for figure in figures(line, self.language)]

    @cached_property
    def words(self) -> str:
        """Its tokens, with a space on both sides of each."""
        return f" {' '.join(tokens(self.text))} "

    @cached_property
    def whole_sentences(self) -> frozenset[str]:
        """Each of its sentences, and each run that an article would read as one."""
        found = {fold(span.text) for span in self.spans if not span.undone}
        for _, lines in groupby(self._note.nodes, key=lambda node: node.block):
            nodes = [node for node in lines if node.kind not in ("row", "aside")]
            if len(nodes) > 1 and not any(map(is_undone, nodes)):
                joined = " ".join(node.markdown for node in nodes)
                found.update(fold(each.text) for each in sentences(joined))
        # A sentence may be copied with its app's markup, which the note's tree leaves out.
        for each in sentences(self.markdown) if APP_MARKUP.search(self.markdown) else ():
            if APP_MARKUP.search(each.markdown) and not _MAY_BE_STRUCK.search(each.markdown):
                read = (text for node in note.parse(each.markdown).nodes for text in _said(node))
                if found.issuperset(map(fold, read)):
                    found.add(fold(each.text))
        return frozenset(found)

    @cached_property
    def tasks(self) -> frozenset[str]:
        """The sentences of what is still to do, or was given up."""
        return frozenset(fold(span.text) for span in self.spans if span.undone)

    @cached_property
    def addresses(self) -> frozenset[str]:
        said = (each for node in self._note.nodes for each in node.sentences)
        links = [link for each in said for link in each.links]
        written = _ADDRESS.findall(unescape("\n".join([self._note.markdown, self.text])))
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


def about(source: KeptSource | Passage) -> list[str]:
    """What a writer is told of a source beside its text, and so may say."""
    day = source.date if isinstance(source, KeptSource) or source.dated else None
    date = [f"{day.day} {day:%B %Y}", str(day)] if day else []
    return [source.title, *source.headings, *source.parents, *date, *source.properties.values()]


def is_undone(node: Node) -> bool:
    return any(each.task in ("open", "cancelled") for each in (node, *node.parents))


def _said(node: Node) -> list[str]:
    if node.kind == "row":
        return [" | ".join(value for _, value in node.cells)]
    if node.kind == "code":
        return [line for line in node.text.split("\n") if line.strip()]
    return [each.text for each in node.sentences]


def _header(node: Node) -> str:
    names = [name for name, _ in node.cells]
    return " | ".join(names) if any(names) else ""


def _list_parents(node: Node) -> list[Node]:
    above = [each for each in node.parents if each.kind != "heading"]
    return above if any(each.kind in ("item", "task") for each in (node, *above)) else []


def _last(node: Node) -> str:
    return node.sentences[-1].text if node.sentences else ""


def _lines(node: Node) -> Iterator[str]:
    """Plain text in which a model that judges can still see the nesting and the tasks."""
    if header := _header(node):
        yield header
    text = _said(node)[0] if node.kind == "row" else node.text
    margin = "  " * len(_list_parents(node)) + _BOX * is_undone(node)
    yield margin + " #".join([text, *node.tags])
