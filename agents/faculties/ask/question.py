"""Read a question: the words that an answer must speak to, and the kind of answer that it wants.

The cues are English. A question in another language is matched by its words alone.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Literal

from organism.text import analysis

from .vocabulary import alike, general

Wants = Literal["number", "time", "person", "reason", "definition", "yes or no", "anything"]

_MOST_WORDS = 64
_SLIGHT, _STANDING_IN = 0.3, 0.5
"""The weights of a general word, and of one that the answer stands in the place of."""
_WANTS: list[tuple[Wants, str]] = [
    ("number", r"\bhow (?:many|much|old|far|tall|heavy|hot|big|large|wide|deep|high)\b"
               r"|\b(?:what|which) (?:\w+ )?(?:percent(?:age)?|year|age|version|temperature)\b"),
    ("time", r"\bhow (?:long|often|soon)\b|\b(?:what|which) (?:time|date|day)\b"
             r"|^when (?:was|did)\b"),
    ("person", r"^who\b(?! (?:is|was|are) \w+(?: \w+)?\W*$)"),
    ("reason", r"^why\b|\bhow come\b"),
    ("definition", r"^(?:(?:what|who)(?:'s| is| are| was)|define|explain|describe|tell me about) "
                   r"(?!the \w+ (?:to|for|with|between) )"
                   r"|^what do(?:es)? .+ (?:mean|do|stand for)\W*$|^how do(?:es)? .+ work\W*$"),
    ("yes or no", r"^(?:is|are|was|were|do|does|did|can|could|should|will|has|have|may|must)\b"),
]  # fmt: skip
# How people ask, as opposed to what they ask about.
_FRAMING = re.compile(
    r"^(?:please )?(?:explain|describe|define|summari[sz]e|list|name|give(?: me)?"
    r"|(?:tell|show) me)\b"
    r"|\b(?:according to|in|do) (?:my|the) notes(?: say)?\b|\bstands? for\b"
    r"|\bhow (?:many(?: times)?|much|long|often|soon|old|far|tall|heavy|big|large|come)\b"
    r"|\b(?:what|which) (?:kind|sort|type) of\b|\b(?:another|other) (?:name|word|term) for\b"
    r"|\b(?:cómo se llama(?:ba)?n?|qué (?:tipos?|clases?) de|cuánt[oa]s?)\b"
    r"|[为為是叫]?(?:什[么麼]|甚麼)(?:时候|時候|[样樣])?|怎[么麼][样樣]?|如何|多少|哪一?[个個些位种種里裡]?|是?[谁誰]",
    re.IGNORECASE,
)
# "Which library", "who founded": the answer stands in the place of these words.
_STOOD_FOR = re.compile(
    r"^(?:(?:in|at|on|for|to) )?(?:which|what|who) "
    r"((?:\w+ ){2,3}?(?=(?:do|does|did|is|are|was|were|has|have|can|should) )|\w+)",
    re.IGNORECASE,
)
_HOW_TO = re.compile(r"^how (?:(?:do|can|should|would) (?:I|we|you)|to) (\w+)", re.IGNORECASE)
_COMPARES = re.compile(r"\b(?:differ\w*|compar\w+|versus|vs)\b", re.IGNORECASE)
_ORIGIN = re.compile(
    r"\b(?:invent|devis|propos|discover|coin|found|introduc|develop|creat|design|formulat|originat"
    r"|describ|author|writ|wrote|c[ao]me up|behind|made|built)",
    re.IGNORECASE,
)
_CAPITALS = re.compile(r"\b[A-Z]{2,4}\b")
_EQUATION = re.compile(r"\$[^$\n]{0,200}=[^$\n]{1,200}\$")
_MEASURE = re.compile(r"(\d+)(?!(?:st|nd|rd|th|s)$)[a-z]{1,3}")
_NAME = re.compile(r"(?<=[\w,] )[\"“'`(]?([A-Z][\w+#]*(?:'s)?)")


@dataclass(frozen=True)
class QuestionWord:
    term: str
    spellings: frozenset[str]
    alike: frozenset[str]
    slight: bool
    name: bool
    """It is a name or a figure, which no rewording would replace."""
    weight: float
    stood_for: bool = False
    """The answer stands in its place, as for "library" in "which library"."""
    action: bool = False
    """It is what "how do I" asks how to do."""

    def held(self, terms: Collection[str]) -> float:
        """1 if the terms have this word, and less if they have one like it."""
        if not self.spellings.isdisjoint(terms):
            return 1
        if not self.alike.isdisjoint(terms):
            return 0.7
        first = self.term[:4]
        near = len(first) == 4 and any(t.startswith(first) and _akin(self.term, t) for t in terms)
        return 0.7 * near


@dataclass(frozen=True)
class ParsedQuestion:
    text: str
    language: str
    words: tuple[QuestionWord, ...]
    wants: Wants

    @property
    def pairs(self) -> set[tuple[str, str]]:
        return {*pairwise(word.term for word in self.words)}

    @property
    def compares(self) -> bool:
        return bool(_COMPARES.search(self.text))

    @property
    def asks_origin(self) -> bool:
        """A bare name in a note on an idea is its author's, and says nothing of who sells it."""
        return bool(_ORIGIN.search(self.text))

    def terms(self, text: str) -> list[str]:
        """A note's words, as the question's are compared with them."""
        text = text.replace("e.g.", "eg") + " formula" * bool(_EQUATION.search(text))
        return analysis.search_terms(text, self.language)


