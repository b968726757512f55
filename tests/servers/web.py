"""A loopback web site, which also answers /search as SearXNG does."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def html(title, *parts):
    body = "".join(part if part.startswith("<") else f"<p>{part}</p>" for part in parts)
    return (
        f"<html><head><title>{title}</title></head><body><nav><a href='/'>Site menu</a></nav>"
        f"<article><h1>{title}</h1>{body}</article></body></html>"
    )


class WebServer:
    def __init__(self):
        self.routes = {}
        """By path: a function that takes the request's handler."""
        self.requests = []
        self.hosts = []
        self.closing = threading.Event()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.site = self
        self.port = self._http.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def serve(self, path, body="", kind="text/html", status=200, headers=None):
        """Returns the page's address."""
        self.routes[path] = lambda handler: handler.answer(body, kind, status, headers)
        return self.url + path

    def finds(self, *addresses):
        results = [{"url": address, "title": "A hit", "content": "…"} for address in addresses]
        body = json.dumps({"results": results, "unresponsive_engines": []})
        self.serve("/search", body, "application/json")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        site.requests.append(self.path)
        site.hosts.append(self.headers["Host"])
        route = site.routes.get(self.path.partition("?")[0])
        with suppress(OSError):
            route(self) if route else self.answer("", "text/html", 404)

    def answer(self, body, kind, status=200, headers=None):
        data = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {
            "Content-Type": kind,
            "Content-Length": len(data),
            **(headers or {}),
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
