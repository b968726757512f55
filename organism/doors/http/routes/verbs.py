"""List the registry, consult any faculty, and start any conductor."""

from collections.abc import Iterator
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Header, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse
from pydantic import BaseModel

from organism.board import opinion as drawn
from organism.doors.conversation import thread_of
from organism.doors.http import forms
from organism.doors.http.locality import is_local
from organism.doors.http.service import Service
from organism.doors.http.wire import Fields, Refusal
from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.kernel.entries import FOLDERS
from organism.kernel.registry import is_off
from organism.kernel.verbs import Verb


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["verbs"])
    # Threads of their own, so that slow opinions cannot starve the other routes.
    consulting = CapacityLimiter(service.settings.runs_at_once)

    @routes.get("/verbs", summary="The registry")
    def list_verbs() -> Response:
        with service.brains() as brain:
            listed: list[dict[str, Any]] = []
            for verb, form in offered(brain):
                fields = [info.alias or name for name, info in form.model_fields.items()]
                shown = verb.model_dump(exclude={"uses"})  # Only the router learns from those.
                listed.append(shown | {"route": route_of(verb), "fields": fields})
        return service.reply({"verbs": listed})

    @routes.post("/faculties/{verb}", include_in_schema=False)
    async def consult(
        verb: str, fields: Fields, asking: Request, accept: Annotated[str, Header()] = ""
    ) -> Response:
        def opinion() -> Response:
            with service.brains() as brain:
                faculty = _find(brain, verb, "faculty")
                request, _ = forms.request(brain, faculty, fields, local=is_local(asking))
                paths = {"paths": brain.views.mind}
                found = brain.consult(request)
                if accept == "text/plain":
                    return PlainTextResponse(service.scrubbers().text(found.show()))
                if accept == "text/html":
                    return HTMLResponse(drawn(brain, asking, faculty.agent, request, found))
                return service.reply(found.model_dump(mode="json", by_alias=True, context=paths))

        waiting = consulting.statistics().tasks_waiting
        if not consulting.available_tokens and waiting >= service.settings.queue:
            raise Refusal(429, "Too many consults are waiting.", "Try again soon.")
        return await to_thread.run_sync(opinion, limiter=consulting)

    @routes.post("/conductors/{verb}", include_in_schema=False)
    def start(verb: str, fields: Fields, asking: Request) -> Response:
        local = is_local(asking)
        with service.brains(local=local) as brain:
            conductor = _find(brain, verb, "conductor")
            request, auto = forms.request(brain, conductor, fields, local=local)
            run = service.dispatcher.start(brain, request, auto=auto)
            thread = thread_of(brain, run)
        accepted = {"run_id": run.id, "status": service.pool.state(run.id) or "running"}
        return service.reply(accepted | ({"thread_id": thread} if thread else {}), 202)

    return routes


def offered(brain: Brain) -> Iterator[tuple[Verb, type[BaseModel]]]:
    """A broken agent is left out. Its own route says what is wrong with it."""
    for verb in brain.verbs.all():
        try:
            yield verb, forms.form(brain, verb)
        except BrainError:
            continue


def route_of(verb: Verb) -> str:
    return f"/{FOLDERS[verb.tier]}/{verb.name}"


def _find(brain: Brain, name: str, tier: str) -> Verb:
    verb = next((each for each in brain.verbs.all() if each.name == name), None)
    if off := brain.registry.off.get(name):
        error = is_off(name, off.pack)
        raise Refusal(404, error.cause, error.mend)
    if verb is None:
        raise Refusal(404, f"There is no verb {name!r}.", "GET /verbs lists them.")
    if verb.tier != tier:
        raise Refusal(404, f"{name} is a {verb.tier}.", f"Use POST {route_of(verb)}.")
    return verb
