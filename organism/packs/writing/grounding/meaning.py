"""Have the entailment model read a reworded sentence beside its evidence. It can only doubt."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from organism.entailment import Entailment, Odds
from organism.packs.writing.grounding import premise, qualifiers, traits
from organism.packs.writing.grounding.claims import Claim
from organism.packs.writing.grounding.document import Judged
from organism.packs.writing.grounding.evidence import Evidence, Span, content
from organism.packs.writing.grounding.exact import SURE, Fault

FOLLOWS = 0.5
_SHORT = 15
"""In words."""
_GUARDED = -0.05
"""With a higher score the sentence holds back in words of its own."""
_CAUSAL = 0.3
_JOINT = re.compile(r"[;:] | ?[—–] | ?—|, (?=(?:and|but|while|whereas|though|although|yet) )")
_OPENER = re.compile(r"(?i)\A(?:and|but|so|yet|while|whereas|though|although|then),? ")


class _Limits(NamedTuple):
    least_entailed: float
    most_contradicted: float

    def admit(self, odds: Odds) -> bool:
        return odds.entailed >= self.least_entailed and odds.contradicted < self.most_contradicted


_STRICT = _Limits(0.3, 0.5)
_LENIENT = _Limits(0.01, SURE)
"""For a long sentence on a long source, where the model is unsure of most that are true."""


def is_readable(judged: Judged) -> bool:
    """Whether it is reworded, and both it and its source are in the model's language."""
    found, evidence = judged.support, judged.evidence
    if not found or not evidence or found.verbatim or found.translated or judged.claim.formula:
        return False
    return evidence.language == "en" and bool(evidence.spans)


def read_ahead(judged: Sequence[Judged], model: Entailment) -> None:
    """Ask for each first reading at once, so that the model can use every core."""
    model.odds([_pair(_said(j.claim), j.evidence, premise.NARROW) for j in judged if j.evidence])


def read(judged: Judged, model: Entailment) -> Judged:
    claim, found, evidence = judged.claim, judged.support, judged.evidence
    assert found
    assert evidence
    is_whole = len(evidence.text.split()) <= premise.NARROW
    limits = _STRICT if is_whole or len(claim.text.split()) <= _SHORT else _LENIENT
    odds = _odds(claim, evidence, limits, model)
    faults = [each for each in found.faults if odds.entailed < each.overruled_at]
    if odds.contradicted >= limits.most_contradicted:
        faults.append(Fault("NLI: The source seems to contradict it.", by="nli"))
    elif odds.entailed < limits.least_entailed:
        faults.append(Fault("NLI: It seems to say more than the source.", lack=True, by="nli"))
    elif lost := _lost_qualifier(claim, evidence, model):
        faults.append(Fault(f"NLI: {lost.reason}", by="nli"))
    found = replace(found, faults=tuple(faults), odds=odds)
    return replace(
        judged,
        verdict=found.verdict,
        reasons=tuple(fault.reason for fault in faults),
        support=found,
        checked_by=("rules", "nli"),
    )


def _odds(claim: Claim, evidence: Evidence, limits: _Limits, model: Entailment) -> Odds:
    """Before it doubts a sentence, it reads more of the source, and then clause by clause."""
    said = _said(claim)
    [odds] = model.odds([_pair(said, evidence, premise.NARROW)])
    if not limits.admit(odds):
        odds = max(odds, *model.odds([_pair(said, evidence, premise.WIDE)]))
    parts = [_OPENER.sub("", part) for part in _JOINT.split(said)]
    if limits.admit(odds) or odds.contradicted >= FOLLOWS or len(parts) == 1:
        return odds
    # A sentence may join facts from far apart, or a fact and a remark of the author's.
    voices = traits.scores("voice", parts, model)
    facts = [part for part, voice in zip(parts, voices, strict=True) if voice < 0]
    each = model.odds([_pair(part, evidence, premise.NARROW) for part in facts])
    return min(each) if each and min(each).entailed >= FOLLOWS else odds


def _pair(said: str, evidence: Evidence, words: int) -> tuple[str, str]:
    return premise.pair(said, premise.chosen(said, evidence, words), evidence)


def _said(claim: Claim) -> str:
    text = premise.row(claim.text, claim.header) if claim.header else claim.text
    return f"We still need to do this: {text}" if claim.task else _OPENER.sub("", text)


def _lost_qualifier(
    claim: Claim, evidence: Evidence, model: Entailment
) -> qualifiers.Dropped | None:
    def follows(spans: Sequence[Span]) -> bool:
        [odds] = model.odds([premise.pair(_said(claim), spans, evidence)])
        return odds.entailed >= FOLLOWS

    if qualifiers.holds_back(claim.prose):
        return None
    nearest = evidence.nearest(frozenset(content(claim.text, "en")), 2, claim.text)
    spans = premise.chosen(_said(claim), evidence, premise.NARROW)
    for lost in islice(qualifiers.dropped(claim, [s for s in nearest if s in spans]), 2):
        if traits.scores("guarded", [claim.text], model)[0] > _GUARDED:
            continue
        # The sentence rests on the qualified words if it no longer follows without them.
        rest = [replace(s, text=lost.without) if s == lost.span else s for s in spans]
        if not follows(rest) and (lost.kind != "condition" or follows([lost.span])):
            return lost
    if together := qualifiers.only_together(nearest[0], spans):
        ours, *theirs = traits.scores("causal", [claim.text, *(s.text for s in nearest)], model)
        if (ours > _CAUSAL or qualifiers.names_a_cause(claim.prose)) and max(theirs) < _CAUSAL:
            return together
    return None
