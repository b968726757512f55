"""Tell what kind of reply a person typed, from its form and with no model.

Words on the subject all count as one word, so what is learned from `replies.toml` holds for any
subject: "is it the X?" answers, and "what is an X?" asks.
"""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from organism.packs.learning import grammar
from organism.packs.learning.edits import distance, tokens
from organism.packs.learning.grammar import VERBS, WH
from organism.text.analysis import terms
from organism.text.stopwords import STOPWORDS

if TYPE_CHECKING:
    from organism.text._classifier import Classifier

Situation = Literal["lesson", "rating", "article"]
"""At a lesson's question, when rating one's own answer, and with an article in hand."""

_SUBJECT, _ASKS = "x", "?"
_LONGEST = 60
_SURE, _TORN = 0.3, 0.15
"""By how much the likeliest kind leads the next."""
_ECHO = 0.5
_DOUBT = 0.08
"""An answer's head start: one that is taken for something else has to be typed again."""
_OFTEN = 5
_FRAME = 3
"""With so many words around its subject, an example's very wording settles a reply's kind."""
_FILLER = frozenset(("a", "an", "the", "just", "please", "pls", "plz"))
_SHORT = {"q": "question", "qn": "question", "u": "you", "ans": "answer", "prev": "previous"}
_OWN_WORDS = frozenset(("its", "were", "well", "ill"))
_NOTATION = re.compile(r"`[^`]{1,200}`|\b\w{1,40}\([^()]{0,200}\)|(?<!\S)[<>≤≥]=? ?\d\S*")
_LETS = re.compile(r"(?i)\Alets(?= (?:you|us|it|them|the|a)\b)")
_TALK = 0.25
"""The share of a reply's words that no answer has, from which it may be about the lesson itself."""


@dataclass(frozen=True)
class ReplyReading:
    kind: str
    """A key of its situation in `replies.toml`."""
    sure: bool
    torn: bool = False
    """It is nearly as likely to be an answer."""
    vague: bool = False
    """It has the form of an answer, and speaks more of the lesson than of its subject."""
    subject: str = ""
    """The words that say what it is about, as they were typed."""


def read(situation: Situation, said: str, *, asked: str = "", expected: str = "") -> ReplyReading:
    """`asked` is the open question, and `expected` its answer."""
    return _reader(situation).read(said, asked, expected)


@cache
def _reader(situation: Situation) -> "_Reader":
    kinds = tomllib.loads(Path(__file__).with_name("replies.toml").read_text("utf-8"))[situation]
    return _Reader({kind: re.split(r" \| |\n", text.strip()) for kind, text in kinds.items()})


