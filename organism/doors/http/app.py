"""The application: every route and the board, behind the guard, with errors as `{error}`."""

from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse

from organism.board import router as board
from organism.doors.http import openapi
from organism.doors.http.guard import Guard
from organism.doors.http.routes import runs, site, tasks, threads, verbs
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

    for routes in (threads, runs, verbs, tasks, site):
        app.include_router(routes.router(service))
    app.include_router(board(service.brains))

    @app.exception_handler(BrainError)
    def refuse(_: Request, error: BrainError) -> Response:
        return service.reply({"error": str(error)}, _status(error))

    @app.exception_handler(HTTPException)
    def no_route(_: Request, error: HTTPException) -> Response:
        told = service.scrubbers().text(f"{str(error.detail).rstrip('.')}.")
        return Json({"error": told}, error.status_code, error.headers)

    @app.exception_handler(RequestValidationError)
    def bad_parameter(_: Request, error: RequestValidationError) -> Response:
        findings = (f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
        return Json({"error": f"{'; '.join(findings)}."}, 400)

    return app


def _status(error: BrainError) -> int:
    if isinstance(error, Refusal):
        return error.status
    if isinstance(error, StaleError):
        return 409
    return 400 if isinstance(error, InputError) else 502 if isinstance(error, ModelError) else 500
