from typing import Literal, Self

from pydantic import Field, model_validator

from organism import Opinion, Record, Request
from organism.packs.learning.cards import Card

_LONGEST = 10_000


class Progress(Record):
    topic: str
    subtopic: str
    cards: int = 0
    answered: int = 0
    """The others were only shown, or skipped."""
    known: int = 0
    """Last answered well."""
    weak: int = 0
    """Last missed, or found hard."""
    due: int = 0


class MasteryOpinion(Opinion):
    correct: bool | None = None
    """For a graded answer. None when unsure."""
    attempted: bool = True
    """False if the model took it for no answer at all, such as a question."""
    feedback: str = ""
    by: Literal["model", "rules"] | None = None
    """What graded the answer."""
    notice: str | None = None
    progress: list[Progress] = []
    due: int = 0
    cards: list[Card] | None = None
    """The cards that are due, when they were asked for."""
    anki: str | None = None

    def favourable(self) -> bool:
        return self.correct is not False

    def show(self) -> str:
        if self.by:
            return "\n".join(filter(None, [self.feedback, self.notice]))
        if self.anki is not None:
            return self.anki
        if not self.progress:
            return "No cards yet. Each question in a lesson becomes one: start with `brain`."
        due = f"{self.due} due: `brain` reviews {'it' if self.due == 1 else 'them'}."
        listed = _table(self.progress) if self.cards is None else _listing(self.cards)
        return "\n\n".join(filter(None, [listed, due if self.due else "Nothing is due."]))


class MasteryRequest(Request[MasteryOpinion]):
    question: str = Field(
        default="", max_length=_LONGEST, description="Grade an answer to this question"
    )
    reference: str = Field(default="", max_length=_LONGEST, description="The right answer")
    answer: str = Field(default="", max_length=_LONGEST, description="The answer to grade")
    options: list[str] = Field(
        default=[], max_length=26, description="The choices that were shown, in order"
    )
    terms: list[str] = Field(
        default=[], description="Other terms of the subject, which never pass as a typo"
    )
    due: bool = Field(default=False, description="List the cards that are due")
    anki: bool = Field(default=False, description="Print the cards as a file that Anki imports")

    @model_validator(mode="after")
    def _one_job(self) -> Self:
        grading = self.question or self.reference or self.answer or self.options
        if grading and not self.reference.strip():
            raise ValueError("grading needs the right answer, as `reference`")
        if grading and (self.due or self.anki):
            raise ValueError("`due` and `anki` list cards, so give them without an answer to grade")
        return self


def _table(progress: list[Progress]) -> str:
    lines = [f"{'cards':>5}{'answered':>10}{'known':>7}{'weak':>6}{'due':>5}"]
    topic = None
    for row in progress:
        # Names go last: no font agrees on the width of every script.
        if row.topic != topic:
            topic = row.topic
            lines.append(f"{'':35}{topic}")
        counts = f"{row.cards:5}{row.answered:10}{row.known:7}{row.weak:6}{row.due:5}"
        lines.append(f"{counts}    {row.subtopic}")
    return "\n".join(lines)


def _listing(cards: list[Card]) -> str:
    return "\n".join(
        f"{card.due.astimezone():%Y-%m-%d}  {card.question.topic} > {card.question.subtopic}\n"
        f"    {' '.join(card.question.text.split())}"
        for card in cards
    )
