"""The questions that only a person may answer, as forms that the client shows them."""

from dataclasses import dataclass
from typing import Any

from mcp.types import ElicitRequestFormParams, ElicitResult

from organism.doors import conversation
from organism.errors import InputError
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
    turns: int = 0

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
        if _turns(brain, self.thread) != self.turns:
            cause = "The conversation moved on while the person was being asked."
            raise InputError(cause, "Their answer was not used. Send an empty prompt to go on.")
        decision: Decision = brain.start(conversation.request(brain, self.thread, text))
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
        return PersonQuestion(result.asks, result.run, result.thread, _turns(brain, result.thread))
    return None


def for_a_person(checkpoint: Checkpoint) -> bool:
    return checkpoint.person_only


def _turns(brain: Brain, thread: str) -> int:
    found = brain.history.thread(thread)
    return found.turns if found else 0
