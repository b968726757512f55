"""Fit a prompt and its reply into the model's window without asking a server to count."""

import json
import math

from organism.kernel.model.exchange import Json, Request
from organism.settings import ModelSettings

# Claude takes about this many characters a token. Counting bytes allows for other scripts.
BYTES_PER_TOKEN = 2.5
TOKENS_PER_TURN = 8


class Window:
    def __init__(self, settings: ModelSettings) -> None:
        self.size = settings.context_tokens
        self.longest_reply = settings.max_tokens
        self._reserve = min(settings.max_tokens, self.size // 3)

    def room(self, request: Request) -> int:
        return int(max(0, self.size - self._reserve - tokens(request)) * BYTES_PER_TOKEN)

    def fits(self, request: Request) -> bool:
        # Half of the reserve may go to what `room` cannot see: a schema, tags, a repair.
        return self.size - tokens(request) >= self._reserve // 2

    def allowance(self, request: Request) -> int:
        return min(self.longest_reply, self.size - tokens(request))


def tokens(request: Request) -> int:
    """An estimate. The reply's shape is not added: the system text spells it out."""
    parts = [request.system, *map(_words, request.tools)]
    parts += [_words(block) for turn in request.turns for block in turn.content]
    size = sum(len(part.encode("utf-8", "replace")) for part in parts)
    return math.ceil(size / BYTES_PER_TOKEN) + TOKENS_PER_TURN * (len(request.turns) + 1)


def _words(block: Json) -> str:
    if block.get("type") == "text":
        return str(block["text"])
    return json.dumps(block, ensure_ascii=False)
