"""A loopback Gemini API for the real SDK to talk to."""

import base64
import json
import re
import struct
import threading
from collections import Counter, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import compress, crc32

KEY = "loopback-gemini-0123456789"
EMBEDDERS = ("gemini-embedding-001", "gemini-embedding-2")
_SIZES = ("512", "1K", "2K", "4K")
PAINTERS = {"gemini-3.1-flash-image": _SIZES, "gemini-3.1-flash-lite-image": ("1K",)}
_UPRIGHT = ("2:3", "3:4", "4:5", "9:16", "1:4", "1:8")
_RATIOS = ("1:1", "21:9", *_UPRIGHT, *(":".join(each.split(":")[::-1]) for each in _UPRIGHT))
_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}


class Refusal(Exception):
    def __init__(self, status, message, details=()):
        self.status, self.message, self.details = status, message, list(details)


def _over_quota(quota, seconds):
    rpc = "type.googleapis.com/google.rpc."
    details = [
        {"@type": f"{rpc}QuotaFailure", "violations": [{"quotaId": f"{quota}-FreeTier"}]},
        {"@type": f"{rpc}RetryInfo", "retryDelay": f"{seconds}s"},
    ]
    return Refusal(429, "You exceeded your current quota.", details)


class GeminiServer:
    """`failures` holds one entry a coming request: an HTTP status, or None to answer it.

    `replies` gives the whole reply to a request for a picture, by words in its prompt.
    `meeting` is a barrier at which such requests wait for one another.
    With `free`, each text counts against 100 a minute and `left_today`, and no picture is drawn.
    Its clock moves only by `sleep`.
    """

    def __init__(self):
        self.requests = []
        self.failures = deque()
        self.replies = {}
        self.meeting = None
        self.free, self.left_today, self.now, self._minutes = False, 1000, 0, Counter()

    def sleep(self, seconds):
        self.now += seconds

    def _meter(self, texts):
        minute, second = divmod(self.now, 60)
        if texts > self.left_today:
            raise _over_quota("EmbedContentRequestsPerDayPerProjectPerModel", 30)
        if self._minutes[minute] + texts > 100:
            raise _over_quota("EmbedContentRequestsPerMinutePerProjectPerModel", 60 - second)
        self._minutes[minute] += texts
        self.left_today -= texts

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
            if self.free:
                self._meter(len(body["requests"]))
            return _embed(route[1], body["requests"])
        if route and route[2] == "generateContent" and route[1] in PAINTERS:
            if self.free:
                raise _over_quota("GenerateRequestsPerDayPerProjectPerModel", 30)
            return self._paint(route[1], body)
        raise Refusal(404, f"{path} is not found")

    def _paint(self, model, body):
        config, prompt = body["generationConfig"], body["contents"][0]["parts"][0]["text"]
        geometry = config.get("imageConfig", {})
        ratio, size = geometry.get("aspectRatio", "1:1"), geometry.get("imageSize", "1K")
        if ratio not in _RATIOS or size not in PAINTERS[model]:
            raise Refusal(400, "this aspect ratio or image size is not supported by the model")
        if "IMAGE" not in config.get("responseModalities", []):
            return candidate({"text": "A description, and no picture."})
        if self.meeting:
            self.meeting.wait()
        for words, reply in self.replies.items():
            if words in prompt:
                return reply
        return candidate(inline(_png(prompt, *(int(side) * 8 for side in ratio.split(":")))))


def candidate(*parts, finish="STOP"):
    content = {"content": {"role": "model", "parts": list(parts)}} if parts else {}
    return {"candidates": [{**content, "finishReason": finish}]}


def inline(data):
    return {"inlineData": {"mimeType": "image/png", "data": base64.b64encode(data).decode()}}


def _png(prompt, width, height):
    """One colour, which depends on the prompt."""
    row = b"\0" + crc32(prompt.encode()).to_bytes(4)[:3] * width
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = (header, b"IDAT" + compress(row * height), b"IEND")
    framed = ((len(each) - 4).to_bytes(4) + each + crc32(each).to_bytes(4) for each in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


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
            reply["error"]["details"] = refusal.details
        data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
