import io
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from organism.doors.cli.main import main
from organism.kernel.entailment.local import chosen
from organism.workspace import Workspace
from tests.servers.anthropic import AnthropicServer
from tests.servers.gemini import GeminiServer

EXAMPLES = Path(__file__).parents[1] / "examples" / "notes"


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _no_live_services(monkeypatch, tmp_path_factory):
    """No test inherits a key, a server's address or a workspace from the developer."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "GEMINI_", "GOOGLE_", "DEVTO_", "BRAIN_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("BRAIN_WORKSPACE", str(tmp_path_factory.mktemp("home") / "brain"))
    monkeypatch.setenv("BRAIN_EMBEDDER", "none")
    monkeypatch.setenv("BRAIN_ENTAILMENT", "none")


@pytest.fixture
def meaning(monkeypatch, _no_live_services):
    """Use the real entailment model. Other tests go without, to stay quick."""
    monkeypatch.delenv("BRAIN_ENTAILMENT")
    model = chosen(Workspace(Path(os.environ["BRAIN_WORKSPACE"])))
    model.fetch(lambda _: None)
    return model


@pytest.fixture
def embeddings(monkeypatch):
    """Use the real local model. Other tests go without, to stay quick."""
    monkeypatch.delenv("BRAIN_EMBEDDER")


@pytest.fixture
def workspace():
    """The folder that `brain` works in. The first conductor creates it."""
    return Path(os.environ["BRAIN_WORKSPACE"])


@pytest.fixture
def brain(capsys, monkeypatch):
    """Run the command in this process, without a terminal."""

    def run(*args, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        code = main([str(arg) for arg in args])
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def claude(monkeypatch):
    """The loopback Anthropic server, with the environment pointing at it."""
    with AnthropicServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def gemini(monkeypatch):
    """The loopback Gemini server, with the environment pointing at it."""
    with GeminiServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def pip_site(tmp_path, monkeypatch):
    """Has pip install offline, into a folder that only this test imports from."""
    site = tmp_path / "pip-site"
    site.mkdir()
    # To pip, a false NO_BUILD_ISOLATION means no isolation.
    options = {"TARGET": site, "NO_INDEX": 1, "NO_DEPS": 1, "NO_BUILD_ISOLATION": 0}
    for name, value in (options | {"NO_CACHE_DIR": 1, "DISABLE_PIP_VERSION_CHECK": 1}).items():
        monkeypatch.setenv(f"PIP_{name}", str(value))
    monkeypatch.syspath_prepend(site)
    return site
