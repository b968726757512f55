"""The built static site, to look at what was published."""

from contextlib import suppress

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, RedirectResponse

from organism.doors.http.scrubbing import site_folder
from organism.doors.http.service import Service
from organism.doors.http.wire import Refusal

# It shares an origin with the API, so none of it may run a script or send a form.
_POLICY = (
    "sandbox allow-same-origin allow-popups allow-popups-to-escape-sandbox; default-src 'none'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' https: data:; font-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["site"])

    @routes.get("/site", include_in_schema=False)
    def front() -> Response:
        return RedirectResponse("/site/")

    @routes.get("/site/{name:path}", summary="A file of the built site", response_class=Response)
    def get_page(name: str) -> Response:
        with service.brains() as brain:
            workspace = brain.workspace
        folder = site_folder(workspace)
        private = (workspace.mind, workspace.articles, workspace.state.parent)
        overlaps = any(
            each.is_relative_to(folder) or folder.is_relative_to(each) for each in private
        )
        page = f"{name}index.html" if name.rpartition("/")[2] == "" else name
        hidden = any(part.startswith(".") for part in page.split("/"))
        with suppress(OSError, RuntimeError, ValueError):
            file = (folder / page).resolve()
            if not (overlaps or hidden or page.startswith("/")) and file.is_relative_to(folder):
                if file.is_file():
                    return FileResponse(file, headers={"content-security-policy": _POLICY})
                if (file / "index.html").is_file():
                    return RedirectResponse(f"/site/{name}/")
        raise Refusal(404, "The site has no such page.", "Publishing to `site` builds it.")

    return routes
