"""An opinion, a decision or an error, as a tool's result: text to read, and the same as data."""

from typing import Any

from mcp.types import CallToolResult, TextContent

from organism.disk.files import read_text
from organism.doors.mcp.questions import for_a_person
from organism.errors import BrainError
from organism.kernel.contract import Checkpoint, Decision, Result


def of_error(error: BrainError) -> CallToolResult:
    return _result(str(error), {"error": str(error)}, failed=True)


def of(result: Result) -> CallToolResult:
    data = result.model_dump(mode="json", by_alias=True)
    if not isinstance(result, Decision):
        return _result(result.show(), data)
    if result.error is not None:
        again = f'Once that is mended, call `resume` with run "{result.run}".'
        return _result(f"{result.error}\n{again}", data, failed=True)
    del data["error"]
    if asked := result.checkpoint:
        # Some clients show the assistant only the data, so it must say all that the text does.
        step, text = _next_step(asked, result.run), _material(asked)
        data["message"] = step if asked.prompt else f"{asked.question}\n\n{step}"
        data["checkpoint"]["text"] = text
        return _result("\n\n".join(filter(None, [data["message"], text])), data)
    if not {"thread", "reply", "asks"} <= data.keys() or not data["reply"]:
        return _result(result.show(), data)
    if data["asks"] and for_a_person(relayed := Checkpoint(**data["asks"])):
        data["message"] = _only_a_person(relayed.id.partition(".")[0])
    return _result("\n\n".join(filter(None, [data["reply"], data["message"]])), data)


def _next_step(asked: Checkpoint, run: str) -> str:
    resume = f'call `resume` with run "{run}", checkpoint "{asked.id}" and'
    if asked.prompt:
        return f"Answer the prompt. Instead of writing the file it names, {resume} that `reply`."
    if for_a_person(asked):
        return _only_a_person(run)
    if asked.worktree:
        able = f"If you can edit files in {asked.worktree}, do this work there, as the brief says."
        return f"{able} If not, leave it to the person. Once it is done, {resume} `answer` yes."
    if asked.policy == "change":
        return f'Nothing is asked. To look again later, call `resume` with run "{run}".'
    choices = f" ({', '.join(asked.options)})" if asked.options else ""
    about = f" It is about {asked.file}." if asked.file else ""
    return f"Put this question to the person.{about} Then {resume} their `answer`{choices}."


def _only_a_person(run: str) -> str:
    return (
        "Only the person can answer this, and they have not, so it stays parked. "
        f"They can answer in a terminal, with `brain resume {run}`."
    )


def _material(asked: Checkpoint) -> str | None:
    """The prompt or the stage file, for a client that cannot read files."""
    file = asked.prompt or (asked.file if asked.editable or asked.worktree else None)
    return read_text(file) if file and file.is_file() else None


def _result(text: str, data: dict[str, Any], *, failed: bool = False) -> CallToolResult:
    content = TextContent(type="text", text=text)
    return CallToolResult(content=[content], structured_content=data, is_error=failed)
