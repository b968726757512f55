"""What a topic's notes, taken together, say about a word or a piece of code."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache, cached_property

from organism import Passage
from organism.text.analysis import is_spaced, language, terms, words
from organism.text.stopwords import STOPWORDS

_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
ROLES = (
    "keyword|operator|trait|macro|method|function|type|command|option|flag|setting|attribute"
    "|annotation|property|directive|header|loop|expression|statement|tag|tool|pattern|syntax"
)
_SAME_ROLE = {"function": "method", "option": "flag", "enum": "type"} | dict.fromkeys(
    ("loop", "expression", "statement"), "keyword"
)
_CALLED = re.compile(rf"`([^`\n]+)`\s({ROLES}|struct|enum|variant|field|variable)s?\b")
_MARKED = re.compile(r"[`*_]([^`*\n]{3,40}?)[`*_](?!\w)")
_NAME = re.compile(r"[A-Za-z_]\w*")
_COINED = re.compile(
    r"\b(?:named|our|let(?: mut)?|var|fn|def|class|struct|mod)\s+`?(\w+)[`(:{ <]"
    r"|`(\w+)`\s+(?:variable|field|parameter|argument|struct|binding)"
    r"|\b(?:variable|field|parameter|[Ww]e(?:['’]\w+)?\s+(?:define|name|declare)d?(?:\s+\w+){0,3})"
    r"\s+`(\w+)`"
)
_A_PHRASE = re.compile(
    r"(?i)^(?:first|second|third|last|next|one|two|three|new|good|bad|main|key)\b"
    r"|(?<!of) (?:an?|the|your|to|with|not) |['’]s\b|['’]$| \d+$"
)
_FURNITURE = re.compile(
    r"(?:the )?(?:examples?|usage|summary|overview|introduction|notes?|tips?|options?|steps?|goals?"
    r"|features?|related|see also|warning|important|caution|setup|instructions|background|basics"
    r"|conclusion|problem|solution|results?|output|before|after|why|how|what|pros|cons|benefits"
    r"|description|purpose|default|optional|required|todo|syntax|status|other|general|advanced"
    r"|location|command|framework|environment|speed|owner|date|author|version)"
    r"(?: \d+)?",
    re.IGNORECASE,
)


def lookalikes(answer: str, passages: Sequence[Passage]) -> list[str]:
    """The words and marked terms of the passages that are spelt much like an answer."""
    text = "\n".join(passage.text for passage in passages).casefold()
    headings = (passage.heading.casefold() for passage in passages)
    known = {*re.findall(r"\w{3,}", text), *_MARKED.findall(text), *headings}
    return get_close_matches(answer.strip("`").casefold(), known, n=50, cutoff=0.7)


class Vocabulary:
    def __init__(self, passages: Sequence[Passage], sample: Sequence[Passage]) -> None:
        """`sample` is the part of the topic that is being taught."""
        self._passages = passages
        self._sample = sample
        self.language = language(" ".join(passage.text[:600] for passage in sample))
        self.stopwords = STOPWORDS.get(self.language, frozenset())
        self.uses = cache(self._uses)
        self.is_common = cache(self._is_common)
        self.is_name = cache(self._is_name)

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
            and not _A_PHRASE.search(text)
        )

    def _uses(self, text: str) -> int:
        """How often the notes being taught use a term."""
        stem = text.casefold().removesuffix("s")
        if stem.isalpha() and is_spaced(stem):
            return self._words[stem] + self._words[f"{stem}s"]
        return self._folded.count(stem)

    def _is_common(self, text: str) -> bool:
        """So much of the topic uses it that anyone would guess it."""
        stem = text.casefold().removesuffix("s")
        return sum(stem in passage for passage in self._texts) > max(6, 0.35 * len(self._texts))

    def _is_name(self, text: str) -> bool:
        """It has its capital wherever it stands. In German, every noun has."""
        if not text[0].isupper() or self.language == "de":
            return False
        if re.match(r"\w+?[A-Z]", text):
            return True
        inside = re.search(rf"[^\W\d_],? [*\[]*{re.escape(text)}", self._text)
        return bool(inside) and f" {text.lower()}" not in self._text

    def is_a_field(self, label: str) -> bool:
        """It heads an entry again and again, as "Owner" might, so it is not being defined."""
        return self._text.count(f"**{label}") > 2

    def has_a_note(self, text: str) -> bool:
        """Whether a note is named for it."""
        return any(set(self.key(text)) <= title for title in self._titles)

    @cached_property
    def _titles(self) -> list[set[str]]:
        titles = {passage.title for passage in self._passages}
        return [key for title in titles if len(key := set(self.key(title))) <= 3]

    def is_coined(self, code: str) -> bool:
        """Whether it holds a name that an example made up."""
        notes, uses, coined = self._code
        return any(
            coined[name] * 12 > uses[name] or (coined[name] and len(notes[name]) < 3)
            for name in _NAME.findall(code)
        )

    def is_staged(self, phrase: str) -> bool:
        """It belongs to an example's story, for the example names a piece of code after it."""
        name = "_".join(phrase.lower().split())
        return " " in phrase and name in self._code[2]

    def takes_an_article(self, word: str) -> bool:
        after = re.compile(rf"\b(?:an?|the|of) [*_]*{re.escape(word.casefold())}\b")
        return any(map(after.search, (self._folded, *self._texts)))

    def role(self, code: str) -> str:
        """What the notes most often call it, such as "method". Empty if they never say."""
        called = self._roles.get(code.strip("`"))
        return called.most_common(1)[0][0] if called else ""

    @cached_property
    def _roles(self) -> dict[str, Counter[str]]:
        roles: dict[str, Counter[str]] = defaultdict(Counter)
        for passage in self._passages:
            for code, role in _CALLED.findall(passage.text):
                roles[code][_SAME_ROLE.get(role, role)] += 1
        return roles

    def spread(self, code: str) -> int:
        """How many notes use its rarest name."""
        notes, _, _ = self._code
        return min((len(notes[name]) for name in _NAME.findall(code)), default=len(self._passages))

    @cached_property
    def _texts(self) -> list[str]:
        step = len(self._passages) // 100 + 1
        return [passage.text.casefold() for passage in self._passages[::step]]

    @cached_property
    def _text(self) -> str:
        return " ".join(" ".join(passage.text for passage in self._sample).split())

    @cached_property
    def _folded(self) -> str:
        return self._text.casefold()

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(words(self._text))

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
