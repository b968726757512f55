"""With the entailment model: tell opinions from claims, and find the source of each claim."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import itemgetter

from organism.entailment import Entailment
from organism.packs.writing.grounding import traits
from organism.packs.writing.grounding.claims import Claim
from organism.packs.writing.grounding.document import (
    Judged,
    Sources,
    by_rules,
    compared,
    is_listed,
    sought,
)
from organism.packs.writing.grounding.evidence import Evidence, content
from organism.packs.writing.grounding.exact import SURE, gives
from organism.packs.writing.grounding.figures import figures
from organism.packs.writing.grounding.meaning import (
    FOLLOWS,
    is_readable,
    read,
    read_ahead,
)
from organism.packs.writing.grounding.support import CLOSE, WEAK
from organism.packs.writing.grounding.unmarked import unsourced
from organism.packs.writing.text.article import BRIEF
from organism.packs.writing.text.parsed import parse
from organism.text.analysis import query_language

Named = Sequence[tuple[str, Evidence]]

_VOICE = 0.0
"""A sentence with a higher score is the author's voice."""
_PLAINLY_A_CLAIM = -0.5
_SURELY_A_CLAIM = -1.0
"""Below this, not even a language model may take it for voice."""
_MOST_READ = 3
_A_NAME = 2
"""So many terms in common may be no more than the name of a thing."""


def article(text: str, sources: Sources, signature: str | None, model: Entailment) -> list[Judged]:
    parsed = parse(text, signature)
    every = [(id, sources.evidence(id)) for id in sources.listed]
    ruled = list(by_rules(text, sources, signature))
    read_ahead([j for _, j in ruled if j and j.claim.labels and _needs_reading(j)], model)

    def again(claim: Claim, judged: Judged | None) -> Judged | None:
        if not judged:
            # Code wrote a brief's headings, and the first command should fetch no model for them.
            if parsed.fields.get("kind") == BRIEF and claim.place in ("title", "heading"):
                return None
            return aside(claim, lambda: every, model)
        if claim.labels:
            return read(judged, model) if _needs_reading(judged) else judged
        if judged.verdict == "unsupported" or not claim.states:
            return judged
        if not parsed.cited:  # A post has sources, and no marks.
            return uncited(judged, every, every, model)
        ids = dict.fromkeys(parsed.cited.get(label, "") for label in claim.borrowed)
        marked = [id for id in ids if id in sources.listed]
        found = uncited(
            judged, [(" ".join(marked), sources.evidence(*marked))] * bool(marked), every, model
        )
        return replace(found, sources=tuple(marked)) if found.sources else found

    return [
        found for claim, judged in ruled if (found := again(claim, judged)) and is_listed(found)
    ]


def uncited(judged: Judged, candidates: Named, every: Named, model: Entailment) -> Judged:
    """A sentence with no mark, which the rules have judged. `every` is all that it may draw on."""
    claim = judged.claim
    if (judged.support and judged.support.verbatim) or not _in_english(claim):
        return judged
    near = _near(claim, candidates, WEAK)
    if not all(map(is_readable, near)):
        return judged
    close = list(filter(_is_close, near))
    found = _borne_out(close, model)
    if found and (_objects(found) or _restates(found)):
        return _at_most_doubtful(found)
    voice = traits.scores("voice", [claim.text], model)[0]
    invented = unsourced(claim, [evidence for _, evidence in every])
    is_voice = voice > _VOICE and not invented
    if found and not found.flagged and not is_voice:
        return found
    found = None if is_voice else _borne_out(near, model)
    if found and (not found.flagged or _objects(found) or _is_close(found)):
        return _at_most_doubtful(found)
    if is_voice:
        return Judged(claim, "voice", checked_by=("rules", "nli"))
    lacks = judged.reasons if judged.verdict == "uncited" else ("It cites nothing.",)
    reasons = (*lacks, *(invented if voice > _VOICE else ()))
    may_be_voice = voice > _SURELY_A_CLAIM and not invented
    return Judged(claim, "uncited", reasons, checked_by=("rules", "nli"), may_be_voice=may_be_voice)


