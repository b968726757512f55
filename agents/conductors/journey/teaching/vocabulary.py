"""What a lesson's notes, taken together, say about a word or a piece of code."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache, cached_property

from organism import Passage
from organism.text.analysis import is_spaced, language, terms, words
from organism.text.stopwords import STOPWORDS

from .excerpt import taught
from .idle import lessons_of
from .marks import CODE, masked

_MANY_NOTES = 6
_PROPS = 3
_CALLED = re.compile(r"\b(?:[Tt]he|[Aa]n?) `([^`\n]+)` ([a-z]{3,}?)s?\b")
_MARKED = re.compile(r"[`*_]([^`*\n]{3,40}?)[`*_](?!\w)")
_NAME = re.compile(r"[A-Za-z_][\w-]*")
_COINED = re.compile(
    r"\b(?:named|our|[Ww]e (?:name|call) \w+|\w+ (?<!is )(?<!are )called) `([\w-]+)"
)
_A_PHRASE = re.compile(
    r"(?i)^(?:first|second|third|last|next|one|two|three|new|good|bad|main|key|step)(?![\w-])"
    r"|(?<!of) (?:an?|the|your|to|with|not|is|are|be) |n['’]t\b|['’]s\b|['’]$| \d+$"
)
_FURNITURE = re.compile(
    r"(?:the )?(?:examples?|usage|summary|overview|introduction|notes?|tips?|options?|steps?|goals?"
    r"|features?|related|see also|warning|important|caution|setup|instructions|background|basics"
    r"|conclusion|problem|solution|results?|output|before|after|why|how|what|pros|cons|benefits"
    r"|description|purpose|default|optional|required|todo|syntax|status|other|general|advanced"
    r"|owner|date|author|version|(?:\w+ )?definition|input|else|(?:\w+ )?idea"
    r"|intuition|answer|question|context)"
    r"(?: \d+)?",
    re.IGNORECASE,
)


def lookalikes(answer: str, passages: Sequence[Passage]) -> list[str]:
    """The words and marked terms of the passages that are spelt much like an answer."""
    text = "\n".join(passage.text for passage in passages).casefold()
    headings = (passage.heading.casefold() for passage in passages)
    known = {*re.findall(r"\w{3,}", text), *_MARKED.findall(text), *headings}
    return get_close_matches(answer.strip("`").casefold(), known, n=50, cutoff=0.7)


def in_the_notes(text: str, passages: Sequence[Passage]) -> bool:
    """Whether it is a figure, a sign or words that the passages use, as a wrong answer would be."""
    notes = "\n".join(passage.text for passage in passages).casefold()
    said = [word.removesuffix("s") for word in words(text) if word.isalpha()]
    used = (re.search(rf"\b{word}s?\b" if is_spaced(word) else word, notes) for word in said)
    return all(used) or any(map(str.isdigit, text))


class Vocabulary:
    def __init__(self, topic: Sequence[Passage], sample: Sequence[Passage]) -> None:
        """`sample` is the part of the `topic` that is being taught."""
        self._topic = topic
        self._sample = sample
        self.language = language(" ".join(passage.text[:600] for passage in sample))
        self.stopwords = STOPWORDS.get(self.language, frozenset())
        self.uses = cache(self._uses)
        self.is_common = cache(self._is_common)
        self.is_name = cache(self._is_name)
        self.is_a_prop = cache(self._is_a_prop)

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
            and text.casefold() not in self._template
        )

    @cached_property
    def _template(self) -> set[str]:
        """Headings that note after note has, which name a section and no idea."""
        used = {(p.source, heading.casefold()) for p in self._topic for heading in p.headings}
        notes = Counter(heading for _, heading in used)
        return {heading for heading, count in notes.items() if count >= _MANY_NOTES}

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
        return len(re.findall(rf"[-*] \**{re.escape(label.casefold())}\**:", self._folded)) > 2

    def _is_a_prop(self, code: str) -> bool:
        """Whether it holds a name that an example made up, which means nothing anywhere else."""
        sources = {passage.source for passage in self._sample}
        others = [passage.text for passage in self._topic if passage.source not in sources]
        return any(
            name in self._staged and not any(f"`{name}" in text for text in others)
            for name in _NAME.findall(code)
        )

    def tells_a_story(self, text: str) -> bool:
        """Whether it goes on with an example or an analogy, by the things that came in with it."""
        return len(self._scenery.intersection(self.key(text))) >= _PROPS

    @cached_property
    def _scenery(self) -> set[str]:
        """Words that came into a note with an example, and that no other note has."""
        brought: set[str] = set()
        met: dict[str, set[str]] = {}
        for passage in self._sample:
            earlier = met.setdefault(passage.source, set())
            earlier.update(self.key(f"{passage.title} {passage.heading}"))
            for node in taught(passage):
                own = len(lessons_of(node))
                earlier.update(*(self.key(each.text) for each in node.sentences[:own]))
                case = " ".join(masked(each.markdown) for each in node.sentences[own:])
                brought |= set(terms(case, self.language)) - earlier
        others = (p.text for p in self._topic if brought and p.source not in met)
        elsewhere = " ".join(others).casefold()
        return {word for word in brought if f" {word.removesuffix('i')}" not in elsewhere}

    @cached_property
    def _staged(self) -> set[str]:
        """Names that the notes say they made up, or that a listing gives a value or a body."""
        nodes = [node for passage in self._sample for node in taught(passage)]
        listings = "\n".join(node.text for node in nodes if node.kind == "code")
        given = re.findall(r"(?m)(\w+) :?= |^\s*\w+ (\w+)[^\n]*[{:]$", listings)
        spans = " ".join(code for _, code in CODE.findall(self._text) if "=" in code)
        inline = re.findall(r"(\w+) = ", spans)
        return {*_COINED.findall(self._text), *map("".join, given), *inline}

    def takes_an_article(self, word: str) -> bool:
        after = re.compile(rf"\b(?:an?|the|of) [*_]*{re.escape(word.casefold())}\b")
        return any(map(after.search, (self._folded, *self._texts)))

    def role(self, code: str) -> str:
        """What the notes most often call it, such as "method". Empty if they never say."""
        called = self._roles.get(code.strip("`"))
        return called.most_common(1)[0][0] if called else ""

    @cached_property
    def _roles(self) -> dict[str, Counter[str]]:
        roles: dict[str, Counter[str]] = {}
        for code, role in _CALLED.findall(self._text):
            if role not in self.stopwords:
                roles.setdefault(code, Counter())[role] += 1
        return roles

    @cached_property
    def _texts(self) -> list[str]:
        step = len(self._topic) // 100 + 1
        return [passage.text.casefold() for passage in self._topic[::step]]

    @cached_property
    def _text(self) -> str:
        return " ".join(" ".join(passage.text for passage in self._sample).split())

    @cached_property
    def _folded(self) -> str:
        return self._text.casefold()

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(words(self._text))
