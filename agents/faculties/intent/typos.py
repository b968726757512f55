"""Mend slips of the finger in the words that requests often use."""

import re
from collections import Counter
from collections.abc import Iterable

from organism.text.analysis import words

_OFTEN = 4
_SHORTEST = 4
_LONG = 8


class Speller:
    def __init__(self, sentences: Iterable[str], names: Iterable[str], *, orders: bool) -> None:
        """With `orders`, any word that opens a sentence is worth mending to, however rare."""
        sentences = [*sentences]
        firsts = {word for sentence in sentences for word in words(sentence)[:1] if orders}
        self._known = Counter(word for sentence in sentences for word in words(sentence))
        often = (
            word
            for word, count in self._known.most_common()
            if count >= _OFTEN or len(word) >= _LONG or word in firsts
        )
        self._targets = [word for word in (*names, *often) if len(word) >= _SHORTEST]

    def word(self, typed: str) -> str:
        low = typed.lower()
        if low in self._known or len(low) < _SHORTEST - 1:
            return typed
        if len(low) < _SHORTEST:
            swapped = low[0] + low[:0:-1]
            return swapped if self._known[swapped] >= _OFTEN else typed
        return next((each for each in self._targets if one_slip(low, each)), typed)

    def sentence(self, text: str) -> str:
        return re.sub(r"[A-Za-z]+", lambda found: self.word(found[0]), text)


def one_slip(typed: str, word: str) -> bool:
    """A letter swapped, dropped, doubled or, in a long word, added. Not changed: docs, dogs."""
    if typed[0] != word[0] or abs(len(typed) - len(word)) > 1:
        return False
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        if typed in (head + tail[:1] + letter + tail[1:], head + tail, head + letter * 2 + tail):
            return True
    return len(word) >= _LONG and any(
        typed[:at] + typed[at + 1 :] == word for at in range(len(word))
    )
