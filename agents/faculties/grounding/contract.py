from collections import Counter
from textwrap import fill
from typing import Annotated, Literal

from pydantic import Field

from organism import Opinion, Positional, Record, Refers, Request, UserPath

Verdict = Literal["unsupported", "doubtful", "uncited", "supported", "voice"]
Judge = Literal["rules", "nli", "model"]
_TALLY = {
    "supported": "supported",
    "unread": "with matching words but unchecked meaning",
    "voice": "in the author's voice",
    **{name: name for name in ("uncited", "doubtful", "unsupported")},
}


class GroundedSentence(Record):
    text: str
    line: int
    place: str = "paragraph"
    """Or `title`, `caption`, `table row` and so on."""
    verdict: Verdict
    """`voice` is the author's opinion, joke or advice, which needs no source."""
    reasons: list[str] = []
    """Claude's begin with `Model: `, and the entailment model's with `NLI: `."""
    judged_by: list[Judge] = []
    """Who found fault with it. Empty if nobody did."""
    checked_by: list[Judge] = []
    """Who read it. The rules compare words; only the others read meaning."""
    unread: bool = False
    """No check objects, but it is reworded and nothing read its meaning."""
    sources: list[str] = []
    """The ids of the sources that it cites, or the path of the note that it was checked against."""
    evidence: str = ""
    """The part of those sources that is nearest to it."""

    @property
    def flagged(self) -> bool:
        return self.verdict not in ("supported", "voice")


class GroundingOpinion(Opinion):
    verdict: Verdict
    """The worst of the sentences'."""
    score: float
    """From 0 to 1. Higher is better supported."""
    sentences: list[GroundedSentence] = []
    """Those that state something. A title, heading or question is listed only with a fault."""
    unjudged: int = 0
    """The reworded sentences on which the model was asked to rule, and failed to."""
    notice: str | None = None

    def favourable(self) -> bool:
        return self.verdict != "unsupported"

    def show(self) -> str:
        parts = [_finding(each) for each in self.sentences if each.flagged]
        counts = Counter("unread" if each.unread else each.verdict for each in self.sentences)
        tally = ", ".join(f"{counts[name]} {said}" for name, said in _TALLY.items() if counts[name])
        parts.append(f"Sentences: {tally}. Score {self.score:.2f}." if tally else "")
        return "\n\n".join(part for part in (*parts, self.notice) if part)


class GroundingRequest(Request[GroundingOpinion]):
    file: Annotated[UserPath | None, Positional, Refers("article", needed=True)] = Field(
        default=None, description="An article, a draft, or any Markdown file"
    )
    claim: str | None = Field(
        default=None, max_length=20_000, description="A claim, in place of a file"
    )
    evidence: str | None = Field(
        default=None, max_length=1_000_000, description="The text to check the claim against"
    )


def _finding(sentence: GroundedSentence) -> str:
    lines = [f"“{sentence.text}”", *(f"- {reason}" for reason in sentence.reasons)]
    lines += [f"Nearest: “{sentence.evidence}”"] if sentence.evidence else []
    body = [fill(line, 96, initial_indent="  ", subsequent_indent="    ") for line in lines]
    return "\n".join([f"Line {sentence.line}: {sentence.verdict}", *body])
