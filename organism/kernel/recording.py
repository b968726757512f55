"""A run as a file: what it was asked, and all that the model, the outside and the person said."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, cast

from pydantic import ValidationError

from organism.disk.files import read_text, write_atomic
from organism.errors import InputError, ModelError
from organism.kernel import loader
from organism.kernel.answers import Reply as Answering
from organism.kernel.brain import Brain
from organism.kernel.contract import Decision
from organism.kernel.model.caller import digest
from organism.kernel.model.exchange import Listener, Reply, Request
from organism.kernel.model.usage import Usage
from organism.kernel.portable import PortablePaths
from organism.kernel.services import Mode
from organism.organs.mind.events import Event
from organism.record import Record, explain

_AGAIN = "Record it again, with `brain runs RUN --record FILE`."


class RecordedCall(Reply):
    asked: str = ""
    """A hash of the prompt."""
    usage: Usage


class Recording(Record):
    recording: Literal[1]
    agent: str
    request: dict[str, Any]
    auto: bool
    by_person: bool
    model: Mode
    answers: list[tuple[str, str]] = []
    """Each checkpoint's name, and what the person said."""
    replies: list[RecordedCall] = []
    host: dict[str, str] = {}
    """The host's replies, by a hash of the prompt."""
    reads: dict[str, list[str]] = {}
    """What Senses gave, by a hash of what was asked for: each value in its turn."""


def load(file: Path) -> Recording:
    try:
        return Recording.model_validate_json(read_text(file))
    except ValidationError as error:
        raise InputError(f"{file} is no recording: {explain(error)}", _AGAIN) from error


def save(brain: Brain, id: str, file: Path) -> Recording:
    if file.exists():
        try:
            load(file)
        except InputError:
            raise InputError(f"{file} exists, and is no recording.", "Name another.") from None
    mind = brain.views.mind
    run = mind.store.find(id)
    kind = loader.request_type(brain.registry, brain.registry.agent_of_run(run.agent))
    request = kind.model_validate_json(run.request, context={"paths": mind})
    paths = {"paths": PortablePaths(file.parent, brain.workspace, mind)}
    events = brain.history.events(run.id)
    if not any(event.type == "status" for event in events):
        raise InputError(f"Run {run.id} has not begun, or was pruned.", "Record a new run.")
    replies, host, reads = [], {}, defaultdict(list)
    for key, kept, cost in mind.store.calls_of_family(run.id):
        if "/" in key:  # The kernel's own marks.
            continue
        if not (usage := Usage.model_validate_json(cost)).calls:
            reads[key].append(kept)
        elif run.model == "host":
            host[key] = kept
        else:
            replies.append(RecordedCall(**json.loads(kept), usage=usage))
    made = Recording(
        recording=1,
        agent=run.agent,
        request=request.model_dump(mode="json", by_alias=True, context=paths),
        auto=run.auto,
        by_person=run.by_person,
        model=cast(Mode, run.model),
        answers=[*_answers(events, {*brain.registry.agents})],
        replies=replies,
        host=host,
        reads=reads,
    )
    write_atomic(file, made.model_dump_json(indent=1) + "\n")
    return made


def _answers(events: list[Event], conductors: set[str]) -> Iterator[tuple[str, str]]:
    """Not those of a level, a reader, a flag or a relay, which a replay gives by itself."""
    for data in (event.data for event in events if event.type == "checkpoint"):
        by = data["by"]
        if by and by not in conductors and not by.startswith(("auto:", "reader:", "--")):
            yield data["name"], data["answer"]


class Replayed:
    """Stands where the model would. Unless `exact`, a prompt that is new gets the next reply."""

    name = "replayed"
    in_order = True

    def __init__(self, recording: Recording, *, exact: bool) -> None:
        self._left = [*recording.replies]
        self._exact = exact
        self._had_a_model = bool(recording.replies)

    def lack(self) -> str:
        return "" if self._had_a_model else "the recorded run called none."

    def send(self, request: Request, listener: Listener) -> tuple[Reply, Usage]:
        asked = digest("", request)
        fitting = [each for each in self._left if each.asked == asked]
        if not (found := fitting if fitting or self._exact else self._left):
            words = " ".join(str(block.get("text", "")) for block in request.turns[-1].content)
            raise ModelError(
                f"The recording has no reply to this prompt: {words[:200]!r}.",
                _AGAIN + " Or replay with exact=False, for the replies in order." * self._exact,
            )
        self._left.remove(said := found[0])
        listener.text(said.text)
        return Reply(content=said.content, stop=said.stop, reason=said.reason), said.usage


def replay(brain: Brain, recording: Recording, folder: Path) -> Decision:
    """`brain` has `Replayed` as its model. It stops at a question that has no recorded answer."""
    store = brain.organs.mind.store
    seeded: set[str] = set()

    def seed(event: Event) -> None:
        if event.run not in seeded:
            seeded.add(event.run)
            for key, reply in recording.host.items():
                store.keep_call(event.run, key, reply, {})

    brain.listener, brain.recorded_reads = seed, recording.reads
    paths = PortablePaths(folder, brain.workspace, brain.organs.mind)
    agent = brain.registry.agent(recording.agent)
    request = paths.read(loader.request_type(brain.registry, agent), recording.request)
    terms = {"auto": recording.auto, "by_person": recording.by_person}
    decision = brain.advance(brain.accept(request, tier=agent.tier, **terms))
    answers = [*recording.answers]
    while (asked := decision.checkpoint) and decision.status == "parked":
        if not (given := next((each for each in answers if each[0] == asked.name), None)):
            break
        answers.remove(given)
        decision = brain.resume(decision.run, Answering(given[1], "python"))
    return decision