class _Reader:
    def __init__(self, examples: dict[str, list[str]]) -> None:
        self._words = {
            kind: {word for text in texts for word in tokens(text)} - {_SUBJECT}
            for kind, texts in examples.items()
        }
        self._known = set[str]().union(*self._words.values())
        ordinary = self._words.get("answer", set()) | STOPWORDS["en"] | {_SUBJECT}
        said = (word for texts in examples.values() for text in texts for word in tokens(text))
        self._talk = Counter(word for word in said if word not in ordinary)
        self._forms = [(self._form(text), kind) for kind in examples for text in examples[kind]]
        self._with_a_subject = {kind for form, kind in self._forms if _SUBJECT in form.split()}
        self._exact = {form: kind for form, kind in self._forms if _SUBJECT not in form.split()}
        typed = (word.lower() for texts in examples.values() for t in texts for word in t.split())
        self._spelt = _SHORT | {word.replace("'", ""): word for word in typed if "'" in word}
        frames = [(_frame(form), kind) for form, kind in self._forms]
        # One that two kinds share, or that any answer could have, settles nothing.
        kinds = Counter(frame for frame, _ in set(frames))
        self._frames = {
            frame: kind
            for frame, kind in frames
            if kinds[frame] == 1 and kind not in ("answer", "unknown", "slip")
            if "me" in frame or self._talk.keys() & {*frame}
            if len(frame) > (_FRAME if _SUBJECT in frame else 1)
        }

    @cached_property
    def _classifier(self) -> "Classifier":
        from organism.text._classifier import Classifier

        return Classifier(self._forms, None, _features, family=lambda _: "reply")

    def read(self, said: str, asked: str, expected: str) -> ReplyReading:
        if kind := self._exact.get(self._form(said)):
            if tokens(said) in (["yes"], ["no"]) and _takes_yes_or_no(asked, expected):
                kind = "answer"
            return ReplyReading(kind, sure=True)
        if kind := self._frames.get(_frame(self._form(self._in_full(said)))):
            return ReplyReading(kind, sure=True, subject=self._subject(said, kind))
        if not tokens(said):  # A sign may be an answer, or a smile.
            return ReplyReading("answer" if "answer" in self._words else "other", sure=False)
        if not tokens(expected):
            expected = " ".join(unicodedata.name(sign, "") for sign in expected.strip("`"))
        given = set(terms(asked, "en"))
        own, point = set(terms(said, "en")), set(terms(expected, "en")) - given
        scores = dict(self._classifier.rank(self._form(self._in_full(said), point), None))
        if "answer" in scores:
            if own and own <= given and _asks(said):  # It only picks up a word of the question.
                scores["question"] += 1
            scores["answer"] += _DOUBT + _ECHO * len(own & point) / max(len(own), 1)
        kind, second = sorted(scores, key=lambda name: -scores[name])[:2]
        lead = scores[kind] - scores[second]
        if kind == "unknown" and not self._words[kind].issuperset(tokens(said)):
            kind = "reveal"  # Giving up is a miss, and "I don't know what you mean" is none.
        torn = second == "answer" and lead < _TORN
        if kind == "ready" and (rest := self._after_a_pause(said)):
            after = self.read(rest, asked, expected)
            if after.kind != "answer" or own & point:
                return after
        is_clause = kind == "question" and not _asks(said) and grammar.says_how(said, asked)
        if is_clause or (lead < _SURE and self._only_borrows_words(said, kind, asked)):
            return ReplyReading("answer", sure=False, subject=self._subject(said, "answer"))
        if kind == "answer" and (doubt := self._doubt(self._in_full(said), asked, point)):
            kind, vague = (second, True) if doubt == "talk" else (doubt, False)
            subject = self._subject(said, kind)
            return ReplyReading(kind, sure=False, torn=True, vague=vague, subject=subject)
        return ReplyReading(kind, lead >= _SURE, torn, subject=self._subject(said, kind))

    def _only_borrows_words(self, said: str, kind: str, asked: str) -> bool:
        """As "skip the staging area" does: it is about its subject, and nobody in the lesson.

        A kind that takes no subject cannot account for one, nor for words that it never has.
        """
        if "answer" not in self._words or kind in self._with_a_subject:
            return False
        if grammar.points_at_the_lesson(said) or grammar.is_a_question(said, asked) or _asks(said):
            return False
        typed = tokens(self._in_full(said))
        foreign = [word for word in typed if word not in self._words[kind]]
        if foreign == typed:
            return any(len(word) > 2 for word in typed)
        return len({*foreign} - STOPWORDS["en"]) >= max(2, len(typed) / 3)

    def _in_full(self, said: str) -> str:
        """As the examples spell it. Code and formulas are subject, whatever words they hold."""
        typed = _NOTATION.sub(f" {_SUBJECT} ", _LETS.sub("it lets", said)).split()
        return " ".join(
            word if word.lower() in _OWN_WORDS else self._spelt.get(word.lower(), word)
            for word in typed
        )

    def _after_a_pause(self, said: str) -> str:
        """The "I was right" of "hang on, I was right"."""
        typed = said.split()
        for size in reversed(range(1, min(len(typed), 4))):
            if self._exact.get(self._form(" ".join(typed[:size]))) == "ready":
                return " ".join(typed[size:])
        return ""

    def _doubt(self, said: str, asked: str, point: set[str]) -> str | None:
        """What else a reply may be, if it has the form of an answer and little of the right one.

        Any unknown words have that form, and to rate them would show the answer.
        """
        own, given = set(terms(said, "en")), set(terms(asked, "en"))
        if len(own & point) > _ECHO * len(own):
            return None
        if grammar.is_a_question(said, asked):
            return "question"
        if own & point or grammar.is_a_statement(said, asked):
            return None
        typed = tokens(said)
        if len(typed) == 1 and len(typed[0]) > 3:
            slips = (kind for form, kind in self._exact.items() if _is_swapped(typed[0], form))
            if kind := next((each for each in slips if each != "answer"), None):
                return kind
        talk = [word for word in typed if word in self._talk and not given & {*terms(word, "en")}]
        if len(talk) == 1 < len(own) and self._talk[talk[0]] < _OFTEN:
            talk = []  # "Hard water" has one word of "too hard", by chance.
        is_talk = len(talk) >= _TALK * len(typed) or (grammar.is_personal(said) and not own & given)
        return "talk" if is_talk else None

    def _form(self, text: str, on_subject: Collection[str] = ()) -> str:
        form: list[str] = []
        for word in tokens(text)[:_LONGEST]:
            plain = word in self._known and not set(terms(word, "en")).intersection(on_subject)
            if plain or word in STOPWORDS["en"]:
                form.append(word)
            elif form[-2:] != [_SUBJECT] * 2:
                form.append(_SUBJECT)
        return " ".join([*form, *[_ASKS] * _asks(text)])

    def _subject(self, said: str, kind: str) -> str:
        """From the first word that no example has to the last, with any beside them that fit."""
        typed = said.split()
        common, frame = self._known | STOPWORDS["en"], self._words[kind] | STOPWORDS["en"]
        fit = [at for at, word in enumerate(typed) if not frame.issuperset(tokens(word))]
        if not (own := [at for at in fit if not common.issuperset(tokens(typed[at]))] or fit):
            return ""
        first, last = own[0], own[-1]
        while first - 1 in fit:
            first -= 1
        while last + 1 in fit:
            last += 1
        return " ".join(typed[first : last + 1]).strip('.,;:!?¿？"“”')


