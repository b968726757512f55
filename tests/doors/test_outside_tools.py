"""MCP servers that a workspace declares: read through Senses, and acted on through the gate."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from organism.kernel import interrupt
from organism.mcp_client import Server
from organism.workspace import Workspace

ODD = str(Path(__file__).parents[1] / "servers" / "stdio_tools.py")
READER = {"organs": ["senses"], "servers": ["odd"]}
ORDERING = """
    gate = ctx.gate(Order(action="effect", target=request.tool, payload=json.loads(request.given)))
    if not gate.clearance:
        return Out(status="blocked", message=gate.show())
    return Out(value=ctx.hands.act(gate.clearance))
"""


def declare(shop, name="odd", **settings):
    usual = {
        "command": sys.executable,
        "args": [ODD],
        "read_only": ["echo", "die", "hang", "refuse"],
    }
    rows = [f"{key} = {json.dumps(value)}" for key, value in (usual | settings).items()]
    (shop.root / "brain.toml").write_text("\n".join([f"[mcp_servers.{name}]", *rows]))


def started(shop):
    """How many processes there were. None may be left."""
    file = shop.root / "pids"
    pids = file.read_text().split() if file.exists() else []
    assert not any(psutil.pid_exists(int(pid)) for pid in pids)
    return len(pids)


def orderer(shop):
    shop.conductor(
        "order",
        ORDERING,
        fields="tool: str\ngiven: str",
        top="import json\nfrom organism import Order",
        consults=["vitals"],
        organs=["hands"],
    )


def test_the_reference_git_server_is_read_by_a_faculty_and_acts_only_past_the_gate(
    brain, shop, tmp_path
):
    git = ["git", "-C", repo := str(tmp_path), "-c", "user.name=A", "-c", "user.email=a@b.example"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Mend the tide table"], check=True)
    declare(shop, "git", args=["-m", "mcp_server_git"], read_only=["git_log"])
    body = f"""
        said = ctx.senses.call("git", request.tool, {{"repo_path": {repo!r}}})
        return Out(value=[said, [tool.name for tool in ctx.senses.tools("git")]])
    """
    shop.faculty("look", body, fields="tool: str", organs=["senses"], servers=["git"])
    orderer(shop)

    said, tools = brain("look", "--tool", "git_log", "--json").json["value"]
    assert ("Mend the tide table" in said, tools) == (True, ["git_log"])
    refused = brain("look", "--tool", "git_reset")
    assert (refused.code, "the effect git.git_reset" in refused.err) == (2, True)

    given = json.dumps({"repo_path": repo, "branch_name": "neap"})
    assert brain("order", "--tool", "git.git_create_branch", "--given", given).code == 0
    assert b"neap" in subprocess.check_output([*git, "branch"])


def test_a_key_in_an_effects_arguments_stops_it_at_the_gate(brain, shop):
    declare(shop)
    orderer(shop)
    given = json.dumps({"text": "AKIA" + "Q7RZ4MX2" * 2})
    assert "RED" in brain("order", "--tool", "odd.echo", "--given", given, "--json").json["message"]
    assert started(shop) == 0


def test_a_faculty_reaches_only_the_servers_that_it_declares(brain, shop):
    declare(shop)
    shop.faculty("nosy", "return Out(value=ctx.senses.call('odd', 'echo'))", organs=["senses"])
    assert 'Add "odd" to `servers`' in brain("nosy").err
    assert started(shop) == 0


def test_one_process_serves_until_it_dies_and_gets_only_the_named_variables(
    brain, shop, monkeypatch
):
    monkeypatch.setenv("TOOL_TOKEN", "token-0123456789")
    monkeypatch.setenv("OTHER_KEY", "other-0123456789")
    declare(shop, env=["TOOL_TOKEN"])
    body = """
        said = [len(ctx.senses.tools("odd"))]
        for tool in ("echo", "refuse", "die", "echo"):
            try:
                said.append(ctx.senses.call("odd", tool))
            except BrainError as error:
                said.append(str(error))
        return Out(value=said)
    """
    shop.faculty("look", body, top="from organism import BrainError", **READER)
    count, first, refused, died, again = brain("look", "--json").json["value"]
    assert (count, first, again) == (4, "$TOOL_TOKEN None", "$TOOL_TOKEN None")
    assert refused.startswith("The MCP server odd refused refuse")
    assert "failed at die" in died
    assert "out of memory, with $TOOL_TOKEN" in died
    assert started(shop) == 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"command": "no-such-server"}, "no-such-server was not found"),
        ({"command": "npx -y server"}, "Its arguments go in `args`"),
        ({"args": ["-c", "import nothing_here"]}, "No module named"),
        ({"args": [ODD, "mute"], "timeout_seconds": 0.5}, "start-up: no answer came in 0.5"),
        ({"timeout_seconds": 2}, "no answer came in 2"),
        ({"read_only": ["hang", "ecko"]}, "no tool 'ecko'. It has: echo"),
    ],
)
def test_a_missing_slow_or_dead_server_is_named_and_stopped(brain, shop, settings, cause):
    declare(shop, **settings)
    body = "ctx.senses.tools('odd')\nreturn Out(value=ctx.senses.call('odd', 'hang'))"
    shop.faculty("look", body, **READER)
    outcome = brain("look")
    assert outcome.code
    assert cause in outcome.err
    assert "[mcp_servers.odd]" in outcome.err
    started(shop)


def test_cancelling_ends_a_call_and_its_process(shop):
    def stop():
        if (shop.root / "hanging").exists():
            raise interrupt.Cancelled

    declare(shop)
    server = Server.declared("odd", Workspace(shop.root))
    with pytest.raises(interrupt.Cancelled), server.session(stop) as session:
        session.call("hang", {})
    assert started(shop) == 1


def test_what_a_dead_server_had_started_is_stopped(brain, shop):
    declare(shop)
    shop.faculty("look", "return Out(value=ctx.senses.call('odd', 'die', {'helper': 1}))", **READER)
    assert "It said: out of memory" in brain("look").err
    with suppress(psutil.NoSuchProcess):
        helper = psutil.Process(int((shop.root / "helper").read_text()))
        for _ in range(100):
            with suppress(psutil.TimeoutExpired):
                helper.wait(0.05)
            if helper.status() == psutil.STATUS_ZOMBIE:
                break
        assert helper.status() == psutil.STATUS_ZOMBIE


def test_a_slow_server_does_not_hold_up_another(brain, shop):
    declare(shop, timeout_seconds=20)
    table = (file := shop.root / "brain.toml").read_text()
    file.write_text(f"{table}\n{table.replace('.odd]', '.even]')}")
    body = """
        def meet(one, other):
            return ctx.senses.call(one, "echo", {"as": one, "meet": other, "text": one})

        with ThreadPoolExecutor() as threads:
            return Out(value=[*threads.map(meet, ["odd", "even"], ["even", "odd"])])
    """
    top = "from concurrent.futures import ThreadPoolExecutor"
    shop.conductor("both", body, top=top, organs=["senses"], servers=["*"])
    assert brain("both", "--json").json["value"] == ["odd", "even"]
    assert started(shop) == 2


def test_a_case_finds_a_server_that_is_kept_in_the_workspace(brain, shop, tmp_path):
    (shop.root / "server.py").write_text(Path(ODD).read_text())
    declare(shop, args=["server.py"])
    shop.conductor(
        "job", "return Out(value=ctx.senses.call('odd', 'echo', {'text': 'A'}))", **READER
    )
    (file := tmp_path / "cases.toml").write_text('[[case]]\nagent = "job"\nexpect.value = "A"')
    assert "1 of 1 passed" in brain("test", file).out
