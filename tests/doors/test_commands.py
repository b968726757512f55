import json
import subprocess
import sys
from pathlib import Path

import pytest

FIELDS = """
    word: Annotated[str, Positional] = Field(description="What to echo")
    count: Annotated[int, Flag("-k")] = Field(3, ge=1, description="How many")
    tone: Literal["dry", "warm"] = "dry"
    tag: list[str] = []
    dry_run: bool = False
    tidy: bool = True
    source: UserPath | None = Field(None, alias="from")
"""


@pytest.fixture
def echo(shop):
    shop.faculty("echo", "return Out(value=request.model_dump(mode='json'))", fields=FIELDS)


@pytest.mark.usefixtures("echo")
def test_flags_and_help_derive_from_the_request(brain):
    flags = "-k 5 --tone warm --tag a --tag b --dry-run --no-tidy --from x.md --json -- -hi"
    values = list(brain("echo", *flags.split()).json["value"].values())
    assert values == ["-hi", 5, "warm", ["a", "b"], True, False, str(Path.cwd() / "x.md")]
    shown = brain("echo", "--help").out
    for text in ("About echo", "What to echo", "How many [default: 3]", "dry|warm", "--batch"):
        assert text in shown


@pytest.mark.usefixtures("echo")
@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("echo", "WORD"),
        ("echo hi there", "in quotes"),
        ("echo hi -k 0", "-k"),
        ("echo hi --auto", "--auto"),
        ("echo hi --from ~no-such-user/x", "--from"),
        ("ecoh", "Did you mean `echo`"),
        ("runs nothing", "No run"),
        ("resume", "No run"),
    ],
)
def test_bad_usage_exits_2_with_one_object_that_names_the_cause(brain, command, told):
    ran = brain(*command.split(), "--json")
    assert ran.code == 2
    assert told in ran.json["error"]


@pytest.mark.usefixtures("echo")
def test_batch_answers_stay_in_step_with_requests(brain):
    lines = '\ufeff{"word": "a"}\r\n\nnot json\n[]\n{"wrod": 1}\n{"word": "b", "count": 1}'
    ran = brain("echo", "--batch", "-k", 9, stdin=lines)
    opinions = [json.loads(line) for line in ran.out.splitlines()]
    assert ran.code == 0
    assert ["error" in opinion for opinion in opinions] == [False, True, True, True, False]
    assert [opinions[at]["value"]["count"] for at in (0, -1)] == [9, 1]


@pytest.mark.parametrize("tier", ["faculty", "conductor"])
@pytest.mark.parametrize(
    ("body", "code"),
    [("return Out()", 0), ("1 / 0", 1), ("sys.exit(0)", 1), ("raise InputError('No.')", 2)],
)
def test_json_is_one_object_whatever_the_agent_prints_or_raises(brain, shop, tier, body, code):
    getattr(shop, tier)("noisy", f"print('running')\n{body}", top="print('loading')")
    ran = brain("noisy", "--json")
    assert (ran.code, "error" in ran.json) == (code, bool(code))
    assert "Traceback" not in ran.err
    assert ("Traceback" in brain("noisy", "--debug").err) == bool(code)


def test_the_command_shown_for_a_parked_run_chooses_nothing_when_pasted(brain, shop):
    shop.asker(checkpoint="overwrite")
    command = brain("asker").out.partition("Go on:  brain ")[2]
    assert "|" not in command
    assert "yes, no" in brain(*command.split()).err


def test_init_keeps_what_is_there(brain, workspace):
    workspace.mkdir()
    (workspace / ".gitignore").write_text("mine")
    assert brain("init", "--json").json == {"workspace": str(workspace), "created": True}
    (workspace / "brain.toml").write_text("# mine")
    assert brain("init", "--json").json["created"] is False
    assert (workspace / "brain.toml").read_text() == "# mine"
    assert (workspace / ".gitignore").read_text().count("/.brain/") == 1
    assert (workspace / ".gitignore").read_text().startswith("mine\n")


def test_runs_lists_and_shows(brain, shop):
    shop.asker()
    run = brain("asker", "--json").json["run"]
    assert "parked at draft" in brain("runs").out
    assert "draft: waiting" in brain("runs", run[:4]).out


def test_graph_draws_in_each_format(brain):
    edges = json.loads(brain("graph", "--format", "json").out)["edges"]
    assert {"from": "write", "to": "vitals", "kind": "consults"} in edges
    assert '"write" -> "vitals"' in brain("graph", "--format", "dot").out
    assert brain("graph").out.startswith("flowchart")


def test_help_imports_neither_pydantic_nor_a_provider_sdk():
    command = [sys.executable, "-X", "importtime", "-m", "organism", "--help"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split()[-1].partition(".")[0] for line in ran.stderr.splitlines()}
    assert "organism" in imported
    assert not imported & {"pydantic", "anthropic", "google", "networkx", "dataclasses"}


@pytest.mark.parametrize("command", ["runs --workspace", "board --out", "install --dir", "backup"])
def test_a_home_that_is_nobodys_is_a_usage_error(brain, command):
    brain("init")
    outcome = brain(*command.split(), "~no-such-user/a.zip")
    assert (outcome.code, "Cannot follow ~no-such-user/a.zip" in outcome.err) == (2, True)
