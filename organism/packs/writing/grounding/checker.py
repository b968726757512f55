"""The one way in to the checker, for agents and for Heart's checks: the rules, then the model."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Protocol, TypeVar

from organism import BrainError, MemoryView
from organism.entailment import Entailment
from organism.packs.writing.grounding import reading
from organism.packs.writing.grounding.claims import Claim, claims, single
from organism.packs.writing.grounding.corrected import with_corrections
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
from organism.packs.writing.grounding.evidence import Evidence, content, vocabulary
from organism.packs.writing.grounding.meaning import is_readable, read
from organism.packs.writing.grounding.support import CLOSE
from organism.packs.writing.grounding.unmarked import unsourced, vouched_for
from organism.packs.writing.text.parsed import parse

_PASSAGES = 5
_FEWEST_SHARED = 3
_ABSENT = "Nothing like it was found in the notes."

T = TypeVar("T")


class HasEntailment(Protocol):
    """An agent's context, a check's subject, or a view's context."""

    @property
    def entailment(self) -> Entailment | None: ...


class Checker:
    def __init__(self, services: HasEntailment) -> None:
        self._services = services
        self.failure: BrainError | None = None
        """Why the entailment model read nothing, if it was needed and is not turned off."""

    def against(self, claim: Claim | str, evidence: Evidence) -> Judged:
        """One sentence against the evidence that it cites."""
        judged = compared(single(claim) if isinstance(claim, str) else claim, evidence)
        return (is_readable(judged) and self._with_model(partial(read, judged))) or judged

    def among(self, claim: Claim, candidates: Iterable[tuple[str, Evidence]]) -> Judged:
        """One sentence that cites nothing, against named texts that might bear on it."""
        named = list(candidates)
        by_rules = sought(claim, named, _lack(claim, named))
        return self._with_model(partial(reading.uncited, by_rules, named, named)) or by_rules

    def article(
        self, text: str, sources: Sources | None, signature: str | None = None
    ) -> list[Judged]:
        """All that a reader sees of an article, against what it cites."""
        found = sources and self._with_model(partial(reading.article, text, sources, signature))
        found = found if isinstance(found, list) else judge(text, sources, signature)
        return with_corrections(found)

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
        article, path = parse(text, signature), file.resolve().as_posix()
        said = claims(text, signature)

        @cache
        def near(words: str) -> list[tuple[str, Evidence]]:
            passages = memory.search(words[:1000], k=4 * _PASSAGES, within=within).passages
            others = [p for p in passages if not p.stale and not path.endswith(f"/{p.source}")]
            known = vocabulary(*(text for p in others for text in (p.title, p.text)))
            return [(p.source, Evidence.of([p], known)) for p in others[:_PASSAGES]]

        def judged(claim: Claim) -> Judged | None:
            if broken := dangling(claim, article.footnotes):
                return Judged(claim, "unsupported", broken)
            if claim.states:
                return self.among(claim, near(claim.text))
            if claim.is_exact:
                # A title's words find little, so the passages behind the body count too.
                behind = (pair for each in said if each.states for pair in near(each.text))
                known = [evidence for _, evidence in (*near(claim.text), *behind)]
                if reasons := unsourced(claim, [*known, vouched_for(said)], article):
                    return Judged(claim, "uncited", reasons)
            return self._with_model(partial(reading.aside, claim, partial(near, claim.text)))

        found = (judged(claim) for claim in said if not is_own(claim))
        return with_corrections([each for each in found if each and is_listed(each)])

    def why_unread(self) -> tuple[str, str]:
        """The cause and its mend, for a sentence whose meaning the local model did not read."""
        if self.failure:
            return self.failure.cause, self.failure.mend
        if not self._services.entailment:
            return "The entailment model is turned off.", "See [entailment] in brain.toml."
        return "The entailment model reads only English.", "Read them beside their sources."

    def _with_model(self, ask: Callable[[Entailment], T]) -> T | None:
        """None if there is no model. Then the rules' verdicts stand."""
        if self.failure or not (model := self._services.entailment):
            return None
        try:
            return ask(model)
        except BrainError as error:
            self.failure = error
            return None


def _lack(claim: Claim, named: Sequence[tuple[str, Evidence]]) -> str:
    """Why it is uncited. A fact with a remark added is not "nothing like" its note."""
    for name, evidence in named:
        said = frozenset(content(claim.text, evidence.language))
        for span in evidence.nearest(said, 1, claim.text):
            if len(span.terms & said) >= max(_FEWEST_SHARED, CLOSE * len(span.terms)):
                shown = " / ".join(span.shown.splitlines())
                return f"No note bears out all of it. {name} says: “{shown}”"
    return _ABSENT
