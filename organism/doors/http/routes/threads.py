"""Conversations as threads and turns, in the shapes that patb-cli speaks."""

from contextlib import aclosing
from uuid import uuid4

from anyio import to_thread
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from organism.doors.http import streams, wire
from organism.doors.http.feed import End
from organism.doors.http.routes.runs import STREAM, After, LastEventId, Sha256, download, stream
from organism.doors.http.service import Service
from organism.doors.http.wire import Fields, Json


class Message(BaseModel):
    """Other fields, such as `agentName`, are ignored: one conductor holds every thread."""

    prompt: str = Field(min_length=1, max_length=10_000, description="What the person says")
    turn: int | None = Field(None, ge=0, description="The turn that this answers")
    wait: bool = Field(False, description="Reply only once the turn has ended")


def router(service: Service) -> APIRouter:
    routes = APIRouter(prefix="/threads", tags=["threads"])

    @routes.post("", summary="A new thread's id", status_code=201)
    async def new_thread() -> Response:
        # It is stored with its first turn, so an unused one never shows in a list of threads.
        return Json({"thread_id": str(uuid4())}, 201)

    @routes.post(
        "/{thread}/runs",
        summary="Take a turn",
        status_code=202,
        openapi_extra=wire.takes(Message.model_json_schema()),
        responses={200: {"description": "With `wait`, the turn's reply"}},
    )
    async def take_turn(thread: str, fields: Fields) -> Response:
        message = wire.read(Message, fields)

        def accept() -> str:
            with service.brains() as brain:
                return service.dispatcher.say(brain, thread, message.prompt, message.turn).id

        run = await to_thread.run_sync(accept)
        if not message.wait:
            return Json({"run_id": run, "status": "running"}, 202)
        async with aclosing(service.feed.watch(run, 0)) as batches:
            (end,) = [last async for *_, last in batches if isinstance(last, End)]
        data = streams.outcome(end, service.scrubbers(), turn=True)
        if "error" in data:
            return Json({"run_id": run, "status": "failed", "error": data["error"]}, 500)
        return Json({"run_id": run, "status": "completed", **data})

    @routes.get(
        "/{thread}/runs/{run}/stream",
        summary="A turn's events, live",
        response_class=Response,
        responses=STREAM,
    )
    def stream_turn(
        thread: str, run: str, last_event_id: LastEventId = "", after: After = ""
    ) -> Response:
        return stream(service, run, last_event_id or after, thread)

    @routes.get(
        "/{thread}/artifacts/{name}", summary="A file that a turn wrote", response_class=Response
    )
    def get_thread_artifact(thread: str, name: str, sha256: Sha256 = None) -> Response:
        with service.brains() as brain:
            history, known = brain.history, brain.history.thread(thread)
            runs = [turn.run for turn in history.turns(thread, -1)]
            runs += [known.run] if known and known.run else []
            events = [event for run in runs for event in history.events(run, kind="artifact")]
            return download(service.artifacts.find(events, name, sha256), name)

    return routes
