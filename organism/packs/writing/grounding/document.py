"""A document's sentences against the sources that they cite."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import inf
from pathlib import PurePosixPath

from organism.packs.writing.grounding.claims import Claim, claims
from organism.packs.writing.grounding.claims import is_own as is_own
from organism.packs.writing.grounding.evidence import Evidence, about, address, vocabulary
from organism.packs.writing.grounding.exact import SURE, Fault, web_links
from organism.packs.writing.grounding.structure import status_faults
from organism.packs.writing.grounding.support import CLOSE, Judge, Support, Verdict, support
from organism.packs.writing.grounding.unmarked import unsourced, vouched_for
from organism.packs.writing.text.citations import OWN, KeptSource
from organism.packs.writing.text.parsed import parse
from organism.packs.writing.text.research import read_research


@dataclass(frozen=True)
class Judged:
    claim: Claim
    verdict: Verdict
    reasons: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    support: Support | None = None
    evidence: Evidence | None = None
    checked_by: tuple[Judge, ...] = ("rules",)
    """Who read it. The rules compare words; only the others read meaning."""
    may_be_voice: bool = False
    """It is `uncited`, and nothing in it keeps a language model from taking it for voice."""

    @property
    def flagged(self) -> bool:
        return self.verdict not in ("supported", "voice")

    @property
    def judged_by(self) -> list[Judge]:
        """Who found fault with it."""
        judges = dict.fromkeys(fault.by for fault in (self.support.faults if self.support else ()))
        return ([*judges] or ["rules"]) if self.flagged else []

    @property
    def unread(self) -> bool:
        """It passes, but it is reworded and only its words were compared."""
        reworded = bool(self.support and not self.support.verbatim) and not self.claim.formula
        return self.verdict == "supported" and reworded and self.checked_by == ("rules",)


def compared(claim: Claim, evidence: Evidence, sources: Sequence[str] = ()) -> Judged:
    found = support(claim, evidence)
    reasons = tuple(fault.reason for fault in found.faults)
    return Judged(claim, found.verdict, reasons, tuple(sources), found, evidence)


def sought(claim: Claim, candidates: Iterable[tuple[str, Evidence]], absent: str) -> Judged:
    """A sentence that cites nothing, against named texts that might bear on it."""
    # The likest sentence decides even if it disagrees, or any loose match would hide a mistake.
    close = [
        (
            (each.support.verbatim, not evidence.outdated),
            (each.support.likeness, not each.reasons),
            each,
        )
        for name, evidence in candidates
        if (each := compared(claim, evidence, [name])).support and each.support.focus >= CLOSE
    ]
    if not close:
        return Judged(claim, "uncited", (absent,), may_be_voice=not unsourced(claim, ()))
    best = max(close, key=lambda ranked: ranked[:2])[2]
    if best.evidence and not best.reasons:  # With no footnote, nothing shows that it is outdated.
        stale = tuple(fault.reason for fault in status_faults(claim, best.evidence))
        best = replace(best, reasons=stale)
    return replace(best, verdict="doubtful") if best.reasons else best


def is_listed(judged: Judged) -> bool:
    """Plain advice may cite nothing. If a source bears on it, it is judged like any sentence."""
    by_form = judged.claim.advises and "nli" not in judged.checked_by
    return not (judged.verdict == "uncited" and by_form)


class Sources:
    """What a task kept, and what its research.md still lists."""

    def __init__(self, kept: Mapping[str, KeptSource], research: str) -> None:
        self.kept = kept
        self.listed = read_research(research, kept).sources
        topic = re.findall(r"(?m)^#[^\S\n].*", research)[:1]
        texts = (text for s in self.listed.values() for text in (*about(s), s.text))
        self._background = vocabulary(*topic, *texts)
        self.evidence = cache(self._evidence)

    def _evidence(self, *ids: str) -> Evidence:
        return Evidence.of([self.listed[id] for id in ids], self._background)

    @property
    def names(self) -> Evidence:
        """A file's name is a title too, so a heading may take its number from one."""
        notes = (each for each in self.listed.values() if each.kind == "note")
        return Evidence("", [PurePosixPath(each.origin).stem for each in notes])

    def lack(self, id: str) -> str | None:
        if id in self.listed:
            return None
        where = "no longer in research.md" if id in self.kept else "not in the task's sources/"
        return f"whose source is {where}"


def dangling(claim: Claim, defined: Iterable[str]) -> tuple[str, ...]:
    """A reason for each of its marks that has no footnote."""
    known = set(defined)
    return tuple(
        f"It cites [^{label}], which has no footnote."
        for label in claim.labels
        if label not in known and label.casefold() != OWN
    )


