"""`brain runs`: list the runs, or show what one did."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from organism.doors.cli import output
from organism.doors.cli.invocation import Invocation
from organism.doors.cli.progress import describe
from organism.kernel.model.usage import Usage
from organism.organs.mind.events import Event
from organism.organs.mind.protocol import RunSummary
from organism.organs.mind.pruning import Pruned
from organism.text.counts import counted

_INDENT = " " * 12


def latest(invocation: Invocation, limit: int) -> int:
    with invocation.brain() as brain:
        listed = brain.history.runs(limit=limit)
    text = "\n".join(map(_line, listed)) or "No runs yet."
    invocation.show({"runs": [_fields(summary) for summary in listed]}, text)
    return 0


def show(invocation: Invocation, run: str) -> int:
    with invocation.brain() as brain:
        history = brain.history
        summary = history.summary(history.run(run))
        family = history.events(summary.id)
        usage = Usage(**history.usage(summary.id))
        others = [history.run(id) for id in dict.fromkeys(event.run for event in family)]
    children = {each.id: each.agent for each in others if each.parent == summary.id}
    lines = [_line(summary), f"Cost: {_cost(usage)}", ""]
    unnamed = children.copy()
    for event in family:
        if event.run == summary.id:
            lines += _lines(event)
        elif agent := unnamed.pop(event.run, None):
            command = invocation.workspace.command("runs", event.run)
            lines.append(f"{event.at[11:19]}  {'':10} {'hand-off':11} {agent}: {command}")
    events = [asdict(event) for event in family if event.run == summary.id]
    details = {"usage": usage.model_dump(), "events": events, "children": [*children]}
    invocation.show(_fields(summary) | details, "\n".join(lines))
    return 0


def record(invocation: Invocation, run: str, file: Path) -> int:
    from organism.kernel import recording

    with invocation.brain() as brain, output.aside():
        made = recording.save(brain, run, file)
    calls, answers = len(made.replies) + len(made.host), len(made.answers)
    text = f"Saved {counted(calls, 'model call')} and {counted(answers, 'answer')} in {file}\n"
    text += "It may quote your notes, so read it before you share it."
    invocation.show({"file": str(file), "calls": calls, "answers": answers}, text)
    return 0


def prune(invocation: Invocation, days: int) -> int:
    with invocation.brain() as brain:
        gone = brain.organs.mind.prune(days) if brain.workspace.state.exists() else Pruned()
    text = (
        f"Removed {counted(gone.events, 'event')}, {counted(gone.calls, 'kept call')} and "
        f"{counted(gone.artifacts, 'artifact')}. Waiting runs were left whole."
    )
    invocation.show(gone._asdict(), text)
    return 0


def _lines(event: Event) -> Iterator[str]:
    if not (text := describe(event)):
        return
    line, data = f"{event.at[11:19]}  {event.stage:10} {event.type:11} ", event.data
    if event.type != "consult" or "request" not in data:
        yield line + text
        return
    text = f"{data['faculty']}: failed" if data["error"] else text
    yield f"{line}{text}, in {data['seconds']:.2f} s, {_cost(Usage(**data['usage']))}"
    yield f"{_INDENT}request: {_values(data['request'])}"
    if data["error"]:
        yield f"{_INDENT}error:   {data['error']}"
    else:
        yield f"{_INDENT}opinion: {_values(data['opinion'])}"


def _values(fields: dict[str, Any]) -> str:
    """On about two lines, the short fields first. `--json` has the rest."""
    room = max(80, 2 * shutil.get_terminal_size().columns - 25)
    said = [
        f"{name}={json.dumps(value, ensure_ascii=False)}"
        for name, value in fields.items()
        if value not in (None, "", [], {})
    ]
    text = " ".join(sorted(said, key=lambda each: len(each) > 60)) or "(empty)"
    return text if len(text) <= room else f"{text[: room - 3]}..."


def _cost(usage: Usage) -> str:
    return f"{counted(usage.calls, 'model call')}, {usage.tokens:,} tokens"


def _fields(run: RunSummary) -> dict[str, object]:
    return {"run": run.id, **run.model_dump(exclude={"id"})}


def _line(run: RunSummary) -> str:
    place = "" if run.status == "done" else f" at {run.checkpoint or run.stage}"
    when = run.updated[:16].replace("T", " ")
    return f"{run.id}  {when}Z  {run.agent:8} {run.status + place:24} {run.task or ''}".rstrip()
