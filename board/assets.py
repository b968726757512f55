"""The stylesheets, the scripts and the icon: the board's own, and those beside a pack's view."""

from pathlib import Path

from fastapi import Response

from .pages import Pages, Visit

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def add(pages: Pages) -> None:
    # It opens no Brain, so that a page about broken settings still has its style.
    @pages.router.get("/board/static/{name}")
    def own(name: str) -> Response:
        return _file(Path(__file__).with_name("static"), name)

    @pages.get("/board/views/{view}/{name}")
    def of_a_view(visit: Visit, view: str, name: str) -> Response:
        found = visit.brain.registry.hooks("views").get(view)
        return _file(found.file.parent, name) if found else Response(status_code=404)


def _file(folder: Path, name: str) -> Response:
    # Names are looked up, never joined to a path.
    for file in folder.glob("*"):
        if file.name == name and file.suffix in _TYPES:
            return Response(
                file.read_bytes(), 200, {"Cache-Control": "no-cache"}, _TYPES[file.suffix]
            )
    return Response(status_code=404)
