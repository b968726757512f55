"""Let the model call tools until it is done or meets a limit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from pydantic import ValidationError

from organism.errors import BrainError, RuleError
from organism.kernel import spans
from organism.kernel.model.caller import Caller, WindowFull
from organism.kernel.model.exchange import Json, Message, Reply, Request, encodable
from organism.kernel.model.failures import NoTools
from organism.kernel.model.prompt import Prompt, Tool
from organism.kernel.model.shapes import validated
from organism.record import explain


@dataclass(frozen=True)
class LoopResult:
    text: str
    """The model's answer, or the final tool's result. Empty when a limit ended the loop."""
    stopped: Literal["done", "final", "cap", "full", "unused"]
    """`cap`: out of steps. `full`: out of window. `unused`: it called no tool, or cannot."""


def run_loop(
    caller: Caller, prompt: Prompt, tools: Sequence[Tool[Any]], max_steps: int
) -> LoopResult:
    by_name = {tool.name: tool for tool in tools}
    if not tools or len(by_name) < len(tools) or max_steps < 1:
        raise ValueError("A tool loop needs at least one step, and tools with distinct names.")
    request = Request.of(prompt).model_copy(update={"tools": [_declare(tool) for tool in tools]})
    for step in range(max_steps):
        try:
            accept = partial(_usable, first=step == 0)
            reply = caller.obtain(request, accept, prompt.label, may_fill=step > 0)
        except NoTools as refusal:
            caller.tell("status", {"message": str(refusal)})
            return LoopResult("", "unused")
        except WindowFull:
            if step == 0:
                raise
            caller.tell("status", {"message": "The model's window is full, so it stops here."})
            return LoopResult("", "full")
        if not reply.tool_calls:
            if step > 0:
                return LoopResult(reply.text, "done")
            message = (
                "The model called none of its tools. A local server may be dropping them: "
                "choose a model whose chat template has tools."
            )
            caller.tell("status", {"message": message})
            return LoopResult(reply.text, "unused")
        results = []
        for call in reply.tool_calls:
            caller.tell("tool_call", {"name": call["name"], "args": call["input"]})
            known = call["name"] if call["name"] in by_name else "unknown"
            with spans.of_tool(known, call["id"]) as span:
                result, failed = _run(call, by_name)
                span.content("gen_ai.tool.call.arguments", partial(call.get, "input"))
                span.content("gen_ai.tool.call.result", partial(str, result))
                if failed:
                    span.fail(BrainError(result))
            caller.tell("tool_result", {"name": call["name"], "result": result})
            if not failed and by_name[call["name"]].final:
                return LoopResult(result, "final")
            results.append(
                {
                    "type": "tool_result",
                    "tool_use_id": call["id"],
                    "content": result if result.strip() else "(no output)",
                    "is_error": failed,
                }
            )
        # Only ever append: the API refuses thinking that is replayed over a changed history.
        request = request.then(
            Message(role="assistant", content=reply.content), Message(role="user", content=results)
        )
    return LoopResult("", "cap")


def _declare(tool: Tool[Any]) -> Json:
    schema = tool.arguments.model_json_schema()
    if "$ref" in schema:  # A recursive model: the API wants the object itself at the top.
        schema |= schema["$defs"][schema.pop("$ref").rpartition("/")[2]]
    return {"name": tool.name, "description": tool.description, "input_schema": schema}


def _usable(reply: Reply, *, first: bool) -> Reply:
    # After its tools have run, a model may well have nothing to add.
    if first and not reply.tool_calls and not reply.text.strip():
        raise ValueError("It was empty.")
    return reply


def _run(call: Json, tools: dict[str, Tool[Any]]) -> tuple[str, bool]:
    """The tool's result, and whether it is an error."""
    tool = tools.get(call["name"])
    if tool is None:
        return f"There is no such tool. The tools are: {', '.join(tools)}.", True
    try:
        arguments = validated(call["input"], tool.arguments, tool.arguments.model_validate)
    except ValidationError as error:
        return f"Invalid arguments: {explain(error)}", True
    try:
        return encodable(tool.call(arguments)), False
    except RuleError:
        raise  # The agent's fault, which the model cannot mend and must not hide.
    except BrainError as error:
        return encodable(str(error)), True
