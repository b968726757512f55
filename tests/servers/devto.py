"""A loopback Forem: its articles API, with the rules that can catch a client out."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import yaml

KEY = "loopback-devto-key"


class DevToServer:
    def __init__(self):
        self.articles = []
        self.writes = 0
        self.lose_next_reply = False
        """The next write is accepted, and its connection is then closed."""
        self.refuse_next_write = None
        """A status."""
        self.reads = []
        """When each GET that was served came."""
        self.clock = time.monotonic
        self.limits = {1: 3, 60: 30}
        """How many GETs are served in so many seconds."""

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.forem = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def add(self, **fields):
        number = len(self.articles) + 1
        article = {"id": number, "url": f"{self.url}/writer/post-{number}", "published": False}
        self.articles.append(article | {"body_markdown": "", "tags": []} | fields)
        return self.articles[-1]

    def must_wait(self):
        """The seconds until a GET is served again, if this one is over a limit."""
        now = self.clock()
        for span, most in self.limits.items():
            if len(recent := [at for at in self.reads if now - at < span]) >= most:
                return int(recent[0] + span - now) + 1
        self.reads.append(now)
        return None

    def read(self, path, query):
        if listing := re.fullmatch(r"/api/articles/me/(all|(un)?published)", path):
            size, page = int(query.get("per_page", [30])[0]), int(query.get("page", [1])[0])
            size = min(size, 1000)
            found = [
                each | {"tag_list": each["tags"]}
                for each in self.articles[::-1]
                if listing[1] == "all" or each["published"] != bool(listing[2])
            ]
            return 200, found[(page - 1) * size : page * size]
        article = self._at(path)
        return (200, article) if article and article["published"] else _error(404, "not found")

    def write(self, method, path, fields):
        if status := self.refuse_next_write:
            self.refuse_next_write = None
            return _error(status, "Rate limit reached, try again in 30 seconds")
        article = self._at(path)
        if not (article if method == "PUT" else path == "/api/articles"):
            return _error(404, "not found")
        body = fields.get("body_markdown", article["body_markdown"] if article else "")
        if head := re.match(r"\s*---\n(.*?)\n---", body, re.DOTALL):
            fields |= yaml.safe_load(head[1])  # Front matter overrides the request.
        tags = fields.get("tags", [])
        if len(tags) > 4 or not all(tag.isalnum() for tag in tags):
            return _error(422, "Tag list exceeds the maximum of 4 tags, or is not alphanumeric")
        if len(body.encode()) > 800 * 1024:
            return _error(422, "Body markdown is too long")
        if not article and any(each["title"] == fields["title"] for each in self.articles):
            return _error(422, "Title has already been used in the last five minutes")
        self.writes += 1
        if article:
            article.update(fields)
            return 200, article
        return 201, self.add(**fields)

    def _at(self, path):
        return next((each for each in self.articles if path == f"/api/articles/{each['id']}"), None)


def _error(status, message):
    return status, {"error": message, "status": status}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        forem, address = self.server.forem, urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if wait := self.command == "GET" and forem.must_wait():
            status, reply = _error(429, "Retry later")
        elif self.headers.get("api-key") != KEY:
            status, reply = _error(401, "unauthorized")
        elif self.command == "GET":
            status, reply = forem.read(address.path, parse_qs(address.query))
        else:
            status, reply = forem.write(self.command, address.path, json.loads(sent)["article"])
            if forem.lose_next_reply:
                forem.lose_next_reply = False
                return
        data = json.dumps(reply).encode()
        self.send_response(status)
        if wait:
            self.send_header("Retry-After", str(wait))
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass
