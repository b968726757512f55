"""Tell a slip of the keys from another word, and a small edit from another fact."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from organism.packs.learning.signs import MINUS
from organism.packs.writing.grounding.polarity import negators, reversals
from organism.text.analysis import is_spaced, language, terms, words

# Stopwords to a search, but a sentence says something else once one of them changes.
_DECISIVE = """all any some few most more less only every each both always must may can should
    before after above below over under up down in out on off and or with same other once"""
_SIGNS = re.compile(rf"[<>=!]=|[<>=+*&%$€£]|{MINUS}")
_DOUBLED = re.compile(r"(.)\1")
_SHARE_EDITED = 0.25


def distance(one: str, other: str, most: int = 2) -> int:
    """Letters to add, drop, change or swap. Anything beyond `most` gives `most + 1`."""
    if one == other:
        return 0
    if most == 0 or abs(len(one) - len(other)) > most:
        return most + 1
    shared = min(len(one), len(other))
    at = next((n for n in range(shared) if one[n] != other[n]), shared)
    a, b = one[at:], other[at:]
    rests = [(a[1:], b[1:]), (a[1:], b), (a, b[1:])]
    if a[:2] == b[:2][::-1]:
        rests.append((a[2:], b[2:]))
    return 1 + min(distance(x, y, most - 1) for x, y in rests)


def is_respelling(one: str, other: str) -> bool:
    """Whether two folded words are near enough to be one word, mistyped once."""
    if one == other:
        return True
    if not (one + other).replace("'", "").isalpha() or not is_spaced(one):
        return False
    short, long = sorted((one, other), key=len)
    if len(short) < 4 and sorted(one) != sorted(other) and len(short) == len(long):
        return False
    # A prefix makes another word: `typical` and `atypical`, `mutable` and `immutable`.
    if len(short) < 3 or long.endswith(short):
        return False
    if len(short) > 4 and _DOUBLED.sub(r"\1", one) == _DOUBLED.sub(r"\1", other):
        return True
    return distance(one, other) <= (2 if len(short) >= 8 and one[:4] == other[:4] else 1)


def tokens(text: str) -> list[str]:
    """Its words, with `n't` spelled out, and each character of an unspaced script apart."""
    text = re.sub(r"(?i)\b(?:can['\u2019]t|cannot)\b", "can not", text)
    found = words(re.sub(r"(?i)n['\u2019]t\b", " not", text))
    return [part for word in found for part in ([word] if is_spaced(word) else word)]


def same_fact(old: str, new: str) -> bool:
    """Whether `new` is `old` with its spelling mended, or a few words added or dropped.

    A figure, a sign, a negation or one word put in place of another makes it another fact.
    """
    before, after = tokens(old), tokens(new)
    if _SIGNS.findall(old) != _SIGNS.findall(new):
        return False
    if before == after:
        return True
    code = language(old)
    decisive = {*negators(code), *(_DECISIVE.split() if code == "en" else ())}
    edited = 0
    for gone, come in _changes(before, after):
        if any(word in decisive or any(map(str.isdigit, word)) for word in (*gone, *come)):
            return False
        lost, gained = (set(terms(" ".join(side), code)) for side in (gone, come))
        if lost - gained and gained - lost:
            return False
        edited += max(len(gone), len(come))
    few = edited <= max(1, _SHARE_EDITED * len(before))
    return few and bool(before and after) and not reversals(new, old, code)


def _changes(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[list[str], list[str]]]:
    """The words that went and came at each place, respellings aside."""
    for tag, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag == "equal" or "".join(before[i:j]) == "".join(after[k:m]):
            continue
        gone, come = [], list(after[k:m])
        for word in before[i:j]:
            if twin := next((other for other in come if is_respelling(word, other)), None):
                come.remove(twin)
            else:
                gone.append(word)
        yield gone, come
