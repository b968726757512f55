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
        command = f"brain journey --thread {self.thread} --turn {self.turn} --say TEXT"
        return f"{self.reply}\n\n(To reply: {command})"


class JourneyRequest(TurnRequest[JourneyDecision]):
    pass
