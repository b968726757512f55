"""The event log's types. Every door reads these, and so does the audit trail."""

from dataclasses import dataclass
from typing import Any

from organism.record import Record


class Status(Record):
    message: str
    """Empty when a stage begins."""


class Chunk(Record):
    text: str


class ToolCall(Record):
    name: str
    args: Any


class ToolResult(Record):
    name: str
    result: str


class Consult(Record):
    faculty: str
    favourable: bool
    request: dict[str, Any] = {}
    opinion: dict[str, Any] | None = None
    error: str | None = None
    seconds: float = 0
    usage: dict[str, int] = {}
    """Empty if it paid for no model call."""


class Review(Record):
    iteration: int
    issues: list[dict[str, Any]]


class Checkpoint(Record):
    """Logged when a question is put to a person, and whenever one is answered."""

    name: str
    question: str
    answer: str | None = None
    by: str | None = None


class Artifact(Record):
    name: str
    size: int
    sha256: str
    file: str
    destination: str | None = None


class Done(Record):
    status: str
    message: str


class Error(Record):
    message: str


def brief(data: dict[str, Any]) -> dict[str, Any]:
    """A consult's data without the request and the opinion, which may quote the notes."""
    return {name: each for name, each in data.items() if name not in ("request", "opinion")}


SHAPES: dict[str, type[Record]] = {
    "status": Status,
    "chunk": Chunk,
    "tool_call": ToolCall,
    "tool_result": ToolResult,
    "consult": Consult,
    "review": Review,
    "checkpoint": Checkpoint,
    "artifact": Artifact,
    "done": Done,
    "error": Error,
}


@dataclass(frozen=True)
class Event:
    id: int
    """Rises through the whole log, so a reader can go on from the last that it saw."""
    run: str
    stage: str
    at: str
    type: str
    data: dict[str, Any]
    """The fields of `SHAPES[type]`."""
