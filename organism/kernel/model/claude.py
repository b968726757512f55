"""Claude, or any server that speaks the Messages API, through the anthropic SDK."""

import os
import random
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from organism.errors import InputError, ModelError
from organism.kernel.interrupt import relayed, sleep
from organism.kernel.model.connection import OpenReply, client
from organism.kernel.model.exchange import Json, Listener, Message, Reply, Request
from organism.kernel.model.failures import ADDRESS, LATER, NoEffort, Passing, diagnose, quotable
from organism.kernel.model.shapes import enforceable
from organism.kernel.model.usage import Usage

if TYPE_CHECKING:
    from anthropic import Anthropic
    from anthropic.types import Message as Received

DEFAULT_MODEL = "claude-sonnet-5"
DEFAULT_ADDRESS = "https://api.anthropic.com"
TRIES = 3
TRIES_WHEN_BUSY = 8
PAUSES = 3
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60

_CACHED = {"type": "ephemeral"}
# The SDK trusts the stream, so events that are malformed or out of order raise these.
_MALFORMED = (ValueError, TypeError, RuntimeError, LookupError, AttributeError, AssertionError)


class Claude:
    def __init__(self, timeout_seconds: float) -> None:
        self.name = os.environ.get("ANTHROPIC_MODEL", "").strip() or DEFAULT_MODEL
        self._key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
        self._address = os.environ.get("ANTHROPIC_BASE_URL", "").strip() or DEFAULT_ADDRESS
        self._timeout = timeout_seconds
        # A local server may take effort for an order to think, which its model cannot.
        self._takes_effort = "claude" in self.name

    def lack(self) -> str:
        return "" if self._key else "ANTHROPIC_API_KEY is not set."

    def send(self, request: Request, listener: Listener) -> tuple[Reply, Usage]:
        content: list[Json] = []
        total = Usage()
        try:
            for _ in range(PAUSES + 1):
                # A paused turn goes on once it is sent back as it came.
                asked = (
                    request.then(Message(role="assistant", content=content)) if content else request
                )
                reply, usage = self._persist(asked, total, listener)
                content, total = content + reply.content, total + usage
                if reply.stop != "pause_turn":
                    break
        except BaseException:
            listener.wasted(total)
            raise
        return reply.model_copy(update={"content": content}), total

    @property
    def _client(self) -> "Anthropic":
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(
                "ANTHROPIC_API_KEY holds a character that no key has.",
                "Copy the key again, without quotes or line breaks.",
            )
        if not _is_address(self._address):
            raise InputError(
                "ANTHROPIC_BASE_URL is not a web address.",
                "Give its scheme, host and port, as in http://127.0.0.1:11434.",
            )
        return client(self._key, self._address, self._timeout)

    def _body(self, request: Request, max_tokens: int) -> Json:
        messages = [turn.model_dump() for turn in request.turns]
        body: Json = {"model": self.name, "max_tokens": max_tokens, "messages": messages}
        if request.system.strip():
            body["system"] = [{"type": "text", "text": request.system, "cache_control": _CACHED}]
        # Writing to the cache costs extra, so only what will be sent again is marked:
        # a tool loop's whole history, or the examples before the question.
        if request.tools:
            body |= {"tools": _strict(request.tools), "cache_control": _CACHED}
        elif len(messages) > 2 and messages[-1]["role"] == "user":
            messages[-2]["content"][-1]["cache_control"] = _CACHED
        output: Json = {"effort": request.effort} if request.effort and self._takes_effort else {}
        if request.shape and enforceable(request.shape):
            from anthropic import transform_schema

            output["format"] = {"type": "json_schema", "schema": transform_schema(request.shape)}
        return body | {"output_config": output} if output else body

    def _persist(self, request: Request, so_far: Usage, listener: Listener) -> tuple[Reply, Usage]:
        tried, waited = 0, 0.0
        while True:
            body = self._body(request, listener.allowance(request, so_far))
            try:
                return self._try(body, listener)
            except NoEffort:
                if "effort" not in body.get("output_config", {}):
                    raise
                self._takes_effort = False
            except Passing as failure:
                wait = _wait(failure, tried)
                tried += 1
                if wait > LONGEST_WAIT_SECONDS:
                    cause = f"{failure.cause} It asks for a wait of {wait:,.0f} seconds."
                    raise ModelError(cause, "Try again after that.") from None
                patient = failure.busy and tried < TRIES_WHEN_BUSY and waited < LONGEST_WAIT_SECONDS
                if tried >= TRIES and not patient:
                    cause = f"{failure.cause} Gave up after {tried} tries."
                    raise ModelError(cause, failure.mend) from None
                listener.status(f"{failure.cause} Starting the reply again in {wait:.2g} s.")
                sleep(wait)
                waited += wait

    def _try(self, body: Json, listener: Listener) -> tuple[Reply, Usage]:
        message = None
        try:
            with closing(OpenReply()) as line:
                for snapshot, text in relayed(self._stream(body, line)):
                    message = snapshot
                    if text:
                        listener.text(text)
            if message is None:
                raise Passing("The server's answer held no message.", ADDRESS)
            if message.stop_reason is None:
                raise Passing("The model's reply broke off before its end.", LATER)
        except BaseException:
            if message is not None:
                listener.wasted(_usage(message))
            raise
        reason = quotable(_reason(message), self._key)
        reply = Reply(content=_content(message), stop=message.stop_reason, reason=reason)
        return reply, _usage(message)

    def _stream(self, body: Json, line: OpenReply) -> Iterator[tuple["Received", str]]:
        """The message so far and its newest text. A listener's own errors never pass here."""
        client = self._client
        import anthropic

        # No error is chained: the SDK's errors hold the request, and so the key.
        try:
            with client.messages.stream(**body) as stream, line.of(stream.response):
                for event in stream:
                    yield (
                        stream.current_message_snapshot,
                        event.text if event.type == "text" else "",
                    )
        except anthropic.APIStatusError as error:
            raise diagnose(error, self.name, self._key) from None
        except anthropic.APITimeoutError:
            raise Passing(
                f"The model was silent for {self._timeout:g} seconds.",
                "Try again. For a slow model, raise `timeout_seconds` under [model] in brain.toml.",
            ) from None
        except anthropic.APIConnectionError:
            host = urlsplit(self._address).netloc.rpartition("@")[2]
            raise Passing(f"The connection to {host} failed.", ADDRESS) from None
        except (anthropic.APIError, *_MALFORMED):
            raise Passing("The server's answer was not a valid message stream.", ADDRESS) from None


