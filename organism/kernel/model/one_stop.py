"""Put questions that are asked side by side to the host in one prompt, so that it stops once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import TypeVar

from pydantic import ConfigDict

from organism.disk.files import write_atomic
from organism.kernel.model.caller import problem_of
from organism.kernel.model.exchange import Json, encodable
from organism.kernel.model.host import page, read_reply
from organism.kernel.model.pause import Pause
from organism.kernel.model.shapes import parse
from organism.record import Record

T = TypeVar("T")


class _AnyObject(Record):
    model_config = ConfigDict(extra="allow")


def in_one_stop(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Their results, in order. Each part of a joint reply is checked by the job that asked."""
    done: dict[int, T] = {}
    pauses: dict[int, Pause] = {}
    for number, job in enumerate(jobs):
        try:
            done[number] = job()
        except Pause as waiting:
            if not waiting.asked:
                raise
            pauses[number] = waiting
    reply = _AnyObject()
    if len(pauses) > 1 and (shape := _joined([*pauses.values()])):
        reply = _joint_reply([*pauses.values()], shape)
        for number, pause in pauses.items():
            _hand_over(reply, pause)
            with suppress(Pause):  # A refused part must not hold up the others.
                done[number] = jobs[number]()
    for number in sorted(pauses.keys() - done.keys()):
        # Whatever was accepted meanwhile has cleared the folder, so this is asked once more.
        _hand_over(reply, pauses[number])
        done[number] = jobs[number]()
    return [done[number] for number in range(len(jobs))]


def _joined(pauses: Sequence[Pause]) -> Json | None:
    """One object with the keys of all. None if two have a key or a definition of one name."""
    shapes = [pause.asked[1] for pause in pauses if pause.asked]
    joint: Json = {"type": "object"}
    for part in ("properties", "$defs"):
        joint[part] = {name: each for s in shapes for name, each in s.get(part, {}).items()}
        if len(joint[part]) < sum(len(shape.get(part, {})) for shape in shapes):
            return None
    joint["required"] = [name for shape in shapes for name in shape.get("required", [])]
    return joint if all(shape.get("properties") for shape in shapes) else None


def _joint_reply(pauses: Sequence[Pause], shape: Json) -> _AnyObject:
    files = [pause.file for pause in pauses if pause.file]
    labels = "-and-".join(file.name.rpartition("-")[0] for file in files)[:80]
    name = f"{labels}-{sha256(' '.join(f.name for f in files).encode()).hexdigest()[:10]}"
    asked, file = (files[0].with_name(f"{name}.{end}") for end in ("prompt.md", "reply.json"))
    problem = "The reply file has not been written yet." * asked.exists()
    if file.exists():
        try:
            reply = parse(read_reply(file), _AnyObject)
        except ValueError as error:
            problem = f"The reply was not accepted, and is still there. {problem_of(error)}"
        else:
            file.unlink()
            return reply
    for old in asked.parent.glob("*.prompt.md"):
        old.unlink()
    prompts = [pause.asked[0] for pause in pauses if pause.asked]
    write_atomic(asked, encodable(page(prompts, shape, file, problem)))
    question = (
        f"{problem} You are the model: read the prompt, which has {len(prompts)} parts, write one "
        "JSON value that fits its schema to the reply file, then resume the run with no answer."
    )
    raise Pause("compose", question.strip(), file=file, prompt=asked)


def _hand_over(reply: _AnyObject, pause: Pause) -> None:
    """Write a job's part of the reply where it looks for it, if the host gave that part."""
    wanted = pause.asked[1].get("properties", {}) if pause.asked else {}
    if pause.file and (keys := wanted.keys() & reply.model_dump().keys()):
        write_atomic(pause.file, reply.model_dump_json(include=keys, indent=1))
