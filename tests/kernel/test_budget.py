import pytest

from tests.servers.anthropic import Reply

TWO_CALLS = "return Out(value=[ctx.model.text(Prompt('', w * 300)) for w in ('one ', 'two ')])"


def budget(shop, tokens):
    (shop.root / "brain.toml").write_text(f"[model]\nrun_tokens = {tokens}\n")


@pytest.fixture
def parked(brain, shop, claude):
    budget(shop, 800)
    shop.conductor("job", TWO_CALLS)
    claude.queue("One.", "Two.")
    return brain("job", "--auto", "--json").json


def test_a_small_budget_caps_the_reply_and_then_parks(brain, claude, parked):
    (sent,) = claude.requests
    assert sent["max_tokens"] + parked["usage"]["input_tokens"] <= 800
    assert parked["checkpoint"]["name"] == "budget"
    spent = parked["usage"]["input_tokens"] + parked["usage"]["output_tokens"]
    assert f"spent {spent} of its 800" in parked["checkpoint"]["question"]
    again = brain("resume", "--auto")
    assert (again.code, len(claude.requests)) == (3, 1)
    assert again.err.endswith(f"Used {spent} tokens in 1 model call.\n")


def test_a_yes_grants_as_much_again(brain, claude, parked):
    assert brain("resume", "--answer", "yes", "--json").json["value"] == ["One.", "Two."]
    assert 600 < claude.requests[1]["max_tokens"] < 1600


def test_after_a_no_a_higher_setting_goes_on(brain, shop, claude, parked):
    assert brain("resume", "--answer", "no", "--json").json["status"] == "blocked"
    budget(shop, 5000)
    assert brain("resume", parked["run"], "--json").json["value"] == ["One.", "Two."]
    assert len(claude.requests) == 2


def test_a_reply_that_the_budget_cut_off_is_asked_for_again(brain, shop, claude):
    budget(shop, 800)
    shop.conductor("job", "return Out(value=ctx.model.text(Prompt('', 'word ' * 200)))")
    claude.queue(Reply("Half a", stop="max_tokens"), "Whole.")
    assert "did not fit" in brain("job", "--json").json["checkpoint"]["question"]
    assert (brain("resume").code, len(claude.requests)) == (3, 1)
    done = brain("resume", "--answer", "yes", "--json").json
    assert (done["value"], done["usage"]["calls"]) == ("Whole.", 2)


@pytest.mark.parametrize("go_on", [False, True])
def test_a_child_shares_the_budget_and_a_no_loses_nothing(brain, shop, claude, go_on):
    budget(shop, 800)
    ask = "return Ask(Checkpoint(name='turn', question='Well?', options=[]), then, request)"
    then = "return Out(value=[ctx.model.text(Prompt('', 'two ' * 300)), ctx.answer.text])"
    unasked = then.replace("ctx.answer.text", "'Mine'")
    shop.conductor("child", unasked if go_on else ask, then=then)
    shop.conductor(
        "job",
        "ctx.model.text(Prompt('', 'one ' * 300))\n"
        f"return HandOff(child.In(), then, request, go_on={go_on})",
        then="return Out(value=ctx.handed_back(child.Out).value)",
        top="from ..child import contract as child",
        hands_off=["child"],
    )
    claude.queue("One.", "Two.")
    run = brain("job", "--json").json["run"]
    if not go_on:
        brain("resume", "--answer", "Mine")
    assert brain("resume", run, "--answer", "no", "--json").json["status"] == "blocked"
    assert brain("resume", run, "--answer", "yes", "--json").json["value"] == ["Two.", "Mine"]