def _frame(form: str) -> tuple[str, ...]:
    """Its words without filler, and with one X for a subject of any length."""
    said = " ".join(word for word in form.split() if word not in _FILLER)
    return tuple(re.sub(r"\bx(?:(?: of| and)? x\b)+", _SUBJECT, said).split())


def _is_swapped(typed: str, word: str) -> bool:
    return sorted(typed) == sorted(word) and distance(typed, word, 1) == 1


def _asks(text: str) -> bool:
    return text.rstrip(" !.").endswith(("?", "？", "؟"))


def _takes_yes_or_no(asked: str, expected: str) -> bool:
    opening = tokens(re.split(r"[.:,] ", asked)[-1])[:1]
    return bool(VERBS.intersection(opening)) or tokens(expected)[:1] in (["yes"], ["no"])


def _features(form: str) -> dict[str, float]:
    """Its words and their pairs, the first above all, and the grammar of a question."""
    said = form.split()
    features = {word: 0.9 ** min(at, 8) for at, word in reversed([*enumerate(said)])}
    for at, pair in enumerate(pairwise(["^", *said, "$"])):
        features.setdefault(" ".join(pair), 0.9 ** min(at, 8))
    parts = ["WH" if word in WH else "VERB" if word in VERBS else word for word in said]
    marked = _ASKS in said
    inverted = "VERB" in parts[1:4] or said[:1] == ["what's"]
    shape = [f"^ {parts[:2]}", f"^ {parts[:1]} {marked}"]
    shape += ["asks WH"] * (marked and "WH" in parts) + ["no subject"] * (_SUBJECT not in said)
    shape += [f"^ WH {inverted} {marked}"] * (parts[:1] == ["WH"])
    return features | dict.fromkeys(shape, 1.3)
