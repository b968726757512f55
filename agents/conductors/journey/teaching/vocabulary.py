"""What a topic's notes, taken together, say about a word or a piece of code."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from organism import Passage
from organism.text.analysis import language, terms, words
from organism.text.stopwords import STOPWORDS

_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_NAME = re.compile(r"[A-Za-z_]\w*")
_COINED = re.compile(
    r"\b(?:named|our|let(?: mut)?|var|fn|def|class|struct|mod)\s+`?(\w+)[`(:{ <]"
    r"|`(\w+)`\s+(?:variable|field|parameter|argument|struct|binding)"
    r"|\b(?:variable|field|parameter|[Ww]e(?:['’]\w+)?\s+(?:define|name|declare)d?(?:\s+\w+){0,3})"
    r"\s+`(\w+)`"
)
_FURNITURE = re.compile(
    r"(?:the )?(?:examples?|usage|summary|overview|introduction|notes?|tips?|options?|steps?|goals?"
    r"|features?|related|see also|warning|important|caution|setup|instructions|background|basics"
    r"|conclusion|problem|solution|results?|output|before|after|why|how|what|pros|cons|benefits"
    r"|description|purpose|default|optional|required|todo|syntax|status|other|general|advanced)"
    r"(?: \d+)?",
    re.IGNORECASE,
)


class Vocabulary:
    def __init__(self, passages: Sequence[Passage], sample: Sequence[Passage]) -> None:
        """`sample` is the part of the topic that is being taught."""
        self._passages = passages
        self._sample = sample
        self.language = language(" ".join(passage.text[:600] for passage in sample))
        self.stopwords = STOPWORDS.get(self.language, frozenset())

    def key(self, text: str) -> tuple[str, ...]:
        """The same for two spellings of one term."""
        return tuple(terms(text, self.language)) or (text.casefold(),)

    def is_term(self, text: str) -> bool:
        """Whether a phrase is shaped like the name of an idea."""
        said = words(text)
        return bool(
            0 < len(said) <= 4
            and (3 if text.isascii() else 2) <= len(text) <= 40
            and re.fullmatch(r"[^\W\d_](?:[^\W_]|[ '’\u0300-\u0dff-])*", text)
            and not {said[0], said[-1]} & self.stopwords
            and not _FURNITURE.fullmatch(text)
        )

    def uses(self, text: str) -> int:
        """How often the notes being taught use a term."""
        return self._text.count(text.casefold().removesuffix("s"))

    def is_common(self, text: str) -> bool:
        """So much of the topic uses it that anyone would guess it."""
        stem = text.casefold().removesuffix("s")
        using = sum(stem in passage for passage in self._texts)
        return using > max(6, 0.35 * len(self._texts))

    def is_coined(self, code: str) -> bool:
        """Whether it holds a name that an example made up."""
        notes, uses, coined = self._code
        return any(
            coined[name] * 12 > uses[name] or (coined[name] and len(notes[name]) < 3)
            for name in _NAME.findall(code)
        )

    def spread(self, code: str) -> int:
        """How many notes use its rarest name."""
        notes, _, _ = self._code
        return min((len(notes[name]) for name in _NAME.findall(code)), default=len(self._passages))

    @cached_property
    def _texts(self) -> list[str]:
        return [passage.text.casefold() for passage in self._passages]

    @cached_property
    def _text(self) -> str:
        return " ".join(" ".join(passage.text for passage in self._sample).casefold().split())

    @cached_property
    def _code(self) -> tuple[dict[str, set[str]], Counter[str], Counter[str]]:
        notes: dict[str, set[str]] = defaultdict(set)
        uses, coined = Counter[str](), Counter[str]()
        for passage in self._passages:
            for name in _NAME.findall(" ".join(_CODE.findall(passage.text))):
                notes[name].add(passage.source)
                uses[name] += 1
        for passage in self._sample:
            coined.update("".join(names) for names in _COINED.findall(passage.text))
        return notes, uses, coined
