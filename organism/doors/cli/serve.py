"""`brain serve`: find or make the key, say where the board is, and serve until stopped."""

import os
import secrets
import sys
from contextlib import suppress
from urllib.parse import quote

from organism.doors.cli import output
from organism.doors.cli.invocation import Invocation
from organism.doors.http.server import HttpServer
from organism.errors import InputError

_SHORTEST_SAFE_KEY = 16


def run(invocation: Invocation, host: str, port: int) -> int:
    own = os.environ.get("BRAIN_API_KEY", "").strip()
    if not (own.isascii() and own.isprintable()):
        cause = "BRAIN_API_KEY holds a character that a header cannot carry."
        raise InputError(cause, "Use plain letters and digits, or unset it to have one made.")
    key = own or secrets.token_urlsafe(24)
    workspace = invocation.workspace
    if not workspace.exists:
        output.notice(f"Making a workspace at {workspace.root}")
    with HttpServer(workspace, key, host, port, "none" if invocation.no_model else None) as server:
        if not server.loopback:
            output.notice("Other machines can reach this, unencrypted. Put a TLS proxy before it.")
            if len(key) < _SHORTEST_SAFE_KEY:
                output.notice(f"A key of under {_SHORTEST_SAFE_KEY} characters can be guessed.")
        with server.service.brains() as brain:
            model = brain.model(None)
        if not (model.off or model.calls_tools):
            output.notice("No model is at hand. Set ANTHROPIC_API_KEY, or serve with --no-model.")
        # Output that is no terminal is often a log, and a key that was set is known already.
        shown = not own or sys.stdout.isatty()
        link = f"{server.url}/board?key={quote(key, safe='') if shown else 'BRAIN_API_KEY'}"
        lines = [f"Board: {link}", f"API:   {server.url}, with the key in the header X-API-Key"]
        lines += [] if own else [f"Key:   {key} (set BRAIN_API_KEY to keep one between starts)"]
        lines += ["The key opens all of your notes. Ctrl-C stops; runs go on at the next start."]
        data = {"url": server.url, "board": link, "key": None if own else key}
        invocation.show(data, "\n".join(lines))
        sys.stdout.flush()
        # A stream's every step waits this long behind a busy run. The default is 5 ms.
        sys.setswitchinterval(0.0005)
        with suppress(KeyboardInterrupt):
            server.run()
    return 0
