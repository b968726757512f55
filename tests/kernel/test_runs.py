import json
import signal
import subprocess
import sys

import pytest

from organism.errors import InputError
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.workspace import Workspace


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_run_has_one_holder_and_resumes_once_that_is_stopped(brain, shop, stop):
    first = "print('first stage')\nreturn Next(then, request)"
    then = "print('second stage', flush=True)\nsys.stdin.read()\nreturn Out()"
    # A shell starts a background job with SIGINT ignored, and the tests may be one.
    top = "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)"
    shop.conductor("slow", first, then=then, top=top)
    command = [sys.executable, "-m", "organism", "slow", "--json"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as holder:
        assert "second stage\n" in holder.stderr
        [run] = brain("runs", "--json").json["runs"]
        assert run["status"] == "running"
        assert "another process" in brain("resume", run["run"]).err
        holder.send_signal(stop)
        holder.wait(30)
        if stop == signal.SIGINT:
            assert holder.returncode == 130
            assert f"brain resume {run['run']}" in json.load(holder.stdout)["error"]
            assert "Traceback" not in holder.stderr.read()
    assert brain("runs", run["run"], "--json").json["status"] == "interrupted"
    resumed = brain("resume")
    assert resumed.code == 0
    assert "first stage" not in resumed.err


def test_a_moved_workspace_resumes(brain, shop, tmp_path):
    shop.asker(checkpoint="deliver")
    brain("asker")
    moved = shop.root.rename(tmp_path / "moved here")
    (moved / "mind/draft/job").rename(moved / "mind/active/job")
    parked = brain("resume", "--workspace", moved, "--json").json
    assert parked["checkpoint"]["file"] == str(moved / "mind/active/job/draft.md")
    assert f"--workspace '{moved}'" in parked["message"]
    assert brain("resume", "--workspace", moved, "--answer", "yes").code == 0
    assert not shop.root.exists()


def test_an_answer_to_an_earlier_question_does_not_answer_the_next(brain, shop):
    again = "return Ask(Checkpoint(name='draft', question='Well?'), run, request)"
    shop.conductor("asker", again)
    seen = brain("asker", "--json").json
    brain("resume")
    with Brain(Workspace(shop.root)) as kernel, pytest.raises(InputError, match="elsewhere"):
        kernel.resume(seen["run"], Reply("yes", "terminal", seen["checkpoint"]["id"]))
