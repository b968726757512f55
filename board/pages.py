"""What all the live pages share: an open Brain, the menu, the packs' panels, and errors."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from inspect import Parameter, signature
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from organism.doors.http.scrubbing import Scrubbers
from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.kernel.views import ViewContext

from .panels import Panels
from .rendering import render

OpenBrain = Callable[[], AbstractContextManager[Brain]]
Endpoint = Callable[..., Response]
_NEEDS_A_MEND = "The workspace needs a mend"


class Visit:
    """One request for a page."""

    def __init__(self, brain: Brain, request: Request) -> None:
        self.brain = brain
        self.scrub = Scrubbers(brain)()
        self.panels = Panels(brain, ViewContext(brain, self.scrub.data, request.query_params))

    def page(self, template: str, /, *, status_code: int = 200, **values: Any) -> Response:
        """A whole page, or a fragment of one."""
        chat = self.brain.registry.role("conversation")
        menu = [(f"/board/{chat}", chat.capitalize())] if chat else []
        for view in self.panels.views("page"):
            menu.append((f"/board/views/{view.name}", view.name.capitalize()))
        shared = {"hide": self.scrub.text, "chat": chat, "menu": menu}
        return _html(render(template, **shared, **values), status_code)

    def missing(self, cause: str) -> Response:
        return self.page("problem.html", status_code=404, heading="Not found", cause=cause)


class Pages:
    def __init__(self, open_brain: OpenBrain) -> None:
        self.open_brain = open_brain
        self.router = APIRouter(include_in_schema=False)

    def get(self, path: str) -> Callable[[Endpoint], Endpoint]:
        """Add a page. Its function takes a `Visit`, and then FastAPI's parameters."""

        def add(endpoint: Endpoint) -> Endpoint:
            def serve(request: Request, **given: Any) -> Response:
                try:
                    with self.open_brain() as brain:
                        return _attempt(endpoint, Visit(brain, request), given)
                except BrainError as unopened:  # The settings cannot be read.
                    cause = re.sub(r"/.*?/(?=brain\.toml)", "", str(unopened))
                    return _html(render("problem.html", heading=_NEEDS_A_MEND, cause=cause), 409)

            first = Parameter("request", Parameter.POSITIONAL_OR_KEYWORD, annotation=Request)
            own = [*signature(endpoint).parameters.values()][1:]
            vars(serve)["__signature__"] = signature(serve).replace(parameters=[first, *own])
            self.router.get(path)(serve)
            return endpoint

        return add


def _attempt(endpoint: Endpoint, visit: Visit, given: dict[str, Any]) -> Response:
    try:
        return endpoint(visit, **given)
    except BrainError as error:
        cause = visit.scrub.text(str(error))
        return visit.page("problem.html", status_code=409, heading=_NEEDS_A_MEND, cause=cause)


def _html(html: str, status_code: int) -> Response:
    return HTMLResponse(html.encode(errors="replace"), status_code, {"Cache-Control": "no-store"})
