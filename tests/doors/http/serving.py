"""Serve a workspace on a loopback port, in a thread. Import the `served` fixture to use it."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2
import pytest

from organism.doors.http.server import HttpServer
from organism.workspace import Workspace

KEY = "test-key-0123456789abcdef"


@dataclass
class Served:
    server: HttpServer
    client: httpx2.Client
    """Sends the key."""

    @property
    def url(self):
        return self.server.url

    @property
    def link(self):
        """What a browser opens first."""
        return f"{self.url}/board?key={KEY}"

    def start(self, verb, **fields):
        response = self.client.post(f"/conductors/{verb}", json=fields)
        assert response.status_code == 202, response.text
        return response.json()["run_id"]

    def events(self, run, **headers):
        """Each event's payload, up to and with `complete`."""
        return payloads(self.client.get(f"/runs/{run}/stream", headers=headers).text)

    def finish(self, run):
        """Wait until the run stops, and say how it stands."""
        return self.events(run)[-1]

    def run(self, verb, **fields):
        return self.finish(self.start(verb, **fields))


def payloads(stream):
    return [json.loads(line[5:]) for line in stream.splitlines() if line.startswith("data:")]


@contextmanager
def serving(root, model=None):
    """`model="none"` is `--no-model`. [server] in brain.toml is read now, and the rest on use."""
    with HttpServer(Workspace(root.resolve()), KEY, "127.0.0.1", 0, model) as server:
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        try:
            options = {"timeout": 60, "trust_env": False, "verify": False}
            with httpx2.Client(base_url=server.url, headers={"X-API-Key": KEY}, **options) as http:
                http.get("/health").raise_for_status()
                yield Served(server, http)
        finally:
            server.stop()
            thread.join()


@pytest.fixture
def served(workspace):
    """Without a model. For Claude, use the `claude` fixture and `serving(workspace)`."""
    with serving(workspace, "none") as running:
        yield running
