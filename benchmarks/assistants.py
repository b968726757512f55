"""Add the plugin to the real Claude Code and Codex, and reach a skill's body and a tool's result.

    npm install --prefix CLIENTS @anthropic-ai/claude-code @openai/codex
    python benchmarks/assistants.py CLIENTS

Linux only. The clients run with an empty HOME and environment, in a network namespace that has
only loopback, against a scripted model. The plugin is a clone of HEAD, and installs itself from
wheels that are downloaded first. Exits 1 if a step fails.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BODY = "Pass the request word for word"
RULES = "RED has no override"
RESULT = "neap"
IN_CLAUDE = "mcp__plugin_brain_brain__retrieval"
Json = dict[str, Any]


class Model(BaseHTTPRequestHandler):
    """Calls the tool `retrieval` if it is offered, and then stops. Speaks both clients' APIs."""

    requests: list[Json] = []

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.requests.append(body)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in (responses if "input" in body else messages)(body):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass


def retrieval(body: Json) -> Json | None:
    for tool in body.get("tools", []):
        if any(each.get("name") == "retrieval" for each in tool.get("tools", [])):
            return {"namespace": tool["name"], "name": "retrieval"}
    return None


def results(body: Json) -> list[Json]:
    turns = body.get("messages", [])
    blocks = [
        each for turn in turns if isinstance(turn["content"], list) for each in turn["content"]
    ]
    kinds = ("tool_result", "function_call_output")
    return [each for each in [*blocks, *body.get("input", [])] if each.get("type") in kinds]


def messages(body: Json) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    opening = {"id": "m", "type": "message", "role": "assistant", "content": [], "usage": usage}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    # Claude Code shows a server's tools only to a model that searches for them, if need be again.
    calls = [("ToolSearch", f"select:{IN_CLAUDE}"), (IN_CLAUDE, "weak tides")]
    done = [each for each in results(body) if "still connecting" not in str(each)]
    if call := body.get("tools") and calls[len(done) :]:
        name, query = call[0]
        block = {"type": "tool_use", "id": f"toolu_{len(results(body))}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"query": query})}
    yield {"type": "message_start", "message": opening | {"model": body["model"]}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {"type": "message_delta", "delta": stop, "usage": usage}
    yield {"type": "message_stop"}


def responses(body: Json) -> Iterator[Json]:
    content = [{"type": "output_text", "text": "Done."}]
    item: Json = {"type": "message", "role": "assistant", "content": content}
    if call := None if results(body) else retrieval(body):
        arguments = '{"query": "weak tides"}'
        item = {"type": "function_call", "call_id": "call_1", "arguments": arguments, **call}
    yield {"type": "response.created", "response": {"id": "r"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": "r"}}


def reached(name: str, *command: str | Path, tool: bool = True) -> bool:
    Model.requests.clear()
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, timeout=900, check=False)
    first = next((each for each in Model.requests if each.get("tools")), {})
    steps = {"the skill's body": BODY in json.dumps(first) and RULES in json.dumps(first)}
    if tool:
        answers = json.dumps([results(each) for each in Model.requests])
        steps |= {"a tool's result": RESULT in answers}
    said = (f"{step} {'ok' if ok else 'FAILED'}" for step, ok in steps.items())
    print(f"{name}: {', '.join(said)}", flush=True)
    return all(steps.values())


def inside(folder: Path) -> int:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url, home, plugin = f"http://127.0.0.1:{server.server_port}", Path.home(), folder / "plugin"
    for file, text in {
        ".config/pip/pip.conf": f"[global]\nno-index = true\nfind-links = {folder / 'wheels'}\n",
        ".codex/config.toml": 'model = "scripted"\nmodel_provider = "own"\n[model_providers.own]\n'
        f'name = "own"\nbase_url = "{url}/v1"\n',
        "project/brain.toml": '[embedding]\nprovider = "none"\n',
    }.items():
        (home / file).parent.mkdir(parents=True)
        (home / file).write_text(text)
    os.chdir(home / "project")
    os.environ["PWD"] = str(Path.cwd())

    def run(*command: str | Path) -> None:
        subprocess.run(command, stdout=sys.stderr, check=True)

    brain = (sys.executable, "-m", "organism")
    run(*brain, "ingest", ROOT / "examples/notes/tides")
    claude = ("env", f"ANTHROPIC_BASE_URL={url}", "ANTHROPIC_API_KEY=made-up", "claude")
    codex = ("codex", "exec", "--skip-git-repo-check")
    run("codex", "plugin", "marketplace", "add", plugin)
    run("codex", "plugin", "add", "brain@organism-brain")
    (folder / "wheels").rename(folder / "away")
    passed = [reached("Codex, when the install fails", *codex, "$brain:route find", tool=False)]
    (folder / "away").rename(folder / "wheels")
    passed += [reached("Codex, the plugin", *codex, "$brain:route find my notes")]
    run("codex", "plugin", "remove", "brain@organism-brain")
    run(*claude, "plugin", "validate", plugin)
    run(*claude, "plugin", "marketplace", "add", plugin)
    run(*claude, "plugin", "install", "brain@organism-brain")
    allowed = f"--allowedTools={IN_CLAUDE}"
    passed += [reached("Claude Code, the plugin", *claude, "-p", "/brain:route find", allowed)]
    run(*claude, "plugin", "uninstall", "brain@organism-brain")
    run(*brain, "install")
    passed += [reached("Claude Code, brain install", *claude, "-p", "/route find", tool=False)]
    passed += [reached("Codex, brain install", *codex, "$route find my notes", tool=False)]
    return 0 if all(passed) else 1


def main() -> int:
    parser = argparse.ArgumentParser(description="Try the plugin in Claude Code and Codex.")
    parser.add_argument("clients", type=Path, help="the folder that npm installed them in")
    parser.add_argument("--wheels", type=Path, help="keep the downloaded wheels here")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        return inside(options.inside)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["git", "clone", "-q", ROOT, folder / "plugin"], check=True)
        if options.wheels:
            (folder / "wheels").symlink_to(options.wheels.resolve())
        if not (folder / "wheels").exists():
            wanted = [ROOT, "uv", "pip", "hatchling", "editables", "-c", ROOT / "constraints.txt"]
            pip = [sys.executable, "-m", "pip", "download", "-q"]
            subprocess.run([*pip, "-d", (folder / "wheels").resolve(), *wanted], check=True)
        path = f"{options.clients.resolve()}/node_modules/.bin:/usr/sbin:{os.defpath}"
        alone = ["unshare", "-rn", "env", "-i", f"HOME={folder}/home", f"PATH={path}"]
        again = [sys.executable, __file__, options.clients, "--inside", folder]
        return subprocess.run([*alone, *again], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
