import pytest

LEVELS = ("safe", "supervised", "human-required")
DESIGN = {
    "guideline": "proceed proceed wait",
    "research": "proceed proceed wait",
    "draft": "proceed park wait",
    "overwrite": "park park wait",
    "deliver": "proceed park wait",
    "yellow": "park park wait",
    "red": "stop stop stop",
    "merge": "park park wait",
    "live": "park park wait",
    "clean-up": "proceed proceed wait",
    "unlisted": "park park wait",
}


def action(ran):
    if checkpoint := ran.json["checkpoint"]:
        assert ran.code == 3
        return "wait" if checkpoint["waits"] else "park"
    return {(0, "done"): "proceed", (1, "blocked"): "stop"}[ran.code, ran.json["status"]]


def answers(brain, run):
    events = brain("runs", run, "--json").json["events"]
    return [(e["data"]["answer"], e["data"]["by"]) for e in events if e["data"].get("by")]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", DESIGN)
def test_every_cell_of_the_table(brain, shop, name, level):
    shop.asker(checkpoint=name, headers={"Type": "article", "Autonomy": level})
    ran = brain("asker", "--auto", "--json")
    assert action(ran) == DESIGN[name].split()[LEVELS.index(level)]
    logged = [("yes", f"auto:{level}")] if action(ran) == "proceed" else []
    assert answers(brain, ran.json["run"]) == logged


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Type": "Post", "Autonomy": "`Safe`"}, "proceed"),
        ({"Type": "feature", "Autonomy": "safe"}, "park"),
        ({"Autonomy": "safe"}, "park"),
        ({"Type": "feature", "Autonomy": "human required"}, "wait"),
        ({"Type": "article"}, "wait"),
        ({"Type": "article", "Autonomy": "saef"}, "wait"),
        ({"Type": "article", "Autonmy": "safe"}, "wait"),
    ],
)
def test_the_level_is_the_lower_of_header_and_cap(brain, shop, headers, expected):
    shop.asker(headers=headers)
    assert action(brain("asker", "--auto", "--json")) == expected


@pytest.mark.parametrize("name", sorted(DESIGN.keys() - {"red"}))
def test_without_auto_all_wait_and_a_bare_resume_approves_only_a_stage_file(brain, shop, name):
    shop.asker(checkpoint=name)
    ran = brain("asker", "--json")
    assert action(ran) == "wait"
    if name not in ("guideline", "research", "draft"):
        assert brain("resume").code == 3
        assert brain("resume", "--answer", " Y ").code == 0
    else:
        assert brain("resume").code == 0
    assert answers(brain, ran.json["run"]) == [("yes", "resume")]


def test_a_bare_resume_does_not_approve_a_file_that_it_has_just_made(brain, shop):
    body = "return Ask(Checkpoint(name='{}', question='Well?'), then, request)"
    shop.conductor("asker", body.format("research"), then=body.format("draft"))
    brain("asker")
    assert brain("resume", "--json").json["checkpoint"]["name"] == "draft"


def test_no_answer_overrides_red(brain, shop):
    shop.asker(checkpoint="red")
    run = brain("asker", "--json").json["run"]
    assert brain("resume", run, "--answer", "yes").code == 2
    assert action(brain("resume", run, "--auto", "--json")) == "stop"


def test_free_text_is_never_answered_for_the_person(brain, shop):
    shop.asker(options=[])
    assert brain("asker", "--auto").code == brain("resume").code == 3
    assert brain("resume", "--answer", "Shorter", "--json").json["value"]["text"] == "Shorter"


def test_a_no_blocks_and_is_asked_again_and_a_bad_or_late_answer_changes_nothing(brain, shop):
    shop.asker()
    run = brain("asker", "--json").json["run"]
    assert brain("resume", "--answer", "no").code == 1
    assert "yes, no" in brain("resume", run, "--answer", "maybe").err
    assert brain("resume", run).code == 3
    assert brain("resume", run).code == 0
    assert brain("resume", run, "--answer", "no").code == 2
    assert answers(brain, run) == [("no", "resume"), ("yes", "resume")]
