"""Tell a browser on the machine that serves from every other caller. Only it may name a path."""

import ipaddress
from urllib.parse import urlsplit

from starlette.requests import Request

from organism.settings import ServerSettings

_RELAYED = ("forwarded", "via", "x-forwarded-", "x-original-", "x-real-", "cf-", "tailscale-")


def is_local(request: Request) -> bool:
    """As the guard found it."""
    return bool(request.scope.get("local"))


def comes_from_here(request: Request, settings: ServerSettings) -> bool:
    """A proxy on this machine connects from loopback too, so any sign of one counts against it."""
    proxied = not all(_is_loopback(_split(name)[0]) for name in settings.hosts)
    if not (not proxied if settings.local_paths is None else settings.local_paths):
        return False
    headers, host = request.headers, request.headers.get("host", "")
    name, port = _split(host)
    return (
        bool(request.client and _is_loopback(request.client.host))
        and _is_loopback(name)
        and port == (request.scope.get("server") or ("", None))[1]
        and headers.get("origin", f"http://{host}") == f"http://{host}"
        and not any(each.startswith(_RELAYED) or each.endswith("-ip") for each in headers)
    )


def _split(host: str) -> tuple[str, int]:
    try:
        parts = urlsplit(host if "://" in host else f"//{host}")
        return parts.hostname or "", parts.port or 80
    except ValueError:
        return "", 0


def _is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return f".{name}".endswith(".localhost")
