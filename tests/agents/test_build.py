"""`build`, and the declared commands and own checks that gate it."""

import fcntl
import json
import sys

import pytest

from organism.workspace import Workspace


@pytest.fixture
def declare(workspace):
    """Declare `make`, which leaves a line in built.txt, and perhaps a gate command."""
    Workspace(workspace).create()

    def write(gate=None, more="", make="echo once >> built.txt; echo made"):
        text = f"[commands.make]\nrun = {json.dumps(make)}\n"
        text += f"[commands.tests]\nrun = {json.dumps(gate)}\ngate = true\n{more}" if gate else ""
        (workspace / "brain.toml").write_text(text)
        return workspace / "built.txt"

    return write


def test_green_builds_once_though_no_notes_were_ever_read(brain, declare):
    built = declare("true")
    done = brain("build", "make", "--json").json
    assert (done["status"], done["verdict"], done["output"]) == ("done", "GREEN", "made")
    assert built.read_text() == "once\n"


def test_a_failed_gate_command_is_red_and_no_flag_overrides_it(brain, declare):
    built = declare("echo 2 tests failed; exit 1")
    outcome = brain("build", "make", "--accept-yellow", "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["verdict"]) == (1, "blocked", "RED")
    assert "2 tests failed" in outcome.json["message"]
    assert not built.exists()


@pytest.mark.parametrize(("gate", "more"), [("no-such-tool", ""), ("true", 'folder = "gone"')])
def test_a_command_that_cannot_run_needs_a_person(brain, declare, gate, more):
    built = declare(gate, more)
    parked = brain("build", "make", "--json")
    assert (parked.code, parked.json["verdict"]) == (3, "YELLOW")
    assert brain("resume", "--answer", "no", "--json").json["status"] == "blocked"
    assert not built.exists()
    brain("build", "make")
    assert brain("resume", "--answer", "yes").code == 0
    assert brain("build", "make", "--accept-yellow").code == 0
    assert built.read_text() == "once\nonce\n"


def test_a_time_out_is_yellow_and_ends_the_commands_children(brain, declare, workspace):
    hold = "import fcntl,time; f=open('held','w'); fcntl.flock(f,2); time.sleep(20); f.write('x')"
    declare(f'{sys.executable} -S -c "{hold}" & wait', "timeout_seconds = 1")
    (workspace / "held").touch()
    assert "stopped after 1 seconds" in brain("health").out
    with (workspace / "held").open() as held:
        fcntl.flock(
            held, fcntl.LOCK_EX
        )  # Free only once the child has ended, one way or the other.
        assert held.read() == ""


def test_a_key_that_a_command_prints_is_kept_out_of_the_record(brain, declare, gemini, workspace):
    key = gemini.env["GEMINI_API_KEY"]
    for gate, make in [("echo $GEMINI_API_KEY; false", "true"), (None, "echo $GEMINI_API_KEY")]:
        declare(gate, make=make)
        outcome = brain("build", "make", "--json")
        assert "[hidden]" in outcome.out
        assert key not in outcome.out + outcome.err
    assert not any(key.encode() in f.read_bytes() for f in workspace.rglob("*") if f.is_file())


def test_a_failed_build_and_an_unknown_name_say_why(brain, declare):
    declare(make="echo no such page; exit 3")
    failed, unknown = brain("build", "make", "--json"), brain("build", "mkae", "--json")
    assert (failed.code, unknown.code) == (1, 2)
    assert "no such page" in failed.json["error"]
    assert "make, site" in unknown.json["error"]


def test_a_gate_command_is_given_the_article_as_text(brain, declare, tmp_path):
    declare('! grep TODO "$BRAIN_ARTICLE"')
    article = tmp_path / "a b; c.md"
    for text, code in [("# Done\n", 0), ("# TODO\n", 1)]:
        article.write_text(text)
        assert brain("vitals", article).code == code


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("yield Reason(check='own', level='RED', message=order.target, mend='Wait.')", "RED"),
        ("yield 1 / 0", "YELLOW"),
        ("yield 'no reason'", "YELLOW"),
        ("return []", "GREEN"),
    ],
)
def test_the_workspaces_own_check_has_a_say(brain, declare, workspace, body, verdict):
    built = declare()
    (workspace / "extensions").mkdir()
    source = f"from organism import Reason\ndef check(text, order):\n    {body}\n"
    (workspace / "extensions" / "own.py").write_text(source)
    (workspace / "registry.toml").write_text('[checks.own]\npath = "extensions/own.py"')
    assert brain("build", "make", "--json").json["verdict"] == verdict
    assert built.exists() == (verdict == "GREEN")


def test_the_default_rebuilds_the_site(brain, declare, workspace):
    declare()
    assert brain("build", "--json").json["verdict"] == "GREEN"
    assert (workspace / "site" / "index.html").exists()


def test_vitals_asks_a_named_target(brain, declare, tmp_path):
    declare()
    (article := tmp_path / "a.md").write_text("# Mine\n\nText.")
    assert brain("vitals", article, "--to", "site", "--json").json["verdict"] == "GREEN"
    [reason] = brain("vitals", article, "--to", "nowhere", "--json").json["reasons"]
    assert (reason["check"], reason["level"]) == ("target", "YELLOW")
