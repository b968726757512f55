"""Score each excerpt against the question, and judge whether it answers or is only near."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from math import log

from organism import Passage
from organism.text.note import Node

from .lines import Excerpt, content, length
from .pointers import unpointed
from .question import ParsedQuestion, QuestionWord

Similarities = Callable[[str, Sequence[str]], list[float] | None]

# What a word of the question is worth where it is found. In the line itself it is worth 1.
_IN_PARENT, _IN_TITLE, _IN_SHOWN, _IN_BESIDE, _IN_PASSAGE = 0.85, 0.75, 0.6, 0.4, 0.2
# What else moves a line's score, which decides the order.
_FOR_MEANING, _FOR_RANK, _FOR_PAIRS, _FOR_NAME, _FOR_KIND = 0.8, 0.35, 0.2, 0.15, 0.12
_FOR_DEFINING, _FOR_LABEL, _FOR_DECIDING, _FOR_OPENING, _FOR_LENGTH = 0.3, 0.25, 0.15, 0.03, 0.04
_UNASSERTED = 0.8
# The share of the question that a line must speak to, which decides whether it answers at all.
_BAR, _LOWEST_BAR = 0.55, 0.25
_RISE_IF_UNFOUND, _FALL_PER_WORD, _FALL_OUTSIDE_ENGLISH = 0.1, 0.04, 0.2
_RISE_IF_NO_ACTION = 0.15
_SUPPORT_BESIDE, _SUPPORT_OF_PASSAGE = 0.75, 0.5
_ALIKE = 0.5
"""A cosine above this adds to the share."""

_FRAGMENT, _LABEL = 8, 3
_COMPARED_BY_MEANING = 24
_NUMBER = (
    r"\d|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty"
    r"|(?:thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|dozen|half|twice|once"
    r"|single|double|free|unlimited|none)|\$"
)
_SIGNS = {
    "number": re.compile(_NUMBER, re.IGNORECASE),
    "time": re.compile(
        rf"{_NUMBER}|(?:second|minute|hour|day|night|week|month|year|centur)|\b(?:daily|every|each"
        r"|until|after|before|when|during|always|never|forever|noon|spring|summer|autumn|winter"
        r"|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)",
        re.IGNORECASE,
    ),
    "reason": re.compile(
        r"\b(?:because|since|due to|so|b/c|caus\w+|reason|why|therefore|thus|in order)\b|→|->|=",
        re.IGNORECASE,
    ),
}
_PERSON = re.compile(
    r"(?<=[\w,:] )[A-Z][a-z]+|\b[A-Z][a-z]+(?=[,:]| &| [A-Z(]| \w+ed\b)|\bby .{3,20}"
    r"|^[A-Z][a-z]+$"
)
_DEFINES = re.compile(r" (?:is|are|means|refers to|es|son|est|sont|ist|sind|[=–—-]) |: |是")
_IS = re.compile(r"(?:\w+ ){2,4}(?:is|are|was|were) ")
_DECIDED = re.compile(r"\W*(?:decision|(?:we )?(?:decided|agreed))\b", re.IGNORECASE)


class Ranker:
    def __init__(self, question: ParsedQuestion, passages: Sequence[Passage]) -> None:
        self.question = question
        self._terms = cache(lambda text: question.terms(unpointed(text)))
        self._held = cache(self._holds)
        self._best = max((passage.score for passage in passages), default=0) or 1
        self._weights = [1.0] * len(question.words)

    def rank(self, excerpts: list[Excerpt], similarities: Similarities) -> list[Excerpt]:
        """Best first. A word counts for more, the fewer of the excerpts have it."""
        held = [self._held(excerpt.focus.text) for excerpt in excerpts]
        self._weights = [
            log(2 + (len(held) + 20) / (1 + sum(each[at] for each in held))) * word.weight
            for at, word in enumerate(self.question.words)
        ]
        for excerpt in excerpts:
            excerpt.score, excerpt.support = self._score(excerpt), self._support(excerpt)
        best = sorted(excerpts, key=lambda each: -each.score)[:_COMPARED_BY_MEANING]
        texts = [f"{' '.join(each.trail[-2:])}: {each.text}" for each in best]
        cosines = similarities(self.question.text, texts) or ()
        for excerpt, cosine in zip(best, cosines, strict=False):
            excerpt.score += _FOR_MEANING * cosine
            excerpt.support += max(cosine - _ALIKE, 0)
        return sorted(best, key=lambda each: -each.score)

    def answers(self, excerpt: Excerpt, *, covered: bool) -> bool:
        """`covered` is the search's own verdict on the question."""
        if not any(self._held(" \n".join([*excerpt.trail, excerpt.focus.text]))):
            return False
        if not (excerpt.focus.node or excerpt.opens or any(self._held(excerpt.focus.text))):
            return False  # A property that nobody asked for.
        missing = self.missing(excerpt)
        everywhere = self._held(self._all_of(excerpt.passage))
        words = self.question.words
        if any(word.name and not held for word, held in zip(words, everywhere, strict=True)):
            return False
        if self.question.wants in ("number", "time", "person") and not self.is_of_kind(excerpt):
            return False
        if self._is_of_another(excerpt):
            return False
        if self._fills_the_gap(excerpt):
            return True
        # The note is on the subject, and has nothing on what is asked about it.
        titled = self._held(excerpt.passage.title)
        rest = [w for w, held in zip(words, titled, strict=True) if not held and not w.slight]
        if rest and all(word in missing for word in rest):
            return False
        # Of two words that name a thing, one alone names another thing.
        naming = [held for w, held in zip(words, everywhere, strict=True) if w.weight == 1]
        if len(naming) == 2 and not all(naming) and excerpt.support < _BAR + _RISE_IF_UNFOUND:
            return False
        support = excerpt.support - _RISE_IF_NO_ACTION * any(word.action for word in missing)
        if not covered:
            return support >= _BAR + _RISE_IF_UNFOUND and not self.unsaid(excerpt)
        # The more a question says, the more of it an answer puts differently. Outside English,
        # its general words are not known, and so the search's verdict counts for more.
        spare = _FALL_PER_WORD * max(sum(word.weight for word in words) - 3, 0)
        spare += _FALL_OUTSIDE_ENGLISH * (self.question.language != "en")
        return support >= max(_BAR - spare, _LOWEST_BAR)

    def missing(self, excerpt: Excerpt) -> list[QuestionWord]:
        """The words of substance that neither the excerpt nor the lines around it have."""
        around = [*excerpt.trail, excerpt.text, *excerpt.beside, *excerpt.passage.tags]
        held = self._held(" \n".join(around))
        words = zip(self.question.words, held, strict=True)
        return [word for word, has in words if not has and not word.slight]

    def names(self, passage: Passage) -> bool:
        """Whether the question has the whole of the note's title."""
        title = _own_name(passage.title)
        return bool(self._terms(title)) and not self.news(title)

    def settles(self, excerpt: Excerpt) -> bool:
        """Whether the line has every word of the question, or stands under it."""
        return all(self._held(" \n".join([*excerpt.trail, excerpt.focus.text])))

    def unsaid(self, excerpt: Excerpt) -> bool:
        """Whether what is shown lacks a word of substance."""
        held = self.asked_in(" \n".join([*excerpt.trail, excerpt.text]))
        return any(word not in held and not word.slight for word in self.question.words)

    def singles_out(self, excerpt: Excerpt) -> set[QuestionWord]:
        """The words of substance that point to this line, and not just to its note."""
        return self.spoken_to(excerpt) - self.asked_in(excerpt.passage.title)

    def adds(self, excerpt: Excerpt, to: Excerpt) -> bool:
        """Whether a line of the same note has a word of the question that the other lacks."""
        if excerpt.passage.source != to.passage.source:
            return False
        before = self._held(" \n".join([*to.trail, to.text]))
        return any(a and not b for a, b in zip(self._held(excerpt.focus.text), before, strict=True))

    def spoken_to(self, excerpt: Excerpt) -> set[QuestionWord]:
        """The question's words that the focus has, or stands under."""
        return self.asked_in(" \n".join([*excerpt.trail, excerpt.focus.text]))

    def asked_in(self, text: str) -> set[QuestionWord]:
        held = zip(self.question.words, self._held(text), strict=True)
        return {word for word, has in held if has and not word.slight}

    def news(self, text: str) -> set[str]:
        """The terms of the text that the question does not have."""
        return set(self._terms(text)).difference(*(w.spellings for w in self.question.words))

    def is_of_kind(self, excerpt: Excerpt) -> bool:
        """Whether it has a figure for "how many", a name for "who", and so on."""
        if self.question.wants == "person":
            named = self.news(" ".join(_PERSON.findall(excerpt.focus.text)))
            # In prose, a name beside the subject alone is seldom the one that is asked for.
            terse = self.names(excerpt.passage) and length(excerpt.focus.text) <= _FRAGMENT
            terse = terse and self.question.asks_origin
            close = terse or len(self.spoken_to(excerpt)) > 2
            return (bool(named) and close) or self.settles(excerpt)
        sign = _SIGNS.get(self.question.wants)
        return bool(sign and sign.search(" ".join([*excerpt.trail[1:][-1:], excerpt.text])))

    def labels(self, excerpt: Excerpt) -> bool:
        """Whether it is a label such as "pros" or "used for", and the question asks for that."""
        text = excerpt.focus.text
        short = excerpt.heads and excerpt.focus.node and length(text) <= _LABEL
        unasked = self.news(text).difference(*(word.alike for word in self.question.words))
        return bool(short and self._terms(text) and not unasked)

    def _is_of_another(self, excerpt: Excerpt) -> bool:
        """Whether it is in one row or branch, and the question names the one beside that."""
        if not (node := excerpt.focus.node):
            return False
        own = self.asked_in(" \n".join([*excerpt.trail, excerpt.text]))
        for branch in (node, *node.parents):
            if not self.news(_branch_name(branch)):
                continue
            for other in content(excerpt.passage):
                beside = other.parent is branch.parent and other.kind == branch.kind
                name = _branch_name(other) if beside else ""
                if self.asked_in(name) - own and not self.news(name):
                    return True
        return False

    def _fills_the_gap(self, excerpt: Excerpt) -> bool:
        """ "Used in etcd" has all of "which systems use Raft?" but what it stands in for."""
        words, said = self.question.words, self._held(excerpt.focus.text)
        if not excerpt.focus.node or _IS.match(self.question.text) or not self.news(excerpt.text):
            return False
        held = zip(words, said, self._held(" \n".join(excerpt.trail)), strict=True)
        rest = [(own, above) for word, own, above in held if not word.stood_for]
        whole = 1 < len(rest) < len(words) and all(own or above for own, above in rest)
        return whole and any(own and not above for own, above in rest)

    def _score(self, excerpt: Excerpt) -> float:
        focus, (title, *parents) = excerpt.focus, excerpt.trail
        nearness = [
            (1.0 if focus.node or not excerpt.heads else _IN_PARENT, focus.text),
            (_IN_PARENT, " \n".join(parents[-2:])),
            (_IN_TITLE, " \n".join([title, *parents[:-2]])),
            (_IN_SHOWN, excerpt.text),
            (_IN_BESIDE, " \n".join(excerpt.beside)),
            (_IN_PASSAGE, self._all_of(excerpt.passage)),
        ]
        score = self._share(nearness) + _FOR_RANK * excerpt.passage.score / self._best
        if pairs := self.question.pairs:
            said = {
                pair
                for text in (focus.text, *excerpt.trail)
                for pair in pairwise(self._terms(text))
            }
            score += _FOR_PAIRS * len(pairs & said) / len(pairs)
        score += _FOR_KIND * self.is_of_kind(excerpt) + _FOR_OPENING * excerpt.opens
        score += self._as_subject(excerpt) - _FOR_LENGTH * log(1 + length(focus.text) / 10)
        score += _FOR_NAME * self.names(excerpt.passage)
        # Terse notes head their parts "why" and "how".
        asking = self.question.text.partition(" ")[0].casefold()
        score += _FOR_LABEL * (excerpt.trail[-1].casefold().strip("?: ") == asking)
        score += _FOR_DECIDING * is_decision(excerpt)
        if self.question.wants != "yes or no":
            score *= _UNASSERTED if focus.node and not focus.node.asserted else 1
            score *= 1 if self.news(excerpt.text) else 0.5
        return score

    def _as_subject(self, excerpt: Excerpt) -> float:
        """The reward for a line that is about what is asked: "X is", "X:", or the heading X."""
        focus = excerpt.focus
        subject, *rest = _DEFINES.split(focus.text, maxsplit=1)
        if not rest and not excerpt.heads and not excerpt.opens:
            return 0
        described = excerpt.opens and not focus.node and not excerpt.heads
        if described or (not rest and not excerpt.heads):
            subject = excerpt.trail[-1]
        if subject == excerpt.passage.title:
            subject = _own_name(subject)
        if not (terms := set(self._terms(subject))):
            return 0
        asked = 1 - len(self.news(subject)) / len(terms)
        whole = self._share([(1, subject)]) if self.question.wants == "definition" else 0
        with_trail = self._share([(1, subject), (1, " \n".join(excerpt.trail))])
        return asked**2 * (_FOR_LABEL * with_trail**2 + _FOR_DEFINING * whole**2)

    def _support(self, excerpt: Excerpt) -> float:
        own = " \n".join([*excerpt.trail, excerpt.focus.text, *excerpt.passage.tags])
        near = " \n".join([excerpt.text, *excerpt.beside])
        # A note that the question names need not repeat its general words.
        named = self.names(excerpt.passage)
        held = zip(self.question.words, self._held(own), strict=True)
        weights = [0 if named and word.slight and not has else word.weight for word, has in held]
        texts = [
            (1, own),
            (_SUPPORT_BESIDE, near),
            (_SUPPORT_OF_PASSAGE, self._all_of(excerpt.passage)),
        ]
        return self._share(texts, weights)

    def _share(self, texts: list[tuple[float, str]], weights: Sequence[float] = ()) -> float:
        """How much of the question the texts hold. Each word counts where it is worth most."""
        weights = weights or self._weights
        worth = [[scale * held for held in self._held(text)] for scale, text in texts]
        best = (max(each) for each in zip(*worth, strict=True))
        return sum(w * held for w, held in zip(weights, best, strict=True)) / (sum(weights) or 1)

    def _holds(self, text: str) -> tuple[float, ...]:
        terms = {term for part in text.split(" \n") for term in self._terms(part)}
        return tuple(word.held(terms) for word in self.question.words)

    @staticmethod
    def _all_of(passage: Passage) -> str:
        facts = [passage.source, *passage.tags, *passage.properties.values()]
        return " \n".join(
            [passage.title, *passage.headings, *passage.parents, *facts, passage.text]
        )


def _branch_name(node: Node) -> str:
    """What a row, or an item with lines under it, is about."""
    return node.cells[0][1] if node.cells else node.text if node.children and node.marker else ""


def _own_name(title: str) -> str:
    """Without the namespace that an outliner puts before it."""
    return title.rpartition("/")[2]


def is_decision(excerpt: Excerpt) -> bool:
    return any(_DECIDED.match(text) for text in (excerpt.focus.text, excerpt.trail[-1]))
