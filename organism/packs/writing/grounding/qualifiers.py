"""What a source says only with a doubt, on a condition, as someone's view or as a correlation.

An entailment model takes "may be" to entail "is". So the source's qualifier is found by its
grammar here, and `meaning.py` asks a classifier whether the sentence still holds back.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from organism.packs.writing.grounding.claims import Claim
from organism.packs.writing.grounding.evidence import Span, content

Kind = Literal["doubt", "view", "condition", "correlation"]


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(words.split()).replace('_', ' ')})(?!\w)", re.I)


_DOUBT = r"""(?-i:may)(?!_not) might could(?!_not|n) maybe perhaps possibl[ey] probabl[ey] likely
    presumably apparently seems? seemed appears?_(?:to|that) suggests?_that suspect(?:s|ed)?
    guess hunch unconfirmed rumou?r(?:s|ed)? (?:expected|thought|believed|said)_to
    looks_(?:like|as) not_sure (?:I|we)_(?:think|believe|reckon) hopefully"""
_VIEW = r"""claim(?:s|ed) insist(?:s|ed) alleg(?:es|ed|edly) believe[sd] thinks argue[sd]
    reckons swears maintains_that says supposedly reportedly ^\w+:(?=_["“])"""
_CONDITION = r"""(?<!even_)(?<!as_)if unless provided(?=_that|_(?:you|they|it|the|we))
    (?:as|so)_long_as on_condition assuming except
    only_(?:\w+_)?(?:when|where|while|for|on|in|with|after|during|once)
    when(?=_(?:you|they|it_is|taken|used|kept|stored)\b)"""
_CUES: dict[Kind, re.Pattern[str]] = {
    "doubt": _any(_DOUBT),
    "view": _any(_VIEW),
    "condition": _any(_CONDITION),
}
_HOLDS_BACK = _any(
    rf"""{_DOUBT} {_VIEW} {_CONDITION} may could would should said told according thought think
    believe suggest\w* potential\w* when where once until only depend\w*"""
)
_SOFTENS = _any("can sometimes often some allowed permitted")
_TOGETHER = _any(
    r"""correlat\w+ associat(?:ed|ion) linked tend(?:s|ed)?_to coincid\w+ observational
    happened_to ↔ also too(?=[).,]|$) same_(?:time|day|week|month|year|period) after since
    (?:with|w/|who|that|where|when|on)_[^.;]{0,60}(?:more|fewer|less|\w{3,}er|worse)
    (?:more|fewer|less|higher|lower|better|worse)_[^.;]{0,40}(?:with|w/|who|where|when|on|among)"""
)
_BECAUSE = _any(
    r"""because b/c caus(?:e[sd]?|ing) due_to thanks_to le(?:d|ads?)_to result\w* so therefore
    why hence effect made makes? → -> =>"""
)
_NAMES_A_CAUSE = _any(
    r"because caus(?:e[sd]?|ing) due_to_(?:the|an?) thanks_to le(?:d|ads?)_to result(?:s|ed)_in"
)
_CLAUSE_END = re.compile(
    r"[;:(]|, (?!and\b|or\b)|[.!?](?: |$)| (?:but|though|although|so) | [—–-] "
)


class Dropped(NamedTuple):
    kind: Kind
    span: Span
    words: str
    """The qualifier, with what it covers."""
    without: str = ""
    """What the span says outright."""

    @property
    def reason(self) -> str:
        how = {
            "doubt": "The source is less sure of it",
            "view": "The source gives it only as someone's view",
            "condition": "The source sets a condition",
            "correlation": "It names a cause, and the source says only that things go together",
        }
        return f"{how[self.kind]}: “{self.words}”."


def holds_back(text: str) -> bool:
    """Whether it has a plain word of doubt, condition or report."""
    return bool(_HOLDS_BACK.search(text))


def names_a_cause(text: str) -> bool:
    return bool(_NAMES_A_CAUSE.search(text))


def dropped(claim: Claim, nearest: Sequence[Span]) -> Iterator[Dropped]:
    """The qualifiers in these spans that the sentence does not repeat."""
    wanted = _terms(claim.text)
    for span, (kind, cues) in product(nearest, _CUES.items()):
        for cue in cues.finditer(span.text):
            end = _CLAUSE_END.search(span.text, cue.end() + 2)
            scope = span.text[cue.start() : end.start() if end else None].strip()
            rest = span.text.replace(scope, "")
            if kind == "condition":
                if not wanted & (_terms(scope) - _terms(rest)):
                    yield Dropped(kind, span, scope, without="")
            elif kind == "view" or not _SOFTENS.search(claim.prose):
                yield Dropped(kind, span, scope, without=rest)


def only_together(nearest: Span, around: Sequence[Span]) -> Dropped | None:
    """The source has two things going together, and gives no cause where it says so."""
    is_together = any(_TOGETHER.search(span.text) for span in (nearest, *around))
    if is_together and not _BECAUSE.search(nearest.shown):
        return Dropped("correlation", nearest, nearest.text.rstrip("."))
    return None


def _terms(text: str) -> frozenset[str]:
    return frozenset(content(text, "en"))
