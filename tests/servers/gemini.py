"""A loopback Gemini API for the real SDK to talk to."""

import json
import re
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32

KEY = "loopback-gemini-0123456789"
EMBEDDERS = ("gemini-embedding-001", "gemini-embedding-2")
_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}


class Refusal(Exception):
    def __init__(self, status, message):
        self.status, self.message = status, message


class GeminiServer:
    """`failures` holds one entry a coming request: an HTTP status, or None to answer it."""

    def __init__(self):
        self.requests = []
        self.failures = deque()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.api = self
        url = f"http://127.0.0.1:{self._http.server_port}"
        self.env = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY}
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def answer(self, path, key, body):
        self.requests.append(body)
        if key != KEY:
            raise Refusal(400, "API key not valid. Please pass a valid API key.")
        if self.failures and (status := self.failures.popleft()):
            raise Refusal(status, "scripted failure")
        route = re.fullmatch(r"/v1/models/([^:]+):(\w+)", path)
        if route and route[2] == "batchEmbedContents" and route[1] in EMBEDDERS:
            return _embed(route[1], body["requests"])
        raise Refusal(404, f"{path} is not found")


def _embed(model, requests):
    """Bags of words. As with the real one, the first model's short vectors are not normalised."""
    if len(requests) > 100:
        raise Refusal(400, "at most 100 requests can be in one batch")
    embeddings = []
    for request in requests:
        text = " ".join(part["text"] for part in request["content"]["parts"])
        size = request.get("outputDimensionality", 3072)
        if not text or not 128 <= size <= 3072:
            raise Refusal(400, "empty content, or a dimensionality out of range")
        values = [0.01] * size
        for word in re.findall(r"\w{4,}", text.lower()):
            values[crc32(word.encode()) % size] += 1
        length = 1 if model == EMBEDDERS[0] else sum(value**2 for value in values) ** 0.5
        embeddings.append({"values": [value / length for value in values]})
    return {"embeddings": embeddings}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            status, reply = (
                200,
                self.server.api.answer(self.path, self.headers["x-goog-api-key"], body),
            )
        except Refusal as refusal:
            status, name = refusal.status, _STATUSES.get(refusal.status, "INTERNAL")
            reply = {"error": {"code": status, "message": refusal.message, "status": name}}
        data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
