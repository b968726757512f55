"""A run's events as server-sent events. Whatever happens, the last is `complete`."""

import json
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from sse_starlette import EventSourceResponse

from organism.doors.http.feed import Batch, End
from organism.doors.http.scrubbing import Scrubber, Scrubbers
from organism.organs.mind.events import Event

_PATIENCE_SECONDS = 60


def respond(
    batches: AsyncGenerator[Batch, None], run: str, scrubbers: Scrubbers, *, turn: bool
) -> EventSourceResponse:
    """A `turn` of a thread also carries the payloads that patb-cli reads."""

    async def frames() -> AsyncIterator[bytes]:
        yield _frame("connected", {"run_id": run}).encode()
        teller = _Teller(turn)
        async with aclosing(batches):
            async for batch in batches:
                if text := "".join(teller.tell(batch, scrubbers())):
                    yield text.encode()

    return EventSourceResponse(frames(), sep="\n", send_timeout=_PATIENCE_SECONDS)


async def refused(error: str) -> AsyncGenerator[Batch, None]:
    yield [End(error=error)]


def outcome(end: End, scrubber: Scrubber, *, turn: bool) -> dict[str, Any]:
    """The `data` of `complete`."""
    error, explanation = end.error, end.error
    if end.run:
        error, explanation = _explain(end.run)
    data: dict[str, Any] = {"result": {"instructorState": {"explanation": explanation}}}
    if turn and end.run and (number := (end.run["decision"] or {}).get("turn")):
        data["turn"] = number
    # patb-cli reads a download as text, so a picture would fail its hash check.
    artifacts = [each.facts() for each in end.artifacts if each.is_text or not turn]
    return scrubber.data(data | ({"error": error} if error else {})) | {"artifacts": artifacts}


def _explain(run: dict[str, Any]) -> tuple[str | None, str]:
    decision, answer = run["decision"] or {}, f"POST /runs/{run['run_id']}/answer"
    if run["error"] or run["status"] == "interrupted":
        error = run["error"] or f"The run was cut off. {answer} goes on with it."
        return error, error
    if asked := run["checkpoint"]:
        options = f" ({', '.join(asked['options'])})" if asked["options"] else ""
        return None, f"This is waiting for an answer: {asked['question']}{options}"
    return None, decision.get("reply") or decision.get("message") or f"It is {run['status']}."


class _Teller:
    def __init__(self, turn: bool) -> None:
        self._turn = turn
        self._held: Event | None = None
        self._begun = False

    def tell(self, batch: Batch, scrubber: Scrubber) -> Iterator[str]:
        for item in batch:
            held, self._held = self._held, None
            if isinstance(item, Event) and item.type == "chunk":
                # A path may be cut in two, so a chunk that could end in one waits for the next.
                if held:
                    item = replace(item, data={"text": held.data["text"] + item.data["text"]})
                if scrubber.may_go_on(item.data["text"]):
                    self._held = item
                    continue
            elif held:
                yield from self._event(held, scrubber)
            yield from (
                self._end(item, scrubber) if isinstance(item, End) else self._event(item, scrubber)
            )

    def _event(self, event: Event, scrubber: Scrubber) -> Iterator[str]:
        place = {"id": event.id, "run": event.run, "stage": event.stage, "at": event.at}
        if event.type == "artifact":
            # Its destination is a folder of the caller's own, and must come back as it was given.
            if not self._turn:
                yield _frame("artifact", place | event.data | {"artifact": event.data}, event.id)
            return
        data = scrubber.data(event.data)
        # patb-cli prints both fields. A stage's start has no words, so only the first is told.
        if self._turn and event.type == "status" and (data["message"] or not self._begun):
            self._begun = True
            progress = {"node": "brain", "status": data["message"] or "Working"}
            yield _frame("progress", {"progress": progress})
        yield _frame(event.type, place | data, event.id)

    def _end(self, end: End, scrubber: Scrubber) -> Iterator[str]:
        data = outcome(end, scrubber, turn=self._turn)
        # patb-cli keeps one announcement of a name, so it hears only the last, and only now.
        for facts in data["artifacts"] if self._turn else []:
            yield _frame("artifact", {"artifact": facts})
        standing = end.run or {"status": "unknown", "error": end.error}
        yield _frame("complete", scrubber.data(standing) | {"data": data})


def _frame(name: str, fields: dict[str, Any], id: int | None = None) -> str:
    # json.dumps escapes all but ASCII, for a client that decodes each network chunk on its own.
    payload = json.dumps({"event": name, **fields}, separators=(",", ":"))
    return (f"id: {id}\n" if id else "") + f"event: {name}\ndata: {payload}\n\n"
