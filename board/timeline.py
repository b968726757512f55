"""A run's events, and its children's, as the stages that a person reads."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from organism.organs.mind.events import Event

_COUNTS = re.compile(r"\d[\d,.]*|\[[#-]+\]")
_QUOTED = re.compile(r"“[^”\n]*”|`[^`\n]*`|^(?:[ +-]|brain ).*", re.MULTILINE)
_ASKED = re.compile(r"(?:^|(?<=[.?] ))((?:(?![.?] ).)+\?)(?= |$)", re.MULTILINE)


@dataclass
class Logged:
    type: str
    data: dict[str, Any]


@dataclass
class Stage:
    id: int
    """Its first event's."""
    run: str
    agent: str
    name: str
    at: str
    entries: list[Logged] = field(default_factory=list)

    @property
    def label(self) -> str:
        """A stage that only asks is named for its question."""
        first = self.entries[0]
        if first.type == "checkpoint":
            return "checkpoint"
        return "start" if self.name == "run" else self.name.replace("_", " ")


def stages(events: Iterable[Event], agents: Mapping[str, str]) -> list[Stage]:
    """Those in which something happened, in order. `agents` names each run's."""
    found: list[Stage] = []
    for event in sorted(events, key=lambda event: event.id):
        begins = event.type == "status" and not event.data["message"]
        if begins or not found or (found[-1].run, found[-1].name) != (event.run, event.stage):
            found.append(Stage(event.id, event.run, agents[event.run], event.stage, event.at))
        # How it ended is shown above the stages.
        if not begins and event.type != "done":
            _add(found[-1].entries, event)
    return [stage for stage in found if stage.entries]


def question(text: str) -> tuple[str, str]:
    """A checkpoint's question, and the detail around it. It is the last, outside any quotation."""
    text = text.strip()
    masked = _QUOTED.sub(lambda found: "x" * len(found[0]), text)
    if not (asked := [*_ASKED.finditer(masked)]):
        first, _, rest = text.partition("\n")
        return first, rest
    start, end = asked[-1].span(1)
    return text[start:end], f"{text[:start]}{text[end:].lstrip(' ')}".strip()


def _add(entries: list[Logged], event: Event) -> None:
    data, last = dict(event.data), entries[-1] if entries else Logged("", {})
    if event.type == "checkpoint":
        data["question"] = question(data["question"])[0]
    match last.type, event.type:
        case "chunk", "chunk":
            last.data["text"] += data["text"]
        case _, "tool_result":
            # The tool's own consults come between its call and its result.
            call = next((each for each in reversed(entries) if each.type == "tool_call"), None)
            if call:
                call.data["result"] = data["result"]
        case "consult", "consult" if all(
            data[name] == last.data[name] for name in ("faculty", "favourable")
        ):
            last.data["times"] = last.data.get("times", 1) + 1
        case "status", "status" if _counts_on(last.data["message"], data["message"]):
            last.data = data
        case "checkpoint", "checkpoint" if not last.data["by"]:
            last.data = data
        case _, "tool_call":
            entries.append(Logged(event.type, data | {"args": _words(data["args"])}))
        case _:
            entries.append(Logged(event.type, data))


def _counts_on(before: str, after: str) -> bool:
    return _COUNTS.sub("0", before) == _COUNTS.sub("0", after)


def _words(args: Any) -> str:
    values = args.values() if isinstance(args, dict) else [args]
    return ", ".join(v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values)
