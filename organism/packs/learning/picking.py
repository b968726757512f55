"""Which option a reply picks: by its text, its letter or its place, with any hedge around that."""

import re
from collections.abc import Sequence

from organism.packs.learning.edits import tokens
from organism.packs.learning.signs import operators

_PLACES = {
    **{word: at for at, word in enumerate(("first", "second", "third", "fourth", "fifth"))},
    **{word: at for at, word in enumerate(("1st", "2nd", "3rd", "4th", "5th"))},
    "top": 0,
    "last": -1,
    "bottom": -1,
}
_HEDGES = frozenset(
    """i i'm i'd i'll it it's its that that's is be would could must the a an my answer option
    choice number letter one think guess believe reckon say pick choose maybe probably perhaps
    surely definitely obviously pretty sure right correct yes yeah ok okay um uh er hmm oh well so
    then like but please""".split()  # noqa: SIM905
)
_HEDGING = re.compile(
    r"(?i)\bnot (?:sure|certain)\b|\bisn'?t it\b|,\s*no\s*\?$|\bgo(?:ing)? (?:with|for)\b"
    r"|\b(?:has|got) to be\b|\s(?:because|since) .+"
)
_MEANT = re.compile(
    r"(?is).*\b(?:mea?nt|mean|wanted|supposed|trying|should(?: have)?|answer to|oops|sorry)"
    r"(?: to \w+| be| been)?[:,!]? (.+?)(?:,? (?:not|instead) .*|,? sorry|[,;] .*)?"
)


def picked(said: str, options: Sequence[str]) -> int | None:
    """Its place, from 0. None if the reply has other words too, as "what is X?" and "not X" do."""
    if (named := by_text(said, options)) is not None:
        return named
    words = _words(said)
    rest = [word for word in words if word not in _HEDGES]
    if not rest and "a" in words and (words[-1] == "a" or re.search(r"\bA\b|\ba[,)]", said)):
        rest = ["a"]  # Elsewhere it is the article.
    if len(rest) != 1:
        return None
    word, before = rest[0], words[: words.index(rest[0])]
    if word in _PLACES and before[-1:] not in (["a"], ["one"]):  # "One second" asks for time.
        at = _PLACES[word] if _PLACES[word] >= 0 else len(options) - 1
    elif re.fullmatch(r"[a-z]", word):
        at = ord(word) - ord("a")
    elif re.fullmatch(r"[1-9]", word) and not any(re.search(r"\d", each) for each in options):
        at = int(word) - 1
    else:
        return None
    return at if 0 <= at < len(options) else None


def by_text(said: str, options: Sequence[str]) -> int | None:
    words = _words(said)
    fits = [
        at
        for at, option in enumerate(options)
        # Words cannot tell `&str` from `str`, nor a hedge from the option "one".
        if (own := tokens(option))
        and not _HEDGES.issuperset(own)
        and _signs(option) == _signs(said)
        for start in range(len(words))
        if words[start : start + len(own)] == own
        and _HEDGES.issuperset(words[:start] + words[start + len(own) :])
    ]
    return fits[0] if len(set(fits)) == 1 else None


def meant(said: str) -> str:
    """What a correction puts in the place of the last reply: the "B" of "oops, I meant B"."""
    found = _MEANT.fullmatch(said)
    return found[1].strip() if found else ""


def _words(said: str) -> list[str]:
    return tokens(_HEDGING.sub(" ", said.replace("\u2019", "'")))


def _signs(text: str) -> set[str]:
    return operators(text) | {*"*/#%"}.intersection(text)
