"""The seam between the model service and whatever answers it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import Field

from organism.kernel.model.prompt import Effort, Prompt
from organism.kernel.model.usage import Usage
from organism.record import Record

Json = dict[str, Any]
Emit = Callable[[str, Json], None]


class Message(Record):
    role: str
    content: list[Json]
    """Blocks as the Messages API spells them, so that thinking goes back exactly as it came."""


def said(role: str, text: str) -> Message:
    return Message(role=role, content=[{"type": "text", "text": encodable(text)}])


def encodable(text: str) -> str:
    """Undecodable file names carry lone surrogates, which no request can hold."""
    return text.encode("utf-8", "replace").decode("utf-8")


class Request(Record):
    """All that decides a reply, and so all that a kept call is found by."""

    system: str
    turns: list[Message]
    shape: Json | None = None
    """The JSON schema of the reply."""
    tools: list[Json]
    effort: Effort | None = Field(None, exclude=True)
    """Not part of a kept call's name: a reply that was paid for is good at any effort."""

    @classmethod
    def of(cls, prompt: Prompt) -> "Request":
        pairs = [(said("user", user), said("assistant", reply)) for user, reply in prompt.examples]
        turns = [*(turn for pair in pairs for turn in pair), said("user", prompt.user)]
        if not all(turn.content[0]["text"].strip() for turn in turns):
            raise ValueError("A prompt's user text and examples must not be empty.")
        return cls(system=encodable(prompt.system), turns=turns, tools=[], effort=prompt.effort)

    def then(self, *turns: Message) -> "Request":
        return self.model_copy(update={"turns": [*self.turns, *turns]})


class Reply(Record):
    content: list[Json]
    stop: str
    reason: str = ""
    """Why the model declined, if it did and the server says."""

    @property
    def text(self) -> str:
        return "".join(block["text"] for block in self.content if block["type"] == "text")

    @property
    def tool_calls(self) -> list[Json]:
        return [block for block in self.content if block["type"] == "tool_use"]


@dataclass(frozen=True)
class Listener:
    """What a backend reports, and asks, while it works."""

    text: Callable[[str], None]
    status: Callable[[str], None]
    wasted: Callable[[Usage], None]
    """Tokens that were paid for and gave no reply."""
    allowance: Callable[[Request, Usage], int]
    """The longest reply for the next try, given what the unfinished turn has cost so far."""


class Backend(Protocol):
    @property
    def name(self) -> str: ...

    def lack(self) -> str:
        """What keeps it from answering, in a sentence; empty if nothing does."""

    def send(self, request: Request, listener: Listener) -> tuple[Reply, Usage]:
        """A reply that reached its stop reason, whichever that is, or a `BrainError`."""


class KeptCalls(Protocol):
    """A run's finished calls. A key's latest put counts; the run's usage is the sum of all."""

    def get(self, key: str) -> str | None: ...

    def put(self, key: str, reply: str, usage: Usage) -> None: ...
