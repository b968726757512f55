"""What every request passes before a route sees it: Host, Origin, the key and the body's size."""

import hmac
import ipaddress
import logging
from contextlib import suppress
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from organism.board import refusal as refusal_page
from organism.doors.http.locality import comes_from_here
from organism.doors.http.wire import Json, Refusal
from organism.settings import ServerSettings

OPEN = ("/", "/health")
_READING = ("GET", "HEAD")
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
        "object-src 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, key: str, settings: ServerSettings, host: str) -> None:
        self._app = app
        self._key = key
        # Browsers send a cookie to every port of a host, so it must not give the key away.
        self._ticket = hmac.new(key.encode(), b"cookie", "sha256").hexdigest()
        self._named = {_hostname(name) for name in settings.hosts} - {""}
        self._hosts = self._named | {"localhost", host.lower()}
        self._most = settings.body_bytes
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False

        async def mark(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, headers = True, MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope, receive)
        try:
            answer = self._admit(request) or self._app
            await answer(scope, await self._whole_body(request), mark)
        except ClientDisconnect:
            pass
        except Refusal as refusal:
            await refused(request, str(refusal), refusal.status)(scope, receive, mark)
        except Exception:
            logging.getLogger(__name__).exception("A request failed.")
            if not started:
                error = "The server failed. Its own output says how."
                await refused(request, error, 500)(scope, receive, mark)
        return None

    def _admit(self, request: Request) -> Response | None:
        path, reading = request.scope["path"], request.method in _READING
        if reading and path in OPEN:
            return None
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._is_ours(_hostname(host)):
            mend = "Add the name to `hosts` under [server] in brain.toml."
            raise Refusal(403, "This server does not answer to that Host.", mend)
        if origin is not None:
            place = origin.partition("://")[2].lower()
            if not place or (place != host.lower() and place not in self._named):
                raise Refusal(403, "A page of another origin cannot use this server.")
        # By port, so that two workspaces' servers do not overwrite each other's.
        cookie = f"brain-{(request.scope.get('server') or ('', 0))[1]}"
        linked = reading and f"{path}/".startswith("/board/") and "key" in request.query_params
        if linked and _same(request.query_params["key"], self._key):
            # To the same page without the key, which so stays out of the address bar.
            response = RedirectResponse(quote(path), 303)
            secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
            response.set_cookie(
                cookie, self._ticket, httponly=True, samesite="strict", secure=secure
            )
            return response
        if _same(request.headers.get("x-api-key", ""), self._key):
            return None
        if _same(request.cookies.get(cookie, ""), self._ticket):
            if reading or origin:
                request.scope["local"] = comes_from_here(request, self._settings)
                return None
            raise Refusal(403, "With the cookie, a change must name its Origin.", "Send X-API-Key.")
        mend = "Send it as X-API-Key, or open the link that `brain serve` printed."
        raise Refusal(401, "The key is missing or wrong.", mend)

    def _is_ours(self, name: str) -> bool:
        """A stranger can point a name at this machine, but cannot serve a page from its address."""
        with suppress(ValueError):
            return bool(ipaddress.ip_address(name))
        return name in self._hosts

    async def _whole_body(self, request: Request) -> Receive:
        """Counted as it arrives, since a chunked body states no length."""
        stated, body = request.headers.get("content-length", ""), bytearray()
        over = stated.isdecimal() and int(stated) > self._most
        if not over:
            async for chunk in request.stream():
                body += chunk
                if over := len(body) > self._most:
                    break
        if over:
            mend = "Send less, or raise `body_bytes` under [server] in brain.toml."
            raise Refusal(413, f"The body is over the limit of {self._most:,} bytes.", mend)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        return receive


def refused(request: Request, error: str, status: int) -> Response:
    """A program gets JSON, and a browser that was opening a page gets a page."""
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        page: Response = refusal_page(request, error, status)
        return page
    return Json({"error": error}, status)


def _hostname(host: str) -> str:
    try:
        return urlsplit(host if "://" in host else f"//{host}").hostname or ""
    except ValueError:
        return ""


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())
