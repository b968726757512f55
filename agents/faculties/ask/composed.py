"""An answer by the model, in which code finds each sentence's evidence in its passage."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from organism import FacultyContext, ModelError, Passage, Prompt, Record, render
from organism.text.markdown import plain
from organism.text.quotes import stands_in
from organism.text.sentences import sentences

_PROMPTS = Path(__file__).with_name("prompts")
_ROOM_FOR_THE_SHAPE = 1200


class Claim(Record):
    passage: int = Field(description="The number of the passage that supports the sentence")
    evidence: str = Field(min_length=8, description="The supporting words, copied exactly")
    sentence: str = Field(min_length=1, description="One sentence of the answer, with no mark")


class Answer(Record):
    claims: list[Claim] = Field(max_length=8, description="Empty if the passages do not answer")


def composed(
    ctx: FacultyContext, question: str, passages: Sequence[Passage]
) -> list[tuple[str, int]]:
    """Each sentence, with the index of its passage."""

    def asking(given: Sequence[Passage]) -> Prompt:
        user = render(_PROMPTS / "question.md", question=question, passages=given)
        return Prompt(system=render(_PROMPTS / "answer.md"), user=user, label="answer")

    while passages and ctx.model.room(asking(passages)) < _ROOM_FOR_THE_SHAPE:
        passages = passages[:-1]
    if not passages:
        raise ModelError("no passage fits in its window")

    def check(answer: Answer) -> None:
        for claim in answer.claims:
            if not 1 <= claim.passage <= len(passages):
                raise ValueError(f"There is no passage {claim.passage}.")
            text = passages[claim.passage - 1].text
            if not any(w and stands_in(w, text) for w in (claim.evidence, plain(claim.evidence))):
                raise ValueError(f"Passage {claim.passage} does not say: {claim.evidence}")

    answer = ctx.model.structured(asking(passages), Answer, check=check)
    return [
        (sentence.text, claim.passage - 1)
        for claim in answer.claims
        for sentence in sentences(claim.sentence)
    ]
