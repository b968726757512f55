"""Learn, miss, relearn, pass, write, revise and return to the menu, in every way there is."""

import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.agents.journey import tutor
from tests.agents.write import author
from tests.conftest import EXAMPLES
from tests.servers.anthropic import Reply

BRAIN = [sys.executable, "-m", "organism"]
MODELS = ["claude", "host", "none"]


def respond(body):
    if tutor.handles(body):
        return tutor.answer(body)
    if "update_article" in str(body.get("tools")):
        return Reply(tools=[("update_article", {})])
    if author.stage(body) == "revision":
        return author.earlier(body).strip().rpartition("\n\n")[0]
    return author.answer(body)


def compose(prompt, reply):
    """Be the host: read the prompt's page as a request, and write the reply."""
    page = Path(prompt).read_text()
    sections = {m[1]: m[3] for m in re.finditer(r"(?ms)^## (.+?)\n\n(`{3,})\n(.*?)\n\2$", page)}
    body = {"messages": [{"role": "user", "content": [{"text": sections["Request"]}]}]}
    if shape := sections.get("The reply's JSON Schema"):
        body["output_config"] = {"format": {"schema": json.loads(shape)}}
    Path(reply).write_text(respond(body))


@pytest.fixture(params=MODELS)
def model(request, brain, monkeypatch, workspace):
    brain("ingest", EXAMPLES / "tides", "--public")
    (workspace / "brain.toml").write_text("[write]\nmax_iterations = 1\n")
    monkeypatch.setenv("BRAIN_MODEL", request.param)
    if request.param == "claude":
        request.getfixturevalue("claude").responder = respond
    return request.param


def place(workspace):
    with Brain(Workspace(workspace)) as brain:
        return json.loads(brain.views.mind.threads(1)[0].state)


def travel(say, workspace):
    assert "Spring and neap tides" in say("1")
    say("spring and neap")
    assert "Part 1 of" in say("learn")
    say("skip")
    assert "Part 3 of" not in say("I don't know")
    for _ in range(12):
        if not (lesson := place(workspace)["lesson"]):
            break
        assert "Correct" in (last := say(lesson["stops"][lesson["at"]]["question"]["answer"]))
    assert "What next" in last
    say("stay")
    say("write")
    assert "Where should it go" in say("none")
    [article] = (workspace / "articles").glob("*.md")
    before = article.read_text()
    assert "A copy is kept" in " ".join(say("make it shorter").split())
    assert article.read_text() == before
    say("yes")
    assert "Pinky" not in article.read_text()
    assert len(article.read_text()) < len(before)
    say("neither")
    assert "Which topic" in say("1")


def test_in_a_terminal(model, workspace):
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "dumb"}

    def screen():
        text = ""
        while not text.endswith("\n> "):
            text += os.read(ours, 65536).decode(errors="replace")
            if text.endswith("once the reply is written. "):
                compose(*re.findall(r"(?:Prompt|Reply): +(\S+)", text)[-2:])
                os.write(ours, b"\n")
        return text

    def say(text):
        os.write(ours, f"{text}\n".encode())
        return screen()

    with subprocess.Popen(BRAIN, stdin=theirs, stdout=theirs, stderr=theirs, env=env) as process:
        os.close(theirs)
        try:
            assert "Pinky" in screen()
            travel(say, workspace)
            os.write(ours, b"quit\n")
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)


def test_ctrl_c_at_the_prompt_says_how_to_go_on(brain, monkeypatch):
    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    monkeypatch.setattr("organism.doors.cli.output.person_present", lambda: True)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    ran = brain("journey", "--thread", "monday", "--no-model")
    assert ran.code == 130
    assert "Go on with: brain journey --thread monday" in ran.err


def test_a_turn_at_a_time(model, brain, workspace):
    def command(*args):
        if model != "none":  # The SDK takes seconds to import, so these share this process.
            outcome = brain(*args, "--json")
            return outcome.code, outcome.json
        done = subprocess.run([*BRAIN, *args, "--json"], capture_output=True, check=False)
        return done.returncode, json.loads(done.stdout)

    def say(text):
        code, decision = command("journey", "--thread", "t", "--say", text)
        while asked := decision["checkpoint"]:
            compose(asked["prompt"], asked["file"])
            code, decision = command("resume", decision["run"])
        assert code == 0, decision
        return decision["reply"]

    travel(say, workspace)