def read(text: str, language: str, required: str = "", notes: str = "") -> ParsedQuestion:
    """The words of `required` are held to as names are. `notes` show what is abbreviated."""
    text = " ".join(text.replace("’", "'").split())
    kinds = [kind for kind, cue in _WANTS if re.search(cue, text, re.IGNORECASE)]
    wants: Wants = kinds[0] if kinds else "anything"
    subject = _FRAMING.sub(" ", text)
    if not analysis.terms(subject, language):
        subject = text
    # In German, and in A Question Typed Like This, a capital marks no name.
    capitals = language != "de" and not text.istitle() and not text.isupper()
    names = {*analysis.words(" ".join(_NAME.findall(text)))} if capitals else set()
    names |= {*analysis.words(required)}
    spellings = analysis.other_spellings(subject, language)
    initials = dict(_initials(text, notes))
    stood_for = {*analysis.words(" ".join(_STOOD_FOR.findall(text)))}
    actions = analysis.words(" ".join(_HOW_TO.findall(text)))
    # In "what did the price cut cost?", a line's "price" cannot also pass for "cost".
    taken = frozenset(analysis.terms(subject, language))
    words: dict[str, QuestionWord] = {}
    for typed in analysis.words(subject):
        for term in analysis.terms(typed, language):
            own = {term, *spellings.get(typed, ()), *initials.get(typed, ())}
            name = typed in names or (typed.isdigit() and len(typed) > 2)
            if name and typed.endswith("s"):  # The stemmer leaves "PDFs" alone.
                own.add(typed[:-1])
            if measure := _MEASURE.fullmatch(typed):  # A note has "80m" or "80 m".
                name, own = True, {*own, measure[1]}
            slight = not name and (
                term in general() or (wants == "person" and {typed} == stood_for)
            )
            weight = _SLIGHT if slight else _STANDING_IN if typed in stood_for else 1
            word = QuestionWord(
                term,
                frozenset(own),
                alike(term) - taken,
                slight,
                name,
                weight,
                typed in stood_for,
                typed in actions,
            )
            words.setdefault(term, word)
    return ParsedQuestion(text, language, tuple(words.values())[:_MOST_WORDS], wants)


def _initials(text: str, notes: str) -> Iterator[tuple[str, list[str]]]:
    """A note has "BoE" for the Bank of England, and "HR" for heart rate."""
    short, typed = {each.lower() for each in _CAPITALS.findall(notes)}, analysis.words(text)
    for run in (typed[at : at + size] for size in (2, 3, 4) for at in range(len(typed) - size + 1)):
        initials = "".join(word[0] for word in run)
        if initials in short and all(analysis.terms(word, "en") for word in run):
            yield from ((word, [initials]) for word in run)
    for found in re.finditer(r"(?<= )[A-Z][a-z]+(?: (?:of )?[A-Z][a-z]+)+", text):
        words = analysis.words(found[0])
        yield from ((word, ["".join(each[0] for each in words)]) for word in words)


def _akin(a: str, b: str) -> bool:
    """Whether one stem is the other cut short, as "config" is, or both have one long root."""
    shared = sum(takewhile(bool, map(str.__eq__, a, b)))
    shorter = min(len(a), len(b))
    return (a + b).isalpha() and (shared >= 6 or (shared == shorter and shorter >= 5))
