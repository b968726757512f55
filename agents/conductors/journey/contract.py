from typing import Literal

from pydantic import Field

from organism import Checkpoint, Decision, MindView, Request, UserPath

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


class JourneyDecision(Decision):
    thread: str = ""
    step: StepName = "topic"
    reply: str = ""
    """Markdown: this turn's reply alone. It ends with one question."""
    options: list[str] = []
    """What the numbers choose, from 1. A long menu's reply shows one page of them."""
    article: UserPath | None = None
    """The article in hand."""
    asks: Checkpoint | None = None
    """At `confirm`: the question of the run that waits for the next reply."""
    ended: bool = False
    """The person has quit. The thread can still go on."""

    def show(self) -> str:
        if not self.reply:
            return super().show()
        return f"{self.reply}\n\n(To reply: brain journey --thread {self.thread} --say TEXT)"


class JourneyRequest(Request[JourneyDecision]):
    thread: str | None = Field(
        default=None,
        pattern=r"^[\w.:@-]{1,100}$",
        description="Go on with this thread, or start one of this name",
    )
    say: str | None = Field(default=None, max_length=10_000, description="Take one turn, and exit")

    def _repeats(self, mind: MindView) -> str | None:
        thread = mind.thread(self.thread) if self.thread else None
        return thread.run if thread and self.say in (None, thread.pending) else None
