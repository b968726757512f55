"""Look at any run, watch it, answer it, cancel it, and download what it wrote."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Header, Query, Request, Response
from pydantic import Field

from organism.doors.conversation import thread_of
from organism.doors.http import dismissals, streams, wire
from organism.doors.http.artifacts import KeptFile
from organism.doors.http.locality import is_local
from organism.doors.http.service import Service, find_run
from organism.doors.http.wire import Fields, Refusal
from organism.errors import BrainError

LastEventId = Annotated[str, Header(description="The id of the last event that you have")]
After = Annotated[str, Query(description="The same, for a client that cannot set a header")]
Sha256 = Annotated[str | None, Query(description="Which version. By default, the latest")]
STREAM: dict[int | str, dict[str, Any]] = {
    200: {"description": "Events, then `complete`", "content": {"text/event-stream": {}}}
}


class AnswerBody(wire.Body):
    answer: str | None = Field(
        None, max_length=10_000, description="Without one, a stage file is approved as it stands"
    )
    checkpoint: str | None = Field(None, description="The id of the question that you saw")


def router(service: Service) -> APIRouter:
    routes = APIRouter(prefix="/runs", tags=["runs"])

    @routes.get("", summary="The latest runs, of every door")
    def list_runs(limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> Response:
        with service.brains() as brain:
            found = [brain.history.run(each.id) for each in brain.history.runs(limit=limit)]
            return service.reply({"runs": [service.dispatcher.view(brain, run) for run in found]})

    @routes.get("/{run}", summary="Where a run stands")
    def get_run(run: str) -> Response:
        with service.brains() as brain:
            return service.reply(service.dispatcher.view(brain, find_run(brain, run)))

    @routes.get(
        "/{run}/stream", summary="Its events, live", response_class=Response, responses=STREAM
    )
    def stream_run(run: str, last_event_id: LastEventId = "", after: After = "") -> Response:
        return stream(service, run, last_event_id or after)

    @routes.post(
        "/{run}/answer",
        summary="Answer its checkpoint, or resume it",
        status_code=202,
        openapi_extra=wire.takes(AnswerBody.model_json_schema()),
    )
    def answer_run(run: str, fields: Fields, request: Request) -> Response:
        given = wire.read(AnswerBody, fields)
        with service.brains() as brain:
            going = service.dispatcher.answer(
                brain, find_run(brain, run), given.answer, given.checkpoint, is_local(request)
            )
        status = service.pool.state(going.id) or "running"
        return service.reply({"run_id": going.id, "status": status}, 202)

    @routes.post("/{run}/cancel", summary="Stop it. An answer with no text resumes it")
    def cancel_run(run: str) -> Response:
        with service.brains() as brain:
            found = find_run(brain, run)
            cancelled = service.dispatcher.cancel(brain, found)
            service.feed.wake()
            view = service.dispatcher.view(brain, found)
            return service.reply(view | {"cancelled": cancelled})

    @routes.post("/{run}/dismiss", summary="Take a run that has ended off the board's digest")
    def dismiss_run(run: str) -> Response:
        with service.brains() as brain:
            found = find_run(brain, run)
            if found.status in ("running", "parked"):
                raise Refusal(409, f"Run {found.id} has not ended.", "Cancel it first.")
            dismissals.dismiss(brain.workspace, found.id, found.updated)
            return service.reply(service.dispatcher.view(brain, found))

    @routes.get("/{run}/artifacts/{name}", summary="A file that it wrote", response_class=Response)
    def get_run_artifact(run: str, name: str, sha256: Sha256 = None) -> Response:
        with service.brains() as brain:
            events = brain.history.events(find_run(brain, run).id, kind="artifact")
            return download(service.artifacts.find(events, name, sha256), name)

    return routes


def stream(service: Service, run: str, last: str, thread: str | None = None) -> Response:
    """Even a refusal is a stream: patb-cli waits for `complete`, whatever the status."""
    try:
        if last and not (last.isascii() and last.isdecimal() and len(last) < 19):
            raise Refusal(400, "Last-Event-ID is not the id of an event.", "Leave it out.")
        with service.brains() as brain:
            found = find_run(brain, run)
            if thread and thread != thread_of(brain, found):
                raise Refusal(404, f"Run {found.id} is no turn of this thread.")
        batches = service.feed.watch(found.id, int(last or 0))
    except BrainError as error:
        batches = streams.refused(str(error))
    return streams.respond(batches, run, service.scrubbers, turn=thread is not None)


def download(artifact: KeptFile | None, name: str) -> Response:
    if artifact is None:
        raise Refusal(404, f"There is no artifact {name!r}.", "Use a name that a stream announced.")
    kind = "text/plain" if artifact.is_text else "application/octet-stream"
    saved_as = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(artifact.content, media_type=kind, headers=saved_as)
