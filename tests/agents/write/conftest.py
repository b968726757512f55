from pathlib import Path

import pytest

from tests.agents.write.author import answer
from tests.agents.write.vault import keep
from tests.conftest import EXAMPLES


@pytest.fixture
def write(brain):
    """`brain write` on the example notes about tides."""

    def run(*flags, topic="spring and neap tides", notes=EXAMPLES / "tides"):
        return brain("write", topic, "--notes", notes, "--json", *flags)

    return run


@pytest.fixture
def apiary(tmp_path):
    return keep(tmp_path / "apiary")


@pytest.fixture
def author(claude):
    claude.responder = answer
    return claude


@pytest.fixture
def edit():
    """Change the file that a parked run is showing."""

    def change(outcome, how, name=None):
        file = (
            Path(outcome.json["task"], name) if name else Path(outcome.json["checkpoint"]["file"])
        )
        before = file.read_text()
        file.write_text(how(before))
        assert file.read_text() != before

    return change
