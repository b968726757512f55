import shutil

import pytest

from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.conftest import EXAMPLES


@pytest.fixture
def say(workspace):
    """Take turns on one thread, and give the last decision."""

    def turns(*replies, model="none", door="command", by_person=True):
        for said in replies:
            with Brain(Workspace(workspace), model=model, door=door) as brain:
                request = brain.request("journey", thread="t", say=said)
                decision = brain.start(request, by_person=by_person)
        return decision

    return turns


@pytest.fixture
def notes(brain, tmp_path):
    folder = shutil.copytree(EXAMPLES, tmp_path / "notes")
    brain("ingest", folder, "--public")
    return folder


@pytest.fixture
def article(say, notes):
    return say("write about spring tides", "none").article