def _wait(failure: Passing, tried: int) -> float:
    if failure.wait is not None:
        return failure.wait
    # Uneven when busy, so that runs which were turned away together do not come back together.
    growth = 2.0**tried * random.uniform(1, 1.25) if failure.busy else 4.0**tried
    return min(FIRST_WAIT_SECONDS * growth, LONGEST_WAIT_SECONDS)


def _strict(tools: list[Json]) -> list[Json]:
    """Have the API hold arguments to their schemas, for as many tools as it can."""
    from anthropic import transform_schema

    held: list[Json] = []
    declared = []
    for tool in tools:
        if (schema := tool.get("input_schema")) and enforceable(*held, schema):
            held.append(schema)
            tool = tool | {"strict": True, "input_schema": transform_schema(schema)}
        declared.append(tool)
    return declared


def _reason(message: "Received") -> str:
    details = (getattr(message.stop_details, name, None) for name in ("category", "explanation"))
    return ": ".join(filter(None, details))


def _is_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _content(message: "Received") -> list[Json]:
    """The blocks in the form in which the API takes them back. It refuses empty text."""
    blocks: list[Json] = []
    for block in message.content:
        if block.type != "text":
            blocks.append(block.to_dict(mode="json", exclude_none=True, warnings=False))
        elif blocks and blocks[-1]["type"] == "text":
            blocks[-1]["text"] += block.text
        elif block.text.strip():
            blocks.append({"type": "text", "text": block.text})
    return blocks


def _usage(message: "Received") -> Usage:
    def count(name: str) -> int:
        return getattr(message.usage, name, None) or 0  # Local servers leave counts out.

    return Usage(
        calls=1,
        input_tokens=count("input_tokens"),
        output_tokens=count("output_tokens"),
        cache_read_tokens=count("cache_read_input_tokens"),
        cache_write_tokens=count("cache_creation_input_tokens"),
    )
