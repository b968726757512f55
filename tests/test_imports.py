"""Each import rule, shown refusing and allowing on a small made-up checkout."""

import runpy
from pathlib import Path

import pytest

CHECKER = runpy.run_path(str(Path(__file__).parents[1] / "bin" / "check_imports.py"))

REGISTRY = """
[agents.write]
path = "agents/conductors/write"
pack = "writing"
consults = ["retrieval"]
hands_off = ["publish"]
[agents.publish]
path = "agents/conductors/publish"
[agents.retrieval]
path = "agents/faculties/retrieval"
[agents.vitals]
path = "agents/faculties/vitals"
"""
DOOR = "organism/doors/cli/main.py"
KERNEL = "organism/kernel/runs.py"
ORGAN = "organism/organs/heart/checks.py"
TEXT = "organism/text/sentences.py"
GROUND = "organism/disk/files.py"
AGENT = "agents/conductors/write/agent.py"
TYPES = "if TYPE_CHECKING:\n    "


@pytest.fixture
def check(tmp_path, capsys):
    def run(path, code):
        files = {
            "bin/registry.toml": REGISTRY,
            "organism/__init__.py": "from organism.kernel.contract import Request as Request",
            path: code,
        }
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return CHECKER["main"]([str(tmp_path)]), capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("path", "code", "rule"),
    [
        (KERNEL, "import organism.doors.cli", "kernel may import only"),
        (KERNEL, "from organism.packs.writing import settings", "kernel may import only"),
        (ORGAN, "from organism.packs.writing import settings", "organs may import only"),
        (KERNEL, "GATE = 'vitals'", "names the agent vitals"),
        (KERNEL, "brain.request('write')", "names the agent write"),
        (ORGAN, "if run.agent in ('write', 'x'): ...", "names the agent write"),
        ("organism/packs/writing/x.py", "import organism.kernel.gate", "packs may import only"),
        (AGENT, "from organism.packs.learning import cards", "no pack but its own"),
        (KERNEL, "from organism import doors", "kernel may import only"),
        (KERNEL, "from ..board import app", "kernel may import only"),
        (KERNEL, "from organism import Request", "below the public API"),
        (KERNEL, "import organism\norganism.Request()", "below the public API"),
        (ORGAN, "from ...kernel import runs", "organs may import only"),
        (ORGAN, TYPES + "from organism.kernel import runs", "organs may import only"),
        (ORGAN, "from organism.organs.mind.protocol import Mind", "never import one another"),
        (ORGAN, "from .. import mind", "never import one another"),
        (ORGAN, TYPES + "from ..mind.tasks import Tasks", "never import one another"),
        (ORGAN, TYPES + "pass\nelse:\n    from ..mind import protocol", "never import one another"),
        ("organism/organs/heart/__init__.py", "from ..mind import x", "never import one another"),
        (TEXT, "from organism.disk import files", "text may import only"),
        (TEXT, "from organism.organs.mind import tasks", "text may import only"),
        (TEXT, "import_module('organism.kernel.runs')", "text may import only"),
        (TEXT, "importlib.import_module('..settings', __package__)", "text may import only"),
        (GROUND, "from organism.organs import mind", "disk may import only"),
        ("organism/errors.py", "from .kernel import runs", "errors may import only"),
        (DOOR, "from agents.conductors.write import contract", "never imports an agent"),
        (DOOR, "import board.app", "no top-level `board`"),
        (KERNEL, "import organism.agents.faculties.vitals.contract", "never imports an agent"),
        ("board/app.py", "from ..agents import faculties", "never imports an agent"),
        (AGENT, "from organism.kernel.contract import Request", "public name"),
        (AGENT, "from organism.errors import InputError", "public name"),
        (AGENT, "from organism import kernel", "public name"),
        (AGENT, "from organism import *", "public name"),
        (AGENT, "import organism", "public name"),
        (AGENT, "from ....organs import hands", "public name"),
        (AGENT, "from ...faculties.vitals.contract import X", "write does not declare vitals"),
        (AGENT, "from ...faculties.retrieval.ranking import X", "but its contract"),
        (AGENT, "from ...faculties import retrieval", "but its contract"),
        (AGENT, "from agents.faculties.retrieval import contract", "relative import"),
        (AGENT, "from ..publish import agent", "only the loader"),
        ("agents/conductors/write/stages.py", "from .agent import run", "only the loader"),
        ("tests/test_write.py", "from agents.conductors.write.agent import run", "only the loader"),
        ("organism/stray.py", "", "belongs to no layer"),
        (KERNEL, "def (", "cannot be parsed"),
    ],
)
def test_a_broken_rule_is_refused_by_name(check, path, code, rule):
    status, output = check(path, code)
    assert status == 1
    assert output.startswith(f"{path}:")
    assert rule in output


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (DOOR, "from organism.kernel import runs\nfrom organism import Request, workspace"),
        ("board/app.py", "from organism.kernel import runs\nfrom . import pages"),
        (KERNEL, "from ..organs.mind import tasks\nfrom . import events\nimport networkx"),
        (KERNEL, "import organism\nhome = organism.__path__[-1]"),
        (ORGAN, "from . import protocol\nfrom organism.disk import files\nimport organism.text"),
        (ORGAN, TYPES + "from organism.organs.mind.protocol import MindView"),
        (TEXT, "from . import words\nfrom organism import errors, record"),
        (GROUND, "from organism.text import decoding\nfrom ..errors import InputError"),
        (AGENT, "from organism import Request\nfrom organism.text.words import stem\nimport yaml"),
        (AGENT, "from . import stages\nfrom .contract import WriteRequest"),
        (AGENT, "from ...faculties.retrieval.contract import X\nfrom ..publish import contract"),
        ("organism/__main__.py", "from organism.doors.cli.main import main"),
        ("tests/test_write.py", "from organism.agents.conductors.write import stages"),
    ],
)
def test_an_import_that_points_the_right_way_passes(check, path, code):
    assert check(path, code) == (0, "The import rules hold.\n")


def test_an_import_inside_a_function_is_reported_at_its_line(check):
    code = "class Splitter:\n    def split(self):\n        from ..kernel import runs\n"
    status, output = check(TEXT, code)
    assert status == 1
    assert output.startswith(f"{TEXT}:3: imports organism.kernel.runs")
