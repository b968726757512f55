"""The questions that only a person may answer, as forms that the client shows them."""

from dataclasses import dataclass
from typing import Any

from mcp.types import ElicitRequestFormParams, ElicitResult

from organism.doors import conversation
from organism.errors import InputError, StaleError
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.kernel.contract import Checkpoint, Decision, Result
from organism.kernel.conversation import TurnDecision

ORIGIN = "mcp:elicitation"


@dataclass(frozen=True)
class PersonQuestion:
    checkpoint: Checkpoint
    run: str
    thread: str | None = None
    """Set when a conversation relays the question: its answer is then the thread's next turn."""
    turn: int | None = None

    def form(self) -> ElicitRequestFormParams:
        asked = self.checkpoint
        field: dict[str, Any] = {"type": "string", "title": "Your answer"}
        if asked.options:
            field["enum"] = asked.options
        return ElicitRequestFormParams(
            message=f"{asked.question}\n\nFile: {asked.file}" if asked.file else asked.question,
            requested_schema={
                "type": "object",
                "properties": {"answer": field},
                "required": ["answer"],
            },
        )

    def answer_in(self, response: object) -> str | None:
        """None if the person dismissed the form, or the client sent what it did not offer."""
        if not isinstance(response, ElicitResult) or response.action != "accept":
            return None
        text, options = (response.content or {}).get("answer"), self.checkpoint.options
        return text if isinstance(text, str) and (text in options or not options) else None

    def settle(self, brain: Brain, text: str) -> Decision:
        if self.thread is None:
            return brain.resume(self.run, Reply(text, ORIGIN, self.checkpoint.id))
        try:
            decision: Decision = brain.start(
                conversation.request(brain, self.thread, text, self.turn)
            )
        except StaleError as error:
            cause = "The conversation moved on while the person was being asked."
            mend = "Their answer was not used. Send an empty prompt to go on."
            raise InputError(cause, mend) from error
        return decision


def in_result(brain: Brain, result: Result) -> PersonQuestion | None:
    if not isinstance(result, Decision):
        return None
    if result.checkpoint:
        return (
            PersonQuestion(result.checkpoint, result.run)
            if for_a_person(result.checkpoint)
            else None
        )
    if isinstance(result, TurnDecision) and result.asks and for_a_person(result.asks):
        turn = result.turn or conversation.last_turn(brain, result.thread)[0]
        return PersonQuestion(result.asks, result.run, result.thread, turn)
    return None


def for_a_person(checkpoint: Checkpoint) -> bool:
    return checkpoint.person_only
