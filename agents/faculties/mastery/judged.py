"""A grade by the model, for an answer that rules cannot settle."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from organism import FacultyContext, Prompt, Record, render

from .contract import MasteryOpinion, MasteryRequest

_PROMPTS = Path(__file__).with_name("prompts")


class Grade(Record):
    misunderstanding: str = Field(
        description="What the learner has wrong or left out, said to them. Empty if nothing"
    )
    verdict: Literal["correct", "incorrect", "unsure", "no_answer"]
    feedback: str = Field(min_length=1, description="One or two sentences, said to the learner")


def judged(request: MasteryRequest, ctx: FacultyContext) -> MasteryOpinion:
    def check(grade: Grade) -> None:
        if grade.verdict == "incorrect" and not grade.misunderstanding.strip():
            raise ValueError("An incorrect answer needs its misunderstanding named.")

    user = render(_PROMPTS / "answer.md", request=request)
    prompt = Prompt(system=render(_PROMPTS / "grade.md"), user=user, label="grade", effort="low")
    grade = ctx.model.structured(prompt, Grade, check=check)
    correct = {"correct": True, "incorrect": False}.get(grade.verdict)
    said = [grade.misunderstanding if correct is False else "", grade.feedback]
    feedback, attempted = " ".join(said).strip(), grade.verdict != "no_answer"
    return MasteryOpinion(correct=correct, attempted=attempted, feedback=feedback, by="model")
