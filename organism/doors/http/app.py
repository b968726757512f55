"""The application: every route and the board, behind the guard, with errors as `{error}`."""

from contextlib import suppress
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse

from organism.board import router as board
from organism.board import worded
from organism.doors.http import openapi
from organism.doors.http.guard import Guard, refused
from organism.doors.http.routes import files, runs, site, threads, verbs
from organism.doors.http.service import Service
from organism.doors.http.wire import Json, Refusal
from organism.errors import BrainError, InputError, ModelError, StaleError


def build(service: Service, key: str, host: str) -> FastAPI:
    app = FastAPI(
        title="organism-brain",
        version=version("organism-brain"),
        openapi_url=None,  # Ours follows the registry. The stock viewers would load from a CDN.
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Guard, key=key, settings=service.settings, host=host)

    @app.get("/", summary="What this is", tags=["health"])
    async def about(request: Request) -> Response:
        if "text/html" in request.headers.get("accept", ""):
            return RedirectResponse("/board", 303)
        return Json({"name": app.title, "status": "ok", "board": "/board", "api": "/openapi.json"})

    @app.get("/health", summary="Whether it is up", tags=["health"])
    async def health() -> Response:
        return Json({"status": "ok"})

    @app.get("/openapi.json", include_in_schema=False)
    def describe() -> Response:
        with service.brains() as brain:
            return service.reply(openapi.document(app, brain))

    for routes in (threads, runs, verbs, files, site):
        app.include_router(routes.router(service))
    app.include_router(board(service.brains))

    @app.exception_handler(BrainError)
    def refuse(request: Request, error: BrainError) -> Response:
        told = service.scrubbers().text(str(error))
        if request.headers.get("x-requested-with") == "board":
            with suppress(BrainError), service.brains() as brain:
                html = worded(brain, request, told)
                return Json({"error": told, "html": html}, _status(error))
        return refused(request, told, _status(error))

    @app.exception_handler(HTTPException)
    def no_route(request: Request, error: HTTPException) -> Response:
        told = service.scrubbers().text(f"{str(error.detail).rstrip('.')}.")
        response = refused(request, told, error.status_code)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    def bad_parameter(request: Request, error: RequestValidationError) -> Response:
        findings = (f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
        return refused(request, f"{'; '.join(findings)}.", 400)

    return app


def _status(error: BrainError) -> int:
    if isinstance(error, Refusal):
        return error.status
    if isinstance(error, StaleError):
        return 409
    return 400 if isinstance(error, InputError) else 502 if isinstance(error, ModelError) else 500
