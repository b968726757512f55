import pytest

from organism.kernel.model import claude
from organism.kernel.model.service import Model
from organism.kernel.model.usage import Usage
from organism.settings import ModelSettings
from tests.servers.anthropic import AnthropicServer


class Run:
    """Kept calls and events. Each `model()` is a new process that resumes the run."""

    def __init__(self):
        self.kept, self.events, self.waits, self.usage = {}, [], [], Usage()

    def get(self, key):
        return self.kept.get(key)

    def put(self, key, reply, usage):
        assert key not in self.kept
        self.kept[key] = reply
        self.usage += usage

    def emit(self, kind, data):
        self.events.append((kind, data))

    def told(self, kind):
        return [data for name, data in self.events if name == kind]

    def model(self, mode="claude", **settings):
        return Model(ModelSettings(**settings), mode=mode, calls=self, emit=self.emit)


@pytest.fixture
def server(monkeypatch):
    with AnthropicServer() as server:
        monkeypatch.delenv("ANTHROPIC_MODEL", raising=False)
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def run(server, monkeypatch):
    run = Run()
    monkeypatch.setattr(claude, "sleep", run.waits.append)
    return run
