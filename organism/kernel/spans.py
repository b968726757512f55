"""OpenTelemetry spans, by its GenAI conventions. The library is used only if already imported."""

import json
import os
import sys
from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from organism.kernel.model.usage import Usage

if TYPE_CHECKING:
    from organism.kernel.model.exchange import Json, Reply, Request

CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_FINISH = {"end_turn": "stop", "stop_sequence": "stop", "max_tokens": "length"}
_FINISH |= {"tool_use": "tool_call", "refusal": "content_filter"}


class TraceSpan:
    """Does nothing unless a tracer provider has been set, which takes importing the library."""

    def __init__(self, name: str, attributes: dict[str, Any], kind: str = "INTERNAL") -> None:
        self._begin = name, attributes, kind
        self._span: Any = None

    def __enter__(self) -> Self:
        # Its last name, since another thread may be half-way through importing it.
        if hasattr(trace := sys.modules.get("opentelemetry.trace"), "__all__"):
            assert trace
            if not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
                name, attributes, kind = self._begin
                self._current = trace.get_tracer("organism").start_as_current_span(
                    name, kind=trace.SpanKind[kind], attributes=attributes
                )
                self._span = self._current.__enter__()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        if self._span is not None:
            if isinstance(error, Exception):  # A pause or a cancellation is no failure.
                self.fail(error)
            # It is not told of the error, whose message it would record.
            self._current.__exit__(None, None, None)

    def set(self, attributes: dict[str, Any]) -> None:
        if self._span is not None:
            self._span.set_attributes(attributes)

    def content(self, name: str, value: Callable[[], object]) -> None:
        """For whatever may quote the notes."""
        if self._shows_content():
            self.set({name: json.dumps(value(), ensure_ascii=False)})

    def fail(self, error: BaseException) -> None:
        if self._span is not None:
            from opentelemetry.trace import StatusCode

            self.set({"error.type": type(error).__name__})
            self._span.set_status(StatusCode.ERROR, str(error) if self._shows_content() else None)

    def _shows_content(self) -> bool:
        if self._span is None:
            return False
        return os.environ.get(CONTENT, "").lower() in ("true", "span_only", "span_and_event")


def of_agent(name: str, tier: str) -> TraceSpan:
    facts = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}
    facts |= {"gen_ai.provider.name": "organism", "organism.tier": tier}
    return TraceSpan(f"invoke_agent {name}", facts)


def of_tool(name: str, call: str) -> TraceSpan:
    facts = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
    return TraceSpan(f"execute_tool {name}", facts | {"gen_ai.tool.call.id": call})


def of_call(model: str, request: "Request", label: str) -> TraceSpan:
    facts = {"gen_ai.operation.name": "chat", "gen_ai.provider.name": "anthropic"}
    facts |= {"gen_ai.request.model": model}
    facts |= {"gen_ai.output.type": "json" if request.shape else "text"}
    return TraceSpan(
        f"chat {model}", facts | ({"gen_ai.prompt.name": label} if label else {}), "CLIENT"
    )


def end_call(span: TraceSpan, request: "Request", reply: "Reply", usage: Usage) -> None:
    finish = _FINISH.get(reply.stop, reply.stop)
    span.set(
        {
            "gen_ai.response.finish_reasons": [finish],
            # The conventions count cached tokens as input, and Anthropic does not.
            "gen_ai.usage.input_tokens": usage.tokens - usage.output_tokens,
            "gen_ai.usage.output_tokens": usage.output_tokens,
            "gen_ai.usage.cache_read.input_tokens": usage.cache_read_tokens,
            "gen_ai.usage.cache_creation.input_tokens": usage.cache_write_tokens,
        }
    )
    span.content(
        "gen_ai.system_instructions", lambda: [{"type": "text", "content": request.system}]
    )
    span.content(
        "gen_ai.input.messages", lambda: [_message(t.role, t.content) for t in request.turns]
    )
    span.content(
        "gen_ai.output.messages",
        lambda: [_message("assistant", reply.content) | {"finish_reason": finish}],
    )


def _message(role: str, blocks: "list[Json]") -> "Json":
    return {"role": role, "parts": [_part(block) for block in blocks]}


def _part(block: "Json") -> "Json":
    match block:
        case {"type": "text", "text": text}:
            return {"type": "text", "content": text}
        case {"type": "thinking", "thinking": text}:
            return {"type": "reasoning", "content": text}
        case {"type": "tool_use", "id": id, "name": name, "input": arguments}:
            return {"type": "tool_call", "id": id, "name": name, "arguments": arguments}
        case {"type": "tool_result", "tool_use_id": id, "content": result}:
            return {"type": "tool_call_response", "id": id, "response": result}
    return {"type": block["type"]}
