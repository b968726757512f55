"""The one way in to the checker, for agents and for Heart's checks."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from organism import MemoryView
from organism.packs.writing.grounding.claims import Claim, claims, single
from organism.packs.writing.grounding.document import (
    Judged,
    Sources,
    compared,
    dangling,
    is_listed,
    is_own,
    judge,
    sought,
)
from organism.packs.writing.grounding.evidence import Evidence, vocabulary
from organism.packs.writing.text.citations import footnotes

_PASSAGES = 5


class Checker:
    def __init__(self, services: object) -> None:
        """`services` is an agent's context, or a check's subject."""
        self._services = services

    def against(
        self, claim: Claim | str, evidence: Evidence, sources: Sequence[str] = ()
    ) -> Judged:
        """One sentence against the evidence that it cites. `sources` names that evidence."""
        return compared(single(claim) if isinstance(claim, str) else claim, evidence, sources)

    def among(self, claim: Claim, candidates: Iterable[tuple[str, Evidence]]) -> Judged:
        """One sentence that cites nothing, against named texts that might bear on it."""
        return sought(claim, candidates, "Nothing like it was found in the notes.")

    def article(
        self, text: str, sources: Sources | None, signature: str | None = None
    ) -> list[Judged]:
        """All that a reader sees of an article, against what it cites."""
        return judge(text, sources, signature)

    def against_notes(
        self,
        text: str,
        memory: MemoryView,
        file: Path,
        signature: str | None = None,
        *,
        within: Path | None = None,
    ) -> list[Judged]:
        """A text with no citations, against the notes. `file` is no evidence for itself."""
        notes, path = footnotes(text), file.resolve().as_posix()

        def in_notes(claim: Claim) -> Judged:
            passages = memory.search(claim.text[:1000], k=4 * _PASSAGES, within=within).passages
            others = [p for p in passages if not p.stale and not path.endswith(f"/{p.source}")]
            known = vocabulary(*(text for p in others for text in (p.title, p.text)))
            named = [
                (p.source, Evidence(p.text, (p.title, *p.headings, *p.parents), background=known))
                for p in others[:_PASSAGES]
            ]
            return self.among(claim, named)

        found = [
            Judged(claim, "unsupported", broken) if broken else in_notes(claim)
            for claim in claims(text, signature)
            if (broken := dangling(claim, notes)) or (claim.states and not is_own(claim))
        ]
        return list(filter(is_listed, found))
