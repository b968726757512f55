import pytest


def parent(shop, how="", first=""):
    shop.conductor(
        "parent",
        f"{first}\nreturn HandOff(child.In(), then, request, {how})",
        then="""
            got = ctx.handed_back(child.Out)
            status = "blocked" if got.status == "blocked" else "done"
            return Out(status=status, value=[got.status, got.value])
        """,
        top="from ..child import contract as child",
        hands_off=["child"],
    )


def ids(brain):
    return {run["agent"]: run["run"] for run in brain("runs", "--json").json["runs"]}


def test_the_childs_decision_feeds_the_parent_and_usage_is_summed(brain, shop, claude):
    shop.conductor("child", "return Out(value=ctx.model.text(Prompt('Be brief.', 'Two?')))")
    parent(shop, first="ctx.model.text(Prompt('Be brief.', 'One?'))")
    claude.queue("One.", "Two.")
    decision = brain("parent", "--json").json
    assert decision["value"] == ["done", "Two."]
    assert decision["usage"]["calls"] == 2
    assert brain("runs", ids(brain)["child"], "--json").json["usage"]["calls"] == 1


@pytest.mark.parametrize("resumed", ["parent", "child"])
def test_a_parked_child_parks_the_parent_and_resuming_either_answers_it(brain, shop, resumed):
    shop.asker("child", "overwrite")
    parent(shop)
    assert brain("parent", "--json").json["checkpoint"]["name"] == "overwrite"
    run = ids(brain)[resumed]
    assert brain("resume", run).code == 3
    assert brain("resume", run, "--answer", "maybe").code == 2
    assert {run["status"] for run in brain("runs", "--json").json["runs"]} == {"parked"}
    decision = brain("resume", run, "--answer", "yes", "--json").json
    assert (decision["run"], decision["value"][0]) == (ids(brain)["parent"], "done")


def test_go_on_leaves_the_child_parked_to_be_resumed_alone(brain, shop):
    shop.asker("child")
    parent(shop, "go_on=True")
    assert brain("parent", "--json").json["value"] == ["parked", None]
    decision = brain("resume", "--json").json
    assert (decision["run"], decision["status"]) == (ids(brain)["child"], "done")


@pytest.mark.parametrize(("how", "flags"), [("auto=True", []), ("", ["--auto"])])
def test_auto_reaches_the_child(brain, shop, how, flags):
    shop.asker("child")
    parent(shop, how)
    assert brain("parent", "--json", *flags).json["value"][1]["origin"] == "auto:safe"


def test_a_failed_child_fails_the_parent_and_both_resume(brain, shop, monkeypatch):
    shop.conductor("child", "return Out(value=os.environ['BRAIN_NEEDED'])")
    parent(shop)
    ran = brain("parent", "--json")
    assert (ran.code, ran.json["status"]) == (1, "failed")
    assert "child failed: KeyError" in ran.json["error"]
    monkeypatch.setenv("BRAIN_NEEDED", "here")
    assert brain("resume", "--json").json["value"] == ["done", "here"]


def test_go_on_hands_back_a_failure(brain, shop):
    shop.conductor("child", "1 / 0")
    parent(shop, "go_on=True")
    assert brain("parent", "--json").json["value"] == ["failed", None]


@pytest.mark.parametrize("resumed", ["parent", "child"])
def test_a_child_that_blocked_its_parent_can_be_answered_again(brain, shop, resumed):
    shop.asker("child")
    parent(shop)
    brain("parent")
    assert brain("resume", "--answer", "no", "--json").json["value"][0] == "blocked"
    run = ids(brain)[resumed]
    assert brain("resume", run, "--answer", "yes", "--json").json["value"][0] == "done"
