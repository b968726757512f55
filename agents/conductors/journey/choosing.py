"""Match a reply to a menu: by number or by name, with case and typos forgiven."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from organism.text.analysis import is_spaced, words

_NUMBER = re.compile(r"(?:#|no\.? ?|number |option )?\(?(\d{1,6})[.)]?", re.IGNORECASE)
_FILLER = frozenset(("a", "an", "the", "please"))
_NEAR = 0.8


def number(text: str) -> int | None:
    found = _NUMBER.fullmatch(text.strip())
    return int(found[1]) if found else None


def lettered(text: str, count: int) -> int | None:
    """The place, from 0, that a letter or a number picks among so many options."""
    found = re.fullmatch(r"(?:option )?\(?([a-z])[.)]?", text.strip().lower())
    place = ord(found[1]) - ord("a") if found else (number(text) or 0) - 1
    return place if 0 <= place < count else None


def key(text: str) -> str:
    """The text without case, accents, punctuation or filler."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not "\u0300" <= c <= "\u036f")
    found = words(bare)
    return " ".join([word for word in found if word not in _FILLER] or found)


def named(text: str, options: Sequence[str]) -> list[str]:
    """The options whose whole name this is, or else nearly is."""
    typed = key(text)
    if same := [o for o in options if o == text] or [o for o in options if key(o) == typed != ""]:
        return same
    scores = {option: _likeness(typed, key(option)) for option in options}
    best = max(scores.values(), default=0)
    return [option for option, score in scores.items() if score == best >= _NEAR]


def matching(text: str, options: Sequence[str]) -> list[str]:
    """The options that a reply could mean. One is a choice, and several are a filter."""
    if (place := number(text)) is not None and 1 <= place <= len(options):
        return [options[place - 1]]
    typed = key(text)
    if not typed or any(key(option) == typed for option in options):
        return named(text, options)
    if place is not None:
        return []
    holding = [o for o in options if all(_holds(key(o), word) for word in typed.split())]
    return holding or named(text, options)


def meant(text: str, options: Sequence[str], synonyms: Mapping[str, Sequence[str]]) -> str | None:
    """The one option of a short, fixed menu that the whole reply names."""
    if (place := number(text)) is not None:
        return options[place - 1] if 1 <= place <= len(options) else None
    names = {name: option for option in options for name in (option, *synonyms.get(option, ()))}
    found = {names[name] for name in named(text, list(names))}
    return found.pop() if len(found) == 1 else None


def _holds(name: str, word: str) -> bool:
    if not is_spaced(word):
        return word in name
    return any(
        each == word or (len(word) > 2 and each.startswith(word)) or _likeness(word, each) >= _NEAR
        for each in name.split()
    )


def _likeness(typed: str, name: str) -> float:
    """Zero unless one could be a slip of the fingers for the other."""
    if min(len(typed), len(name)) < 4 or abs(len(typed) - len(name)) > 1 + len(name) // 10:
        return 0
    if typed.count(" ") > name.count(" ") or re.findall(r"\d+", typed) != re.findall(r"\d+", name):
        return 0  # "no blog" is not "blog", nor is "week 3" "week 4".
    ratio = SequenceMatcher(None, typed, name).ratio()
    swapped = sorted(typed) == sorted(name) and sum(map(str.__ne__, typed, name)) == 2
    return max(ratio, _NEAR) if swapped else ratio
