"""A document's sentences against the sources that they cite."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from organism.packs.writing.grounding.claims import Claim, claims
from organism.packs.writing.grounding.evidence import Evidence, address, vocabulary
from organism.packs.writing.grounding.exact import web_links
from organism.packs.writing.grounding.support import CLOSE, Judge, Support, Verdict, support
from organism.packs.writing.text.citations import OWN, KeptSource, footnotes
from organism.packs.writing.text.outline import under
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

    @property
    def flagged(self) -> bool:
        return self.verdict not in ("supported", "voice")


def compared(claim: Claim, evidence: Evidence, sources: Sequence[str] = ()) -> Judged:
    found = support(claim, evidence)
    reasons = tuple(fault.reason for fault in found.faults)
    return Judged(claim, found.verdict, reasons, tuple(sources), found, evidence)


def sought(claim: Claim, candidates: Iterable[tuple[str, Evidence]], absent: str) -> Judged:
    """A sentence that cites nothing, against named texts that might bear on it."""
    # The likest sentence decides even if it disagrees, or any loose match would hide a mistake.
    close = [
        (each.support.verbatim, (each.support.likeness, not each.reasons), each)
        for name, evidence in candidates
        if (each := compared(claim, evidence, [name])).support and each.support.focus >= CLOSE
    ]
    if not close:
        return Judged(claim, "uncited", (absent,))
    best = max(close, key=lambda ranked: ranked[:2])[2]
    return replace(best, verdict="doubtful") if best.reasons else best


def is_own(claim: Claim) -> bool:
    return {label.casefold() for label in claim.labels or claim.borrowed} == {OWN}


def is_listed(judged: Judged) -> bool:
    """Plain advice may cite nothing. If a source bears on it, it is judged like any sentence."""
    return not (judged.verdict == "uncited" and judged.claim.advises)


class Sources:
    """What a task kept, and what its research.md still lists."""

    def __init__(self, kept: Mapping[str, KeptSource], research: str) -> None:
        self.kept = kept
        self.listed = read_research(research, kept).sources
        topic = re.findall(r"(?m)^#[^\S\n].*", research)[:1]
        texts = (text for s in self.listed.values() for text in (*_about(s), s.text))
        self._background = vocabulary(*topic, *texts)
        self.evidence = cache(self._evidence)

    def _evidence(self, *ids: str) -> Evidence:
        sources = [self.listed[id] for id in ids]
        return Evidence(
            "\n\n".join(under(source.parents, source.text) for source in sources),
            [line for s in sources if s.kind != "typed" for line in _about(s)],
            [source.origin for source in sources if source.kind == "web"],
            self._background,
        )

    def lack(self, id: str) -> str | None:
        if id in self.listed:
            return None
        where = "no longer in research.md" if id in self.kept else "not in the task's sources/"
        return f"whose source is {where}"


def _about(source: KeptSource) -> list[str]:
    """What a writer is told of a source beside its text, and so may say."""
    date = [f"{source.date.day} {source.date:%B %Y}", str(source.date)] if source.date else []
    return [source.title, *source.headings, *source.parents, *date, *source.properties.values()]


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
    cited = {label: note.source for label, note in footnotes(text).items() if note.source}
    found = []
    for claim in claims(text, signature):
        if is_own(claim):
            continue
        broken = dangling(claim, cited)
        if sources:
            broken += tuple(
                f"It cites [^{label}], {lack}."
                for label in claim.labels
                if label in cited and (lack := sources.lack(cited[label]))
            )
        if broken:
            ids = tuple(cited[label] for label in claim.labels if label in cited)
            found.append(Judged(claim, "unsupported", broken, ids))
        elif sources and (judged := _judged(claim, cited, sources)) and is_listed(judged):
            found.append(judged)
    return found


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
    verdict: Verdict = "unsupported" if judged.verdict == "unsupported" else "doubtful"
    return replace(judged, verdict=verdict, reasons=(*judged.reasons, reason))


def _nearer(other: Support, own: Support) -> bool:
    # A sentence that contradicts its source shares words with others on the same matter, and they
    # do not bear it out: moving the mark would only hide the mistake.
    if own.reverses or other.likeness <= own.likeness:
        return False
    return other.focus >= max(CLOSE, own.focus + (0 if own.faults else 0.25))
