"""One claim against one body of evidence."""

from dataclasses import dataclass
from math import inf
from typing import Literal

from organism.entailment import Odds
from organism.packs.writing.grounding import exact, names, structure
from organism.packs.writing.grounding.claims import Claim
from organism.packs.writing.grounding.evidence import Evidence, Span, content, tokens
from organism.packs.writing.grounding.exact import SURE, Fault
from organism.packs.writing.grounding.polarity import negators, reversals
from organism.text.analysis import query_language
from organism.text.quotes import fold

Verdict = Literal["unsupported", "doubtful", "uncited", "supported", "voice"]
Judge = Literal["rules", "nli", "model"]
WORST_FIRST: tuple[Verdict, ...] = ("unsupported", "doubtful", "uncited", "supported", "voice")

WEAK = 1 / 3
"""A source that holds less than this share of a sentence's terms is hardly its source."""
CLOSE = 0.6
"""With this share, a source is about the same thing even if nothing cites it."""
_UNLIKELY = 0.05
_COPY = 0.8
_SPANS = 3


@dataclass(frozen=True)
class Support:
    faults: tuple[Fault, ...] = ()
    overlap: float = 0.0
    """The share of the claim's terms that the evidence holds."""
    focus: float = 0.0
    """The share that its nearest spans hold."""
    spans: tuple[str, ...] = ()
    """Nearest first."""
    verbatim: bool = False
    likeness: float = 0.0
    """How alike the claim's terms and its nearest span's are, from 0 to 1."""
    translated: bool = False
    """The two are in different languages, so their words were not compared."""
    reverses: bool = False
    """It turns round a negation or a direction in its nearest span."""
    odds: Odds | None = None
    """The entailment model's, if it read the two."""

    @property
    def verdict(self) -> Verdict:
        if any(fault.certain for fault in self.faults):
            return "unsupported"
        return "doubtful" if self.faults else "supported"

    @property
    def nearest(self) -> str:
        """The span to show a person. A table's header says nothing without a row."""
        above = {line for span in self.spans for line in span.split("\n")[:-1] if " | " in line}
        return next((span for span in self.spans if span not in above), "")

    def score(self, cosine: float | None = None) -> float:
        """From 0 to 1. `cosine` is the claim's likeness to its nearest spans, if it is known."""
        shares = [self.overlap, self.focus] if not self.translated else [0.5]
        if cosine is not None and not self.verbatim:
            shares.append(min(max(cosine, 0), 1))
        score = sum(shares) / len(shares)
        for fault in self.faults:
            score *= 0.6 if fault.certain else 0.5 if fault.by == "model" else 0.8
        return (3 * score + self.odds.entailed) / 4 if self.odds else score


def support(claim: Claim, evidence: Evidence) -> Support:
    wanted = frozenset(content(claim.text, evidence.language))
    spans = evidence.nearest(wanted, _SPANS, claim.text)
    shown = tuple(span.shown for span in spans)
    faults = list(exact.link_faults(claim, evidence))
    said = fold(claim.text)
    if said in evidence.whole_sentences or (claim.task and said in evidence.tasks):
        return Support(tuple(faults), 1, 1, (claim.text,), verbatim=True, likeness=1)

    def share(held: frozenset[str]) -> float:
        return len(wanted & held) / len(wanted) if wanted else 1

    overlap = share(evidence.terms)
    near = " ".join([*evidence.about, *shown])
    focus = share(frozenset(content(near, evidence.language)))
    code = query_language(claim.prose, [evidence.language])
    translated = code != evidence.language and overlap < CLOSE
    code = code if translated else evidence.language
    copied = spans[0] if spans and _copies(claim, spans[0]) else None
    faults += exact.quotation_faults(claim, evidence, copied, translated=translated)
    wrong = list(exact.figure_faults(claim, evidence, copied, code))
    faults += wrong or (exact.swapped_figures(claim, copied, code) if copied else [])
    turned: list[str] = []
    if claim.states and not translated:
        if overlap < WEAK or not spans:
            faults.append(Fault("Few of its words are in the source.", overruled_at=0, lack=True))
        if missing := names.missing(claim, evidence, spans) or names.new_subject(
            claim, copied, evidence
        ):
            faults.append(
                Fault(
                    f"The source does not mention {', '.join(missing)}.",
                    overruled_at=_UNLIKELY,
                    lack=True,
                )
            )
        elif copied:
            faults += names.swapped(claim, copied, code)
        faults += structure.status_faults(claim, evidence)
        faults += structure.task_faults(claim, evidence, wanted)
        faults += structure.parent_faults(evidence, wanted, spans[0]) if spans else ()
        if copied or (spans and share(spans[0].terms) >= 0.5):
            turned = _reversed(claim, spans, wanted, code)
            faults += (Fault(reason, overruled_at=inf if copied else SURE) for reason in turned)
            faults += names.renumbered(claim, spans[0])
    nearest = spans[0].terms if spans else frozenset()
    likeness = len(wanted & nearest) / max(len(wanted | nearest), 1)
    unique = tuple(dict.fromkeys(faults))
    return Support(
        unique,
        overlap,
        focus,
        shown,
        likeness=likeness,
        translated=translated,
        reverses=bool(turned),
    )


def _copies(claim: Claim, span: Span) -> bool:
    """Whether nearly all the claim's words are this span's."""
    said = tokens(claim.text)
    held = {word.removesuffix("s") for word in tokens(span.text)}
    missing = sum(word.removesuffix("s") not in held for word in said)
    return len(said) > 2 and missing <= max(1, (1 - _COPY) * len(said))


def _reversed(claim: Claim, spans: list[Span], wanted: frozenset[str], code: str) -> list[str]:
    said = tokens(claim.text)
    first = reversals(claim.text, spans[0].text, code)
    # A source may say both; then a span that is just as near, and agrees, settles it.
    shared = len(spans[0].terms & wanted)
    for span in spans[1:] if first and not _copies(claim, spans[0]) else ():
        words = tokens(span.text)
        same_sign = any(n in said for n in negators(code)) == any(
            n in words for n in negators(code)
        )
        as_near = len(span.terms & wanted) >= shared
        if as_near and same_sign and not reversals(claim.text, span.text, code):
            return []
    return first
