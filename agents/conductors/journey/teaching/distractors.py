"""Wrong options: terms of the answer's kind from the same notes, none of which is also right."""

import re
from collections.abc import Sequence

from organism import Passage
from organism.text.analysis import words
from organism.text.markdown import plain
from organism.text.quotes import fold

from .candidates import Fact, gives_away
from .terms import KeyTerm, is_plural, shape
from .vocabulary import Vocabulary

_WANTED = 3
_SAME_AS = r"(?:\(|\bor\b|\balso\b|known as|called|same as|short for|equivalent|similar|alias)"


def distractors(
    fact: Fact, pool: Sequence[tuple[KeyTerm, Passage]], vocabulary: Vocabulary
) -> list[str]:
    right = fact.term

    def likeness(entry: tuple[KeyTerm, Passage]) -> float:
        term, passage = entry
        return (
            min(term.weight, 8)
            + 1.5 * (passage.source == fact.passage.source)
            + 2.0 * (term.text.split()[-1] == right.text.split()[-1])
            + 2.0 * (term.text.endswith("ing") == right.text.endswith("ing"))
            - 3.0 * (not term.text.startswith("`") and vocabulary.uses(term.text) == 1)
            - 0.5 * abs(len(term.text.split()) - len(right.text.split()))
        )

    floor = min(right.weight, 3 if right.text.startswith("`") else 5)
    alike = [e for e in pool if e[0].weight >= floor and _same_kind(e[0], right, vocabulary)]
    # Of a list's entries, the likest in shape: a plural stands beside plurals.
    siblings = sorted(
        fact.siblings,
        key=lambda text: (is_plural(text) != is_plural(right.text), shape(text) != right.kind),
    )
    alike_in_number = [text for text in siblings if is_plural(text) == is_plural(right.text)]
    siblings = alike_in_number if len(alike_in_number) > 1 else siblings
    ranked = [_cased(term, right) for term, _ in sorted(alike, key=likeness, reverse=True)]
    texts = list(dict.fromkeys(passage.text for _, passage in pool))
    chosen: list[str] = []
    for text in dict.fromkeys([*siblings, *ranked]):
        if any(_overlap(text, other, vocabulary) for other in (right.text, *chosen)):
            continue
        if text in fact.siblings or not (
            gives_away(fact.gapped, text, vocabulary) or _is_alias(text, right.text, texts)
        ):
            chosen.append(text)
        if len(chosen) == _WANTED:
            break
    return chosen


def _same_kind(term: KeyTerm, right: KeyTerm, vocabulary: Vocabulary) -> bool:
    if term.kind != right.kind or right.kind == "figure":
        return False
    if right.text.startswith("`"):
        return vocabulary.role(term.text) == vocabulary.role(right.text)
    # A heading may name two things, and emphasis may fall on any word at all.
    if " and " in term.text or (term.weight < 8 and not _is_noun(term, vocabulary)):
        return False
    return is_plural(term.text) == is_plural(right.text)


def _is_noun(term: KeyTerm, vocabulary: Vocabulary) -> bool:
    bare = term.kind == "thing" and term.text.isalpha() and not term.text.endswith("ing")
    return not bare or vocabulary.language != "en" or vocabulary.takes_an_article(term.text)


def _overlap(one: str, other: str, vocabulary: Vocabulary) -> bool:
    """One holds the other, or abbreviates it."""
    first, second = (set(vocabulary.key(plain(text))) for text in (one, other))
    short, long = sorted((words(one), words(other)), key=len)
    initials = "".join(word[0] for word in long)
    abbreviates = len(short) < len(long) and short and len(short[0]) > 1
    return first <= second or second <= first or bool(abbreviates and initials.startswith(short[0]))


def _is_alias(one: str, other: str, texts: Sequence[str]) -> bool:
    """The notes offer one as another name for the other, or as doing the same."""
    one, other = fold(one), fold(other)
    both = [text for text in map(fold, texts) if one in text and other in text]
    return any(
        re.search(rf"{re.escape(a)}[^.]{{0,25}}{_SAME_AS}[^.]{{0,25}}{re.escape(b)}", text)
        for text in both
        for a, b in ((one, other), (other, one))
    )


def _cased(term: KeyTerm, like: KeyTerm) -> str:
    """A capital letter must not tell which option opened the sentence."""
    text = term.text
    if text.startswith("`"):
        return text
    if like.text[0].isupper():
        return text[0].upper() + text[1:]
    if term.kind == "name":
        return text
    return text.lower() if text.istitle() else text[0].lower() + text[1:]
