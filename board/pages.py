"""What all the live pages share: an open Brain, the menu, the packs' panels, and errors."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from inspect import Parameter, signature
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from organism.doors.http.locality import is_local
from organism.doors.http.scrubbing import Scrubbers
from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.kernel.views import ViewContext

from .markdown import reply
from .panels import Panels
from .rendering import render
from .wording import Wording, file_address, label

OpenBrain = Callable[[], AbstractContextManager[Brain]]
Endpoint = Callable[..., Response]
_NEEDS_A_MEND = "The workspace needs a mend"


class Visit:
    """One request for a page."""

    def __init__(self, brain: Brain, request: Request) -> None:
        self.brain = brain
        # Before anything is read, so that a change made meanwhile counts as news.
        self.pulse = _pulse(brain)
        self.scrub = Scrubbers(brain)()
        self.wording = Wording(brain, self.scrub.text)
        context = ViewContext(brain, self.scrub.data, request.query_params, local=is_local(request))
        self.panels = Panels(brain, context, self.wording)

    def page(self, template: str, /, *, status_code: int = 200, **values: Any) -> Response:
        """A whole page, or a fragment of one."""
        return _html(self.fragment(template, **values), status_code)

    def fragment(self, template: str, /, **values: Any) -> str:
        registry, pages = self.brain.registry, self.panels.views("page")
        menu = [(f"/board/views/{view.name}", label(view.name)) for view in pages]
        if chat := registry.role("conversation"):
            own = (at for at, view in enumerate(pages) if view.pack == registry.agents[chat].pack)
            menu.insert(next(own, len(menu)), (f"/board/{chat}", label(chat)))
        return render(
            template,
            hide=self.scrub.text,
            say=self.wording,
            reply=lambda text: reply(self.scrub.text(text), self.wording),
            note=self.panels.context.note,
            file_address=file_address,
            chat=chat,
            menu=[*menu, ("/board/tasks", "Tasks"), ("/board/runs", "Runs")],
            pulse=self.pulse,
            **values,
        )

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


def _pulse(brain: Brain) -> str:
    """Differs once a run has moved, or a task or an article has changed."""
    workspace, marks = brain.workspace, []
    with suppress(BrainError, OSError):
        marks.append(brain.history.news(None)[0])
        folders = (*workspace.mind.glob("*"), workspace.articles)
        within = (each for folder in folders if folder.is_dir() for each in folder.iterdir())
        marks += [each.lstat().st_ctime_ns for each in (*within, workspace.settings_file)]
    return f"{len(marks)}-{sum(marks)}"


def _attempt(endpoint: Endpoint, visit: Visit, given: dict[str, Any]) -> Response:
    try:
        return endpoint(visit, **given)
    except BrainError as error:
        cause = visit.scrub.text(str(error))
        return visit.page("problem.html", status_code=409, heading=_NEEDS_A_MEND, cause=cause)


def _html(html: str, status_code: int) -> Response:
    return HTMLResponse(html.encode(errors="replace"), status_code, {"Cache-Control": "no-store"})
