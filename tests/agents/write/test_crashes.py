"""A real `kill -9` in each stage, then a resume."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from organism.kernel.runner import Runner
from tests.agents.write.author import answer, stage
from tests.conftest import EXAMPLES
from tests.faults.processes import Fork
from tests.servers.anthropic import Reply

WRITE = ["write", "spring and neap tides", "--notes", str(EXAMPLES / "tides"), "--auto"]


def die_after(name):
    """Once the stage has done all its work, just before the kernel records that it has."""
    run_stage = Runner._run_stage

    def fatal(self):
        step = run_stage(self)
        if self._journal.run.stage == name:
            os.kill(os.getpid(), signal.SIGKILL)
        return step

    Runner._run_stage = fatal


def resumes_cleanly(brain, author, workspace):
    assert brain("runs", "--json").json["runs"][0]["status"] == "interrupted"
    done = brain("resume", "--json").json
    assert (done["status"], done["verdict"]) == ("done", "YELLOW")  # The script writes no deck.
    assert list(workspace.glob("mind/*/*")) == [Path(done["task"])]
    assert list(workspace.glob("articles/*")) == [Path(done["article"])]
    assert not list(workspace.glob("mind/*/*/earlier/research.*"))
    finished = [json.dumps(body) for body in author.finished]
    assert len(set(finished)) == len(finished) == done["usage"]["calls"]


@pytest.mark.parametrize("name", ["run", "guideline", "research", "draft", "review", "save"])
def test_killed_at_the_end_of_a_stage(brain, author, workspace, name):
    child = Fork(*WRITE, prepare=lambda: die_after(name)).wait()
    assert child.code == -signal.SIGKILL, child
    resumes_cleanly(brain, author, workspace)


def test_killed_while_the_draft_streams(brain, author, workspace):
    author.responder = lambda b: Reply(answer(b), hang=True) if stage(b) == "draft" else answer(b)
    with subprocess.Popen([sys.executable, "-m", "organism", *WRITE]) as child:
        hung = author.hanging.wait(60)
        child.kill()
    assert hung
    author.responder = answer
    resumes_cleanly(brain, author, workspace)
