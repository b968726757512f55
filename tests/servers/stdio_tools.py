"""An MCP server on stdio that misbehaves on request, and notes its process id in `pids`."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

with Path("pids").open("a") as pids:
    print(os.getpid(), file=pids)
if "mute" in sys.argv:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(600)


def act(tool, arguments):
    if "helper" in arguments:
        helper = subprocess.Popen(["sleep", "60"], stdout=subprocess.DEVNULL)
        Path("helper").write_text(str(helper.pid))
    if "meet" in arguments:
        Path(arguments["as"]).touch()
        while not Path(arguments["meet"]).exists():
            time.sleep(0.01)
    if tool == "die":
        sys.exit(f"out of memory, with {os.environ.get('TOOL_TOKEN')}")
    if tool == "hang":
        Path("hanging").touch()
        time.sleep(600)
    text = arguments.get("text", f"{os.environ.get('TOOL_TOKEN')} {os.environ.get('OTHER_KEY')}")
    return {"content": [{"type": "text", "text": text}], "isError": tool == "refuse"}


for line in sys.stdin:
    request = json.loads(line)
    given = request.get("params") or {}
    match request["method"]:
        case "initialize":
            about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "odd", "version": "1"}}
            reply = {"result": {"protocolVersion": given["protocolVersion"], **about}}
        case "tools/list":
            names = ["die", "hang", "refuse"] if given.get("cursor") else ["echo"]
            page = {"tools": [{"name": each, "inputSchema": {"type": "object"}} for each in names]}
            reply = {"result": page if given.get("cursor") else page | {"nextCursor": "2"}}
        case "tools/call":
            reply = {"result": act(given["name"], given.get("arguments") or {})}
        case _:
            reply = {"error": {"code": -32601, "message": "no such method"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
