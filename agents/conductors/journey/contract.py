from typing import Literal

from organism import TurnDecision, TurnRequest, UserPath

StepName = Literal[
    "notes",
    "topic",
    "subtopic",
    "action",
    "lesson",
    "instructions",
    "deliver",
    "folder",
    "confirm",
    "next",
]


class JourneyDecision(TurnDecision):
    step: StepName = "topic"
    options: list[str] = []
    """What the numbers choose, from 1. `choices` are the page of them that the reply shows."""
    article: UserPath | None = None
    """The article in hand."""

    def show(self) -> str:
        if not self.reply:
            return super().show()
        return f"{self.reply}\n\n(To reply: brain journey --thread {self.thread} --say TEXT)"


class JourneyRequest(TurnRequest[JourneyDecision]):
    pass