def aside(claim: Claim, candidates: Callable[[], Named], model: Entailment) -> Judged | None:
    """What by its form states nothing, such as a title. It may still hide a claim."""
    if claim.labels or claim.formula or claim.is_question or len(claim.text.split()) < 2:
        return None
    named = candidates()
    if any(evidence.holds(claim.text) for _, evidence in named) or not _in_english(claim):
        return None
    near = _near(claim, named, CLOSE)
    is_sentence = claim.place in ("paragraph", "item", "callout title") and claim.text[-1] in ".!"
    if not near and not is_sentence:
        return None
    if (voice := traits.scores("voice", [claim.text], model)[0]) > _PLAINLY_A_CLAIM:
        is_voice = is_sentence and voice > _VOICE
        return Judged(claim, "voice", checked_by=("rules", "nli")) if is_voice else None
    stated = replace(claim, states=True)
    if is_sentence:
        return uncited(sought(stated, named, "It cites nothing."), named, named, model)
    found = _borne_out([each for each in _near(stated, named, CLOSE) if is_readable(each)], model)
    odds = found.support.odds if found and found.support else None
    return (
        replace(found, verdict="doubtful") if found and odds and odds.contradicted >= SURE else None
    )


def _needs_reading(judged: Judged) -> bool:
    return judged.claim.states and judged.verdict != "unsupported" and is_readable(judged)


def _in_english(claim: Claim) -> bool:
    """A short sentence does not show its language, so that of the text round it counts."""
    return query_language(claim.prose, [claim.language]) == "en"


def _near(claim: Claim, candidates: Named, least: float) -> list[Judged]:
    """Nearest first. An outdated note comes last, since any other outranks it."""
    ranked = [
        (each.support.focus + each.support.likeness, evidence.outdated, each)
        for name, evidence in candidates
        if (each := compared(claim, evidence, [name])).support and each.support.focus >= least
    ]
    nearest = sorted(ranked, key=itemgetter(0), reverse=True)[:_MOST_READ]
    return [each for *_, each in sorted(nearest, key=itemgetter(1))]


def _borne_out(near: Sequence[Judged], model: Entailment) -> Judged | None:
    """The first that bears the sentence out, unless a nearer one objects. Else the nearest."""
    readings = []
    for each in near:
        readings.append(found := read(each, model))
        if not found.flagged or _objects(found):
            return found
    if len(near) > 1 and (first := near[0].evidence) and (second := near[1].evidence):
        names = [*dict.fromkeys([*near[0].sources, *near[1].sources])]
        if not (both := read(compared(near[0].claim, first.beside(second), names), model)).flagged:
            return both
    return max(readings, key=lambda each: each.support.focus if each.support else 0, default=None)


def _objects(judged: Judged) -> bool:
    """Whether the source speaks of the very same thing, and differs."""
    if not judged.flagged or not (found := judged.support) or not found.odds:
        return False
    if found.odds.entailed >= FOLLOWS:
        return any(not fault.lack for fault in found.faults)
    is_silent = any(fault.lack for fault in found.faults)
    return found.focus >= CLOSE and found.odds.contradicted >= SURE and not is_silent


def _restates(judged: Judged) -> bool:
    """Whether the source says it so plainly that even a remark or advice should cite it.

    The model takes a source that merely names a thing to entail "Take one with you".
    """
    if judged.flagged or not (found := judged.support) or not found.odds:
        return False
    shared = found.focus * len({*content(judged.claim.text, "en")})
    return found.odds.entailed >= SURE and round(shared) > _A_NAME


def _is_close(judged: Judged) -> bool:
    """Whether it is about the same thing: it has most of the words, or all of several figures."""
    if not (found := judged.support) or not judged.evidence:
        return False
    ours = figures(judged.claim.prose)
    return found.focus >= CLOSE or (len(ours) > 1 and all(gives(judged.evidence, f) for f in ours))


def _at_most_doubtful(judged: Judged) -> Judged:
    """A source that the sentence does not cite never condemns it."""
    return replace(judged, verdict="doubtful") if judged.flagged else judged
