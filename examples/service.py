"""The organism in your own FastAPI service. Add your own sign-in before others can reach it.

brain ingest examples/notes
uvicorn --app-dir examples service:app
"""

import os
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Body, FastAPI, Header, Request
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent

from organism import InputError, Organism

organism = Organism(os.environ.get("BRAIN_WORKSPACE", "~/brain"))
app = FastAPI()


@app.exception_handler(InputError)
def refuse(request: Request, error: InputError) -> JSONResponse:
    return JSONResponse({"error": str(error)}, status_code=400)


@app.post("/articles", status_code=202)
async def start(topic: Annotated[str, Body(embed=True)]) -> dict[str, str]:
    return {"run": await organism.astart("write", topic=topic)}


@app.get("/runs/{run}/events", response_class=EventSourceResponse)
async def stream(
    run: str, last_event_id: Annotated[int, Header()] = 0
) -> AsyncIterator[ServerSentEvent]:
    """Ends with how the run stands: finished, or parked at a question."""
    try:
        async for event in organism.events(run, after=last_event_id):
            yield ServerSentEvent(id=str(event.id), event=event.type, data=event.data)
        yield ServerSentEvent(event="decision", data=await organism.wait(run))
    except InputError as error:
        yield ServerSentEvent(event="error", data={"message": str(error)})


@app.post("/runs/{run}/answer")
async def answer(run: str, text: Annotated[str, Body(embed=True)]) -> dict[str, object]:
    return (await organism.aresume(run, text)).model_dump(mode="json")


@app.post("/runs/{run}/cancel")
def cancel(run: str) -> dict[str, bool]:
    return {"cancelled": organism.cancel(run)}
