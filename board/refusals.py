"""What a browser is shown in place of the API's JSON error."""

from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from .rendering import render

_HEADINGS = {401: "Sign in again", 403: "Not allowed", 404: "Not found"}
# Without the key it can fetch no stylesheet, so it brings its own.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; "
_POLICY += "base-uri 'none'; frame-ancestors 'none'"


def page(request: Request, error: str, status: int) -> Response:
    path = request.scope["path"]
    html = render(
        "refusal.html",
        heading=_HEADINGS.get(status, "That did not work"),
        error="There is no such page." if error == "Not Found." else error,
        signed_out=status == 401,
        wrong_key="key" in request.query_params,
        back=path if f"{path}/".startswith("/board/") else "/board",
        style=(Path(__file__).with_name("static") / "board.css").read_text("utf-8"),
    )
    return HTMLResponse(html.encode(errors="replace"), status, {"content-security-policy": _POLICY})
