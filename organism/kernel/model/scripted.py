"""A model for tests: it gives the replies that it was handed, and remembers what it was asked."""

import json
from collections import deque
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from organism.errors import ModelError
from organism.kernel.model.exchange import Listener, Message, Reply, Request
from organism.kernel.model.prompt import Prompt
from organism.kernel.model.usage import Usage


class ScriptedModel:
    """Each call takes the next reply: text, or for a structured call a mapping or a record.

    It stands where the SDK would, so a reply is checked, repaired and kept as a real one is.
    """

    name = "scripted"
    in_order = True
    """Consults that go side by side take turns at it, so that each gets the reply meant for it."""

    def __init__(self, *replies: str | Mapping[str, Any] | BaseModel | Exception) -> None:
        self.replies = deque(replies)
        """Those not yet given. An exception is raised in its turn."""
        self.prompts: list[Prompt] = []
        """One for each call. `user` is its last turn, and `examples` are the turns before."""

    @staticmethod
    def tool_call(tool: str, /, **arguments: Any) -> BaseModel:
        """A reply that calls a tool, for an agent that uses `ctx.model.tools`."""
        call = {"type": "tool_use", "id": f"call_{tool}", "name": tool, "input": arguments}
        return Reply(content=[call], stop="tool_use")

    def lack(self) -> str:
        return ""

    def send(self, request: Request, listener: Listener) -> tuple[Reply, Usage]:
        *earlier, last = map(_text, request.turns)
        pairs = tuple(zip(earlier[::2], earlier[1::2], strict=False))
        self.prompts.append(Prompt(request.system, last, pairs))
        if not self.replies:
            cause = f"The scripted model has no reply for call {len(self.prompts)}: {last[:200]!r}."
            raise ModelError(cause, "Give ScriptedModel one reply for each call.")
        given = self.replies.popleft()
        if isinstance(given, Exception):
            raise given
        if isinstance(given, Reply):
            return given, Usage(calls=1)
        if isinstance(given, BaseModel):
            given = given.model_dump(mode="json", by_alias=True)
        text = given if isinstance(given, str) else json.dumps(dict(given))
        listener.text(text)
        return Reply(content=[{"type": "text", "text": text}], stop="end_turn"), Usage(calls=1)


def _text(turn: Message) -> str:
    """Its words, or for a tool's result what the tool returned."""
    return "\n".join(str(block.get("text", block.get("content", ""))) for block in turn.content)
