"""A loopback Messages API for the real SDK to talk to. Its replies are scripted."""

import json
import re
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.servers import anthropic_rules as rules

KEY = "loopback-key-0123456789"
SHORTEST_CACHED_PREFIX = 1024
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Reply:
    text: str = ""
    thinking: str | None = None
    tools: Sequence[tuple[str, dict]] = ()
    """Calls, each a tool's name and its arguments."""
    stop: str | None = None
    """By default `tool_use` if there are calls, else `end_turn`."""
    status: int = 200
    """Any other status makes this an HTTP error, with `text` as its message."""
    headers: dict[str, str] = field(default_factory=dict)
    code: str | None = None
    """That error's `error_code`."""
    details: dict | None = None
    """A refusal's `category` and `explanation`."""
    thinks: int = 0
    """Tokens of hidden thinking at high effort, the default. They count against `max_tokens`."""
    found: list[dict] | str | None = None
    """The `url` and `title` of each result of the web search tool, or its error code."""
    error: str | None = None
    """The type of an error event that ends the stream half-way."""
    close: bool = False
    """End the stream half-way without a word."""
    hang: bool = False
    """Set the server's `hanging` half-way, and go on at its `release()`."""
    raw: str | None = None
    """Send this as the whole body."""


class AnthropicServer:
    """Answers from its queue, then from `responder`. With neither, it answers 400."""

    def __init__(self, responder=None, *, window=200_000):
        self.responder = responder
        self.window = window
        self.requests = []
        self.finished = []
        self.hanging = threading.Event()
        self.hung_up = threading.Event()
        """Set when a client leaves a reply that hangs."""
        self._released = threading.Event()
        self._queue = deque()
        self._cached = set()
        self._paused = []
        self._lock = threading.Lock()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.api = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self.env = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self._http.shutdown()
        self._http.server_close()

    def queue(self, *replies):
        self._queue.extend(replies)

    def release(self):
        """Let the replies that hang now go on. Later ones hang again."""
        with self._lock:
            self.hanging.clear()
            self._released.set()
            self._released = threading.Event()

    def _hang(self, client_left):
        with self._lock:
            released = self._released
            self.hanging.set()
        while not released.wait(0.02):
            if client_left():
                self.hung_up.set()
                return

    def _next(self, body):
        with suppress(IndexError):
            return self._queue.popleft()
        rules.refuse_if(self.responder is None, "the test scripted no reply to this request")
        return self.responder(body)

    def _message(self, body, reply):
        content = []
        if reply.thinking is not None:
            signature = rules.signature(body, reply.thinking)
            content.append({"type": "thinking", "thinking": reply.thinking, "signature": signature})
        if reply.found is not None:
            content += _searched(body, reply.found)
        if reply.text:
            content.append({"type": "text", "text": reply.text})
        for index, (name, arguments) in enumerate(reply.tools):
            call_id = f"toolu_{len(self.requests)}_{index}"
            content.append({"type": "tool_use", "id": call_id, "name": name, "input": arguments})
        if reply.stop == "pause_turn":
            last = body["messages"][-1]
            earlier = rules.blocks(last["content"]) if last["role"] == "assistant" else []
            self._paused.append(earlier + content)
        stop = reply.stop or ("tool_use" if reply.tools else "end_turn")
        thought = int(reply.thinks * rules.EFFORTS[rules.effort(body) or "high"])
        if thought > body["max_tokens"]:
            content, stop, thought = [], "max_tokens", body["max_tokens"]
        return {
            "id": f"msg_{len(self.requests)}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": content,
            "stop_reason": stop,
            "stop_details": reply.details and {"type": "refusal", **reply.details},
            "stop_sequence": None,
            "usage": self._input_usage(body) | {"output_tokens": rules.tokens(content) + thought},
        }

    def _input_usage(self, body):
        parts = rules.parts(body)
        marks = [end for end, part in enumerate(parts, 1) if part.get("cache_control")]
        marks += [len(parts)] if body.get("cache_control") else []
        marks = [end for end in marks if rules.tokens(parts[:end]) >= SHORTEST_CACHED_PREFIX]
        last = max(marks, default=0)

        def prefix(end):
            return rules.digest([body["model"], *map(rules.bare, parts[:end])])

        hit = next((end for end in range(last, 0, -1) if prefix(end) in self._cached), 0)
        self._cached.update(map(prefix, marks))
        return {
            "cache_read_input_tokens": rules.tokens(parts[:hit]),
            "cache_creation_input_tokens": rules.tokens(parts[hit:last]),
            "input_tokens": rules.tokens(parts[last:]),
        }


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        with suppress(ConnectionError):
            try:
                self._answer(self.server.api)
            except rules.Refusal as refusal:
                self._fail(refusal.status, str(refusal), {})

    def _answer(self, api):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        api.requests.append(body)
        rules.refuse_if(self.path.partition("?")[0] != "/v1/messages", "no such path", 404)
        rules.check_headers(self.headers, KEY)
        rules.check_body(body, paused=api._paused, window=api.window)
        reply = api._next(body)
        reply = Reply(reply) if isinstance(reply, str) else reply
        if reply.status != 200:
            self._fail(reply.status, reply.text or "scripted failure", reply.headers, reply.code)
        elif reply.raw is not None:
            self._send(200, "text/event-stream", reply.headers, reply.raw)
        elif body.get("stream"):
            self._stream(api, body, reply)
        else:
            api.finished.append(body)
            self._send(
                200, "application/json", reply.headers, json.dumps(api._message(body, reply))
            )

    def _stream(self, api, body, reply):
        *events, end, stop = _events(api._message(body, reply))
        half = len(events) // 2 + 1
        self._send(200, "text/event-stream", reply.headers, _frames(events[:half]))
        if reply.hang:
            api._hang(self._client_left)
            if self._client_left():
                return
        if reply.error:
            self.wfile.write(_frames([_error(reply.error, "scripted failure")]).encode())
        elif not reply.close:
            self.wfile.write(_frames([*events[half:], end]).encode())
            # Noted before the last event, so a client that has its reply always finds it here.
            api.finished.append(body)
            self.wfile.write(_frames([stop]).encode())

    def _client_left(self):
        """A write to a dead client can succeed, so ask by reading."""
        self.connection.setblocking(False)
        try:
            return self.connection.recv(1) == b""
        except BlockingIOError:
            return False
        finally:
            self.connection.setblocking(True)

    def _fail(self, status, message, headers, code=None):
        error = _error(_ERROR_TYPES.get(status, "api_error"), message)
        if code:
            error["error"]["details"] = {"error_code": code}
        self._send(status, "application/json", headers, json.dumps(error))

    def _send(self, status, content_type, headers, text):
        self.send_response(status)
        for name, value in {"content-type": content_type, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())


