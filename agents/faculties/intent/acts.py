"""What a sentence asks to have done to a thing, judged by its words for the act alone.

Every example about an article says "the article", so by plain likeness any such sentence resembles
the verb that has the most of them. Here the thing counts for nothing, and an unknown act scores 0.
"""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path

from organism.text.analysis import terms, words
from organism.text.stopwords import STOPWORDS

from . import speech

_THING = "thing"
_SMALL, _UNKNOWN, _PAIR, _HEAD = 0.35, 0.3, 0.7, 0.8
"""The weights of a stopword, a word that no example has, two words together, and the first word."""
_ASIDE = 0.6
"""What a clause counts for if it does not open as an order does."""
_BY_CHANCE = 0.4
_PARTICLES = frozenset(("up", "down", "off", "out", "back", "away", "into", "from"))
_ASKS = re.compile(
    r"(?i)(?:is|are|does|did|has|have (?:the|any|my)|would|will|what|how|which|who)\b"
)
_DEGREE = re.compile(
    r"(?i)\b(?:more|less|fewer|too) (?!than)\w|\b\w{2,}ier\b"
    r"|\b(?:short|long|clear|simpl|warm|tight|light|bett|nic|soft|sharp|plain|strong|brief)er\b"
)
_NEGATES = re.compile(r"(?i)\b(?:not|never|nobody|no (?:one|longer)|\w+n't|dont)\b")
_REVERSES = re.compile(
    r"(?i)\b(?:undo|revers\w+|revert|cancel|stop|regret|down|off(?:line)?|away|gone|hid\w+"
    r"|back(?! (?:up|on|online|live|out)\b)"
    r"|private|invisible|(?:un|de)[- ]?(?:publish|post|list|releas|ship|shar)\w*)\b"
)


class Wording:
    """The features of a sentence, in the terms of these examples."""

    def __init__(self, examples: Iterable[str], nouns: Collection[str]) -> None:
        called = "|".join(map(re.escape, [*nouns, "file", "folder"]))
        self._thing = re.compile(
            r"(?i)\b(?:the|my|our|this|that) (?:(?!the |my |of |to |in )[\w-]+ ){0,2}?"
            rf"(?:{called})\b(?:'s)?|\b(?:it|this|(?<!a )(?<!as )file)\b(?!')"
        )
        texts = [*examples]
        self._known = {_sense(word) for text in texts for word in words(text)}
        firsts = (self._words(text)[:1] for text in texts)
        self._orders = {_sense(word) for first in firsts for word in first} - {_THING, "i", "my"}

    def __call__(self, text: str) -> dict[str, float]:
        said = self._words(text)
        own = [word for word in said if word != _THING]
        features = {_sense(word): self._weight(word) for word in own}
        features |= {f"={_stem(word)}": _SMALL for word in own if _stem(word) in _alike()}
        for one, other in pairwise(own):
            least = min(self._weight(one), self._weight(other))
            features[f"{_sense(one)} {_sense(other)}"] = _PAIR * least
        if said and said[0] != _THING:
            head = _sense(said[0])
            features[f"^{head}"] = _HEAD * self._weight(said[0])
            if said[1:2] == [_THING] and head in self._known:
                features[f"^{head} {_THING}"] = _PAIR
            features |= {f"{head} {word}": _PAIR for word in _PARTICLES.intersection(said[1:3])}
        asked = asks(text)
        marks = {"asks": asked, f"degree {asked}": _DEGREE.search(text), "contrary": turns(text)}
        return features | {name: 1 for name, found in marks.items() if found}

    def is_an_order(self, clause: str) -> bool:
        return any(_sense(word) in self._orders for word in self._words(clause)[:1])

    def is_unknown(self, clause: str) -> bool:
        """Whether it is "VERB the thing …", with a verb that no example opens with."""
        said = self._words(clause)
        is_a_verb = said[1:2] == [_THING] and said[0] not in STOPWORDS["en"]
        return is_a_verb and not self.is_an_order(clause) and not turns(clause)

    def _words(self, text: str) -> list[str]:
        masked = self._thing.sub(_THING, speech.unled(text))
        masked = re.sub(r"(?i)\b(linked|un|fact)[ -](?=in\b|publish|check)", r"\1", masked)
        return [word for word in words(masked) if word not in ("the", "please")]

    def _weight(self, word: str) -> float:
        if word in STOPWORDS["en"] and word not in _PARTICLES:
            return _SMALL
        return 1 if _sense(word) in self._known else _UNKNOWN


def scores(
    text: str, wording: Wording, rank: Callable[[str], dict[str, float]]
) -> tuple[dict[str, float], str]:
    """By label, and the clause that decided. The act is often in one clause of several."""
    said, forbidden = speech.clauses(text)
    if not said:
        return dict.fromkeys(rank(text), 0.0), text
    ranked = {
        clause: {
            label: score * (1 if wording.is_an_order(clause) or len(said) == 1 else _ASIDE)
            for label, score in rank(clause).items()
        }
        for clause in said
    }
    deciding = max(reversed(said), key=lambda clause: max(ranked[clause].values()))
    both = ranked[deciding]
    if len(said) > 1:
        both = {label: (score + both[label]) / 2 for label, score in rank(" ".join(said)).items()}
    if wording.is_unknown(deciding):  # Its other words match by chance.
        both = {label: score * _BY_CHANCE for label, score in both.items()}
    for clause in forbidden:
        against = rank(clause)
        both[max(against, key=against.__getitem__)] = 0
    return both, deciding


def asks(clause: str) -> bool:
    return bool(_ASKS.match(speech.unled(clause)))


def turns(text: str) -> set[str]:
    """The words that negate or reverse an act, each with the clause's verb: "take down"."""
    head = "".join(words(speech.unled(text))[:1])
    found = (each[0].lower() for cue in (_NEGATES, _REVERSES) for each in cue.finditer(text))
    return {f"{head} {word}" for word in found}


def vocabulary() -> list[str]:
    return Path(__file__).with_name("alike.txt").read_text("utf-8").splitlines()


@cache
def _alike() -> dict[str, str]:
    """Each line's words count as its first, so that one example teaches them all."""
    return {_stem(word): _stem(line.split()[0]) for line in vocabulary() for word in line.split()}


def _sense(word: str) -> str:
    """To do a thing again is to do it: "republish" is "publish", and "release" its own word."""
    again = _stem(word.removeprefix("re")) if len(word) > len("repost") else ""
    return _alike().get(stem := _stem(word)) or _alike().get(again, stem)


@cache
def _stem(word: str) -> str:
    return next(iter(terms(word, "en")), word)
