"""Teaching by the model. Code finds each question's evidence, and strikes out talk of progress."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import Field

from organism import ConductorContext, ModelError, Prompt, Record, render
from organism.packs.learning.cards import Question
from organism.text.markdown import plain
from organism.text.quotes import fold

from .excerpt import Excerpt, says
from .outline import shown
from .progress_claims import CODE, without_progress
from .state import Stop

_PROMPTS = Path(__file__).with_name("prompts")
_ROOM_FOR_THE_SHAPE = 1500
_SHORTEST = 200
_LONGEST_ANSWER = 1000


class Quiz(Record):
    question: str = Field(min_length=8, description="Ends with its only question mark")
    reference: str = Field(min_length=1, description="The right answer, in a sentence or two")
    passage: int = Field(description="The number of the passage that the answer rests on")
    evidence: str = Field(min_length=8, description="The words that show it, copied exactly")


class Teaching(Quiz):
    explanation: str = Field(min_length=1, description="Markdown, read before the question")


class Simpler(Record):
    explanation: str = Field(min_length=1, description="Markdown")


class Reteaching(Teaching):
    misunderstanding: str = Field(min_length=1, description="What the answer got wrong or lacked")


Q = TypeVar("Q", bound=Quiz)


def teach(
    ctx: ConductorContext, stop: Stop, excerpts: Sequence[Excerpt], voice: str
) -> tuple[str, Question]:
    reply, question = _compose(ctx, Teaching, "explain", stop, excerpts, voice=voice)
    return without_progress(reply.explanation), question


def reteach(
    ctx: ConductorContext, stop: Stop, excerpts: Sequence[Excerpt], voice: str, answer: str
) -> tuple[str, Question]:
    reply, question = _compose(ctx, Reteaching, "again", stop, excerpts, voice=voice, answer=answer)
    return without_progress(f"{reply.misunderstanding}\n\n{reply.explanation}"), question


def simpler(ctx: ConductorContext, question: Question, excerpts: Sequence[Excerpt]) -> str:
    prompt, _ = _prompt(ctx, render(_PROMPTS / "simpler.md"), excerpts, [question], None)
    return without_progress(ctx.model.structured(prompt, Simpler).explanation)


def across(
    ctx: ConductorContext, stop: Stop, excerpts: Sequence[Excerpt], earlier: Sequence[Question]
) -> Question:
    return _compose(ctx, Quiz, "check", stop, excerpts, earlier=earlier)[1]


def _compose(
    ctx: ConductorContext,
    shape: type[Q],
    job: str,
    stop: Stop,
    excerpts: Sequence[Excerpt],
    *,
    voice: str = "",
    answer: str | None = None,
    earlier: Sequence[Question] = (),
) -> tuple[Q, Question]:
    earlier = [*earlier, *filter(None, [stop.question])]
    system = render(_PROMPTS / f"{job}.md", voice=voice)
    prompt, excerpts = _prompt(ctx, system, excerpts, earlier, answer)

    def check(quiz: Quiz) -> None:
        _evidence(quiz, excerpts)
        prose = CODE.sub("", _asked(quiz))
        if prose.count("?") != 1 or not prose.endswith("?"):
            raise ValueError("The question must end with its only question mark.")
        if any(fold(_asked(quiz)) == fold(question.text) for question in earlier):
            raise ValueError("That question has been asked. Ask a different one.")

    reply = ctx.model.structured(prompt, shape, check=check)
    passage, evidence = excerpts[reply.passage - 1].passage, _evidence(reply, excerpts)
    return reply, Question(
        kind="open",
        text=_asked(reply),
        answer=without_progress(reply.reference) or evidence,
        topic=stop.topic,
        subtopic=stop.subtopic,
        passage=passage.id,
        source=passage.source,
        evidence=evidence,
    )


def _prompt(
    ctx: ConductorContext,
    system: str,
    excerpts: Sequence[Excerpt],
    earlier: Sequence[Question],
    answer: str | None,
) -> tuple[Prompt, Sequence[Excerpt]]:
    """With the excerpts that it holds: as many as fit the model's window."""

    def asking(longest: int) -> Prompt:
        user = render(
            _PROMPTS / "passages.md",
            passages=[_for_prompt(excerpt, longest) for excerpt in excerpts],
            earlier=earlier,
            answer=answer and answer[:_LONGEST_ANSWER],
        )
        return Prompt(system=system, user=user, label="lesson", effort="medium")

    longest = max(len(shown([excerpt])) for excerpt in excerpts)
    while ctx.model.room(asking(longest)) < _ROOM_FOR_THE_SHAPE:
        if longest > _SHORTEST:
            longest = longest * 2 // 3
        elif excerpts[1:]:
            excerpts = excerpts[::2]
        else:
            mend = "Use a model with a larger window, a shorter persona, or --no-model."
            raise ModelError("No passage of this lesson fits in the model's window.", mend)
    return asking(longest), excerpts


def _for_prompt(excerpt: Excerpt, longest: int) -> str:
    """The model sees what a learner would, so it cannot teach an open task or an aside."""
    return excerpt.passage.model_copy(update={"text": shown([excerpt])[:longest]}).for_prompt()


def _asked(quiz: Quiz) -> str:
    return without_progress(re.sub("[？؟]", "?", quiz.question))


def _evidence(quiz: Quiz, excerpts: Sequence[Excerpt]) -> str:
    if not 1 <= quiz.passage <= len(excerpts):
        raise ValueError(f"There is no passage {quiz.passage}.")
    for words in (quiz.evidence.strip(), plain(quiz.evidence)):
        if says([excerpts[quiz.passage - 1].passage], words):
            return words
    raise ValueError(f"Passage {quiz.passage} does not say: {quiz.evidence}")
