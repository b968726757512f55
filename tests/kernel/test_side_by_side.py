import pytest

from organism import Organism, ScriptedModel
from tests.servers.anthropic import Reply

ASK = 'return Out(value=ctx.model.text(Prompt("", request.word)))'


def panel(shop, body, words="abc", consults=("judge",)):
    top = f"import threading\nall_here = threading.Barrier({len(words)}, timeout=20)"
    shop.faculty("judge", body, fields="word: str", top=top, organs=["mind"])
    shop.conductor(
        "panel",
        f"""
        Judge = ctx.verbs.request_type("judge")
        return Out(value=[o.value for o in ctx.consult_all(*(Judge(word=w) for w in {words!r}))])
        """,
        consults=consults,
    )


def echo(body):
    return body["messages"][-1]["content"][0]["text"].upper() * 3


def test_they_go_at_once_and_are_logged_in_order(shop, claude, brain):
    claude.responder = echo
    panel(shop, f"all_here.wait()\nctx.mind.tasks()\n{ASK}")
    done = brain("panel", "--json").json
    assert (done["value"], done["usage"]["calls"]) == (["AAA", "BBB", "CCC"], 3)
    events = brain("runs", done["run"], "--json").json["events"]
    told = [e["data"].get("text", "|") for e in events if e["type"] in ("chunk", "consult")]
    assert "".join(told) == "AAA|BBB|CCC|"


def test_each_gets_its_own_scripted_reply(shop):
    panel(shop, f"all_here.wait()\n{ASK}")
    assert Organism(shop.root, model=ScriptedModel(*"123")).run("panel").value == [*"123"]


def test_after_one_fails_the_others_calls_are_not_paid_for_again(shop, claude):
    claude.responder = lambda body: Reply(status=400) if echo(body) == "AAA" else echo(body)
    panel(shop, ASK)
    failed = Organism(shop.root).run("panel")
    assert (failed.status, failed.usage.calls) == ("failed", 2)
    claude.responder = echo
    assert Organism(shop.root).resume(failed.run).value == ["AAA", "BBB", "CCC"]
    assert len(claude.requests) == 4


@pytest.mark.parametrize(
    ("consults", "rule"), [((), "declared-only"), (("judge",), "faculty-is-read-only")]
)
def test_the_rules_hold(shop, consults, rule):
    panel(shop, f"Path({str(shop.root)!r}, 'made').touch()", consults=consults)
    assert rule in Organism(shop.root).run("panel").error
    assert not (shop.root / "made").exists()


def test_together_they_stay_within_the_budget(shop, claude):
    claude.responder = lambda body: "word " * 150
    panel(shop, ASK, words="abcdefghijkl")
    (shop.root / "brain.toml").write_text("[model]\nrun_tokens = 1000\n")
    parked = Organism(shop.root).run("panel")
    assert parked.checkpoint.name == "budget"
    assert 0 < parked.usage.tokens <= 1000


def test_the_host_is_asked_one_prompt_at_a_time(shop):
    panel(shop, ASK)
    organism = Organism(shop.root, model="host")
    decision = organism.run("panel")
    for reply in "123":
        decision.checkpoint.file.write_text(reply)
        decision = organism.resume(decision.run)
    assert decision.value == [*"123"]
