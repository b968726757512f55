from typing import Annotated

from organism import Decision, Positional, Request


class StudyLogDecision(Decision):
    task: str | None = None


class StudyLogRequest(Request[StudyLogDecision]):
    title: Annotated[str, Positional] = "Today"
