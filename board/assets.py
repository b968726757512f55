"""The stylesheets, the scripts and the icon."""

from pathlib import Path

from fastapi import APIRouter, Response

from .rendering import OpenBrain, missing

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def router(open_brain: OpenBrain) -> APIRouter:
    routes = APIRouter()
    # Names are looked up, never joined to a path.
    folder = Path(__file__).with_name("static")
    files = {file.name: file for file in folder.iterdir() if file.suffix in _TYPES}

    @routes.get("/board/static/{name}")
    def asset(name: str) -> Response:
        if not (file := files.get(name)):
            return missing("The board has no such file.")
        headers = {"Cache-Control": "no-cache"}
        return Response(file.read_bytes(), media_type=_TYPES[file.suffix], headers=headers)

    return routes
