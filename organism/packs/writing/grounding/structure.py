"""What a line's place in its note rules out: it is only a task, or stands under something else."""

import re
from collections.abc import Iterator

from organism.packs.writing.grounding.claims import Claim
from organism.packs.writing.grounding.evidence import Evidence, Span, content
from organism.packs.writing.grounding.exact import SURE, Fault

_STILL_TO_DO = re.compile(
    r"\b(?:to-?dos?|tasks?|plan(?:s|ned)?|intends?|means? to|(?:yet|still|needs?|remains?) to"
    r"|not yet|will|going to|next step)\b",
    re.IGNORECASE,
)
_LOOKS_BACK = re.compile(
    r"\b(?:was|were|had|used|said|old(?:er)?|once|former(?:ly)?|earlier|previous(?:ly)?|outdated"
    r"|original(?:ly)?|back (?:then|in)|(?:19|20)\d\d)\b",
    re.IGNORECASE,
)
OUTDATED = "Its source is marked as outdated."


def status_faults(claim: Claim, evidence: Evidence) -> Iterator[Fault]:
    """It gives as true today what only an outdated note says."""
    if evidence.outdated and not _LOOKS_BACK.search(claim.prose):
        yield Fault(OUTDATED)


def task_faults(claim: Claim, evidence: Evidence, wanted: frozenset[str]) -> Iterator[Fault]:
    """Most of a sentence comes from a task that is not done, and it does not say so."""
    tasks = [span for span in evidence.spans if span.undone]
    if not tasks or claim.task:
        return
    task = max(tasks, key=lambda span: len(span.terms & wanted))
    own, text = task.terms & wanted, task.text.casefold()
    facts = [span.terms & wanted for span in evidence.spans if not span.undone]
    elsewhere = any(own <= fact for fact in facts)
    rests_on_it = 2 * len(own) >= min(len(wanted), len(task.terms)) and not elsewhere
    only_there = own.difference(*facts) or len(own) > max(map(len, facts), default=0)
    # The task's own "will" or "plan" does not tell a reader that it is one.
    says_so = any(word.casefold() not in text for word in _STILL_TO_DO.findall(claim.prose))
    if rests_on_it and only_there and not says_so:
        yield Fault(
            f"The source has this only as a task that is not done: “{task.text}”", overruled_at=SURE
        )


def parent_faults(evidence: Evidence, wanted: frozenset[str], nearest: Span) -> Iterator[Fault]:
    """It puts a fragment under the item beside the one that the fragment stands under."""

    def terms(text: str) -> frozenset[str]:
        return frozenset(content(text, evidence.language))

    if not nearest.parents or 2 * len(nearest.terms & wanted) <= len(nearest.terms):
        return
    *above, parent = nearest.parents
    added = wanted - nearest.terms - terms(" ".join([*evidence.about, *above]))
    if not terms(parent) or terms(parent) & added:
        return
    for rival in evidence.spans:
        if [*rival.parents] != above or not rival.terms or not rival.terms <= added:
            continue
        under = [span for span in evidence.spans if span.parents == (*above, rival.text)]
        if under and not any(span.terms & nearest.terms & wanted for span in under):
            yield Fault(f"The source has this under “{parent}”, not under “{rival.text}”.")
            return