def _searched(body, found):
    offered = [tool.get("type") for tool in body.get("tools", [])]
    rules.refuse_if(rules.WEB_SEARCH not in offered, "the test scripted a tool that was not given")
    if isinstance(found, str):
        results = {"type": "web_search_tool_result_error", "error_code": found}
    else:
        results = [{"type": "web_search_result", "encrypted_content": "x", **row} for row in found]
    return [
        {"type": "server_tool_use", "id": "srv_1", "name": "web_search", "input": {"query": "q"}},
        {"type": "web_search_tool_result", "tool_use_id": "srv_1", "content": results},
    ]


def _error(kind, message):
    return {"type": "error", "error": {"type": kind, "message": message}}


def _frames(events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _events(message):
    usage = message["usage"]
    opening = {
        "content": [],
        "stop_reason": None,
        "stop_details": None,
        "usage": usage | {"output_tokens": 1},
    }
    yield {"type": "message_start", "message": message | opening}
    yield {"type": "ping"}
    for index, block in enumerate(message["content"]):
        empty, deltas = _deltas(block)
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {name: message[name] for name in ("stop_reason", "stop_details", "stop_sequence")},
        "usage": {"output_tokens": usage["output_tokens"]},
    }
    yield {"type": "message_stop"}


def _deltas(block):
    def cut(kind, name, text):
        return [{"type": kind, name: piece} for piece in re.findall(r"(?s).{1,24}", text)]

    if block["type"] == "text":
        return {"text": ""}, cut("text_delta", "text", block["text"])
    if block["type"] == "web_search_tool_result":
        return {}, []
    if block["type"] in ("tool_use", "server_tool_use"):
        return {"input": {}}, cut("input_json_delta", "partial_json", json.dumps(block["input"]))
    signed = {"type": "signature_delta", "signature": block["signature"]}
    deltas = [*cut("thinking_delta", "thinking", block["thinking"]), signed]
    return {"thinking": "", "signature": ""}, deltas