def judge(text: str, sources: Sources | None, signature: str | None = None) -> list[Judged]:
    """Each sentence that states something or has a fault, in order.

    Without `sources`, only a mark that has no footnote can be found.
    """
    ruled = by_rules(text, sources, signature)
    return [judged for _, judged in ruled if judged and is_listed(judged)]


def by_rules(
    text: str, sources: Sources | None, signature: str | None
) -> Iterator[tuple[Claim, Judged | None]]:
    """All that the author has not vouched for, with a verdict if there is anything to say."""
    article, said = parse(text, signature), claims(text, signature)
    cited, own = article.cited, vouched_for(said)
    every = [*map(sources.evidence, sources.listed), sources.names, own] if sources else []
    for claim in (claim for claim in said if not is_own(claim)):
        broken = dangling(claim, cited)
        if sources:
            broken += tuple(
                f"It cites [^{label}], {lack}."
                for label in claim.labels
                if label in cited and (lack := sources.lack(cited[label]))
            )
        if broken:
            ids = tuple(cited[label] for label in claim.labels if label in cited)
            yield claim, Judged(claim, "unsupported", broken, ids)
        elif sources:
            judged = _judged(claim, cited, sources)
            if not judged and not claim.labels and (reasons := unsourced(claim, every, article)):
                judged = Judged(claim, "uncited", reasons)
            elif judged and judged.verdict == "uncited":
                judged = replace(judged, may_be_voice=not unsourced(claim, every, article))
            yield claim, judged


def _judged(claim: Claim, cited: Mapping[str, str], sources: Sources) -> Judged | None:
    named = (cited.get(label, "") for label in claim.labels or claim.borrowed)
    ids = list(dict.fromkeys(id for id in named if id in sources.listed))
    if claim.labels:
        judged = compared(claim, sources.evidence(*ids), ids)
        if not claim.states:
            return judged if judged.reasons else None
        return _with_better_source(judged, cited, sources)
    if invented := [
        f"The link {link} is in no source."
        for link in web_links(claim)
        if not any(address(link) in sources.evidence(id).addresses for id in sources.listed)
    ]:
        return Judged(claim, "unsupported", tuple(invented))
    if not claim.states:
        return None
    if not cited or claim.formula:  # A post has sources, and no marks.
        each = ((id, sources.evidence(id)) for id in sources.listed)
        return sought(claim, each, "It cites nothing, and no source says it.")
    if not ids:
        return Judged(claim, "uncited", ("It cites nothing.",))
    # A mark may be meant for the sentences before it too, or may not: so it never condemns them.
    judged = compared(claim, sources.evidence(*ids), ids)
    if judged.support and judged.support.overlap >= (CLOSE if judged.reasons else 0.5):
        return replace(judged, verdict="doubtful") if judged.reasons else judged
    if judged.support and judged.support.translated and not judged.reasons:
        return judged
    return Judged(claim, "uncited", ("It cites nothing, and the next mark's source lacks it.",))


def _with_better_source(judged: Judged, cited: Mapping[str, str], sources: Sources) -> Judged:
    """Say so if a source that the sentence does not cite is plainly where it comes from."""
    own = judged.support
    if not own or own.verbatim:
        return judged
    others = {
        id: found
        for id in sources.listed
        if id not in judged.sources
        if not (found := support(judged.claim, sources.evidence(id))).faults
        if found.verbatim or _nearer(found, own)
    }
    if not others:
        return judged
    best = max(others, key=lambda id: (others[id].verbatim, others[id].focus))
    label = next((f"[^{label}], " for label, id in cited.items() if id == best), "")
    how = "says it" if others[best].verbatim else "is nearer to it"
    reason = f"Another source {how}: {label}{sources.listed[best].title} (src:{best})."
    found = replace(
        own,
        faults=(
            *own.faults,
            Fault(reason, overruled_at=inf if others[best].verbatim else SURE, lack=True),
        ),
    )
    return replace(judged, verdict=found.verdict, reasons=(*judged.reasons, reason), support=found)


def _nearer(other: Support, own: Support) -> bool:
    # A sentence that contradicts its source shares words with others on the same matter, and they
    # do not bear it out: moving the mark would only hide the mistake.
    if own.reverses or other.likeness <= own.likeness:
        return False
    return other.focus >= max(CLOSE, own.focus + (0 if own.faults else 0.25))
