"""Names that a sentence has and its source lacks."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from organism.packs.writing.grounding.claims import Claim
from organism.packs.writing.grounding.evidence import Evidence, Span, content, vocabulary
from organism.packs.writing.grounding.exact import Fault
from organism.packs.writing.grounding.units import named
from organism.text.analysis import language

_NAME = re.compile(r"(?<![\w'’])[^\W\d_]\w*+")
_DATES = """monday tuesday wednesday thursday friday saturday sunday january february march april
    may june july august september october november december""".split()  # noqa: SIM905
_NUMBERED = re.compile(r"\b([A-Za-z]++-?)(\d++)\b")


def missing(claim: Claim, evidence: Evidence, nearest: Sequence[Span]) -> list[str]:
    """Capitalised words, and words with digits, that the source lacks."""
    if evidence.language == "de" or language(claim.prose) == "de":
        return []  # Every German noun has a capital.
    names = [
        match[0]
        for match in _NAME.finditer(claim.prose)
        if not match[0][1:].islower() or not _opens(claim.prose, match.start())
        if match[0] != match[0].lower() or re.search(r"\d", match[0])
        if len(match[0]) > 1 and re.match(r"[^\u3040-\u9fff]+$", match[0])
    ]
    initials = "".join(word[0] for word in evidence.text.split() if word[0].isupper())
    return [
        name
        for name in dict.fromkeys(names)
        if not evidence.terms.issuperset(content(name, evidence.language))
        if not evidence.holds(name) and name.removesuffix("s") not in initials
        if not _in_another_form(name, evidence)
        # Egypt and Egyptian are one name.
        if not (name.isalpha() and len(name) > 5 and f" {name[:5].casefold()}" in evidence.words)
        # A passage seldom names the subject of its book, and a writer must.
        if not vocabulary(name) <= evidence.background
        or any(_displaces(name, claim.text, span.text, evidence.language) for span in nearest[:1])
    ]


def new_subject(claim: Claim, copied: Span | None, evidence: Evidence) -> list[str]:
    """A first word has a capital anyway, so it counts as a name only in place of another."""
    ours, theirs = claim.text.split(), copied.text.split() if copied else []
    if len(ours) < 3 or ours[1:3] != theirs[1:3] or evidence.holds(ours[0]):
        return []
    both = all(content(words[0], evidence.language) for words in (ours, theirs))
    return ours[:1] if both and not ours[0].endswith(",") and ours[0].istitle() else []


def swapped(claim: Claim, copied: Span, code: str) -> Iterator[Fault]:
    """A name that the source has elsewhere, between the words that stand round another here."""

    def between(text: str, other: str) -> dict[tuple[str, str], str]:
        words, shared = _NAME.findall(text), vocabulary(other)
        return {
            (before.casefold(), after.casefold()): word
            for before, word, after in zip(words, words[1:], words[2:], strict=False)
            if word[0].isupper() and word.casefold() not in shared and content(word, code)
        }

    theirs = between(copied.text, claim.text)
    for place, name in between(claim.prose, copied.text).items():
        if place in theirs and code != "de" and not _in_another_form(name, Evidence(theirs[place])):
            yield Fault(f"It has {name} where the source has {theirs[place]}.")


def renumbered(claim: Claim, span: Span) -> Iterator[Fault]:
    """A name like i64, where the nearest span has i32."""
    ours, theirs = (dict.fromkeys(_NUMBERED.findall(t)) for t in (claim.text, span.text))
    for letters, number in (name for name in ours if name not in theirs):
        others = [n for same, n in theirs if same == letters and (same, n) not in ours]
        if others:
            yield Fault(f"It has {letters}{number} where the source has {letters}{others[0]}.")


def _in_another_form(name: str, evidence: Evidence) -> bool:
    """TTL for TTLs, Tuesday for Tues, MB for megabytes."""
    word, theirs = name.casefold(), evidence.words.split()
    if {f"{word}s", word.removesuffix("s")}.intersection(theirs):
        return True
    for date in (each for each in _DATES if len(word) > 2 and each.startswith(word)):
        if any(len(other) > 2 and date.startswith(other) for other in theirs):
            return True
    return bool(named(word)) and any(named(word) & named(other) for other in theirs)


def _displaces(name: str, claim: str, sentence: str, code: str) -> bool:
    """Whether the source's sentence has another name beside a word that this one is beside."""
    said = vocabulary(claim)
    places = {place for word, place in _places(claim) if word == name}
    return any(
        place in places and word[0].isupper() and word.casefold() not in said
        for word, place in _places(sentence)
        if content(word, code)
    )


def _places(text: str) -> Iterator[tuple[str, tuple[str, str]]]:
    for first, second in pairwise(_NAME.findall(text)):
        yield first, ("before", second.casefold())
        yield second, ("after", first.casefold())


def _opens(text: str, at: int) -> bool:
    before = text[max(at - 4, 0) : at].rstrip(" ([¿¡")
    return not before or before[-1] in '.:!?"“|'
