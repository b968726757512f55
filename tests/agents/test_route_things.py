"""Plain words act on what exists."""

import os
import subprocess
from pathlib import Path

import pytest

from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.agents.test_intent import reading


@pytest.fixture
def held(brain, workspace, monkeypatch, tmp_path):
    """Two articles, of which the one on brewing is the later, and a task."""
    monkeypatch.setenv("BRAIN_MODEL", "none")
    monkeypatch.chdir(tmp_path)
    task = Path(brain("intake", "an article on tidal range", "--json").json["task"]).name
    (workspace / "brain.toml").write_text('[commands.test]\nrun = "true"\n')
    (workspace / "articles").mkdir(exist_ok=True)
    for at, title in enumerate(("Spring tides", "Brewing methods")):
        file = workspace / "articles" / f"{title.split()[0].lower()}.md"
        file.write_text(f"# {title}\n\nText.\n")
        os.utime(file, (at + 1e9, at + 1e9))
    return task


def test_each_request_reaches_its_verb_and_its_object(brain, held, workspace, tmp_path):
    (tmp_path / "mine.md").write_text("Mine.\n")
    (tmp_path / "old drafts").mkdir()
    (tmp_path / "old drafts" / "day one.md").write_text("Mine.\n")
    subprocess.run(["git", "init", "-q", "code/shop"], check=True)
    for text, command in {
        "make a LinkedIn post from my brewing methods article": (
            "write --format post --from brewing.md"
        ),
        "make the brewing methods article shorter": (
            "write --instructions make it shorter --revise brewing.md"
        ),
        "download that article": "publish brewing.md --to folder",
        "unpublish that article": "publish brewing.md --to site --withdraw",
        "add citations to my draft mine.md": "write --cite mine.md",
        "my notes changed, update the tides article": "write --refresh spring.md",
        "which of my articles are out of date?": "vitals",
        "what are my notes about?": "retrieval --topics",
        "drop the tidal range task": f"intake --drop {held}",
        "start the tidal range task": f"feature --task {held}",
        "run the tests": "build test",
        "cut a release": "",
        "fix the failing test and open a PR": "intake fix the failing test and open a PR",
        "review my changes in code/shop": "review code/shop",
        "handle the errors in api/orders": "intake handle the errors in api/orders",
        "take the brewing article offline": "publish brewing.md --to site --withdraw",
        "undo the release of the brewing article": "publish brewing.md --to site --withdraw",
        "take mine.md off line": "publish mine.md --to site --withdraw",
        "put the brewing article back up": "publish brewing.md --to site",
        "I read it twice, so um publish the the brewnig artcle": "publish brewing.md --to site",
        "don't publish the brewing article": "",
        "don't drop the tidal range task": "",
        "rename the brewing article to Coffee 101": "",
        "rename the volcano article to Lava": "",
        "mark the tidal range task as high priority": "",
        "laminate the brewing article": "",
        r"add citations to old\ drafts/day\ one.md": "write --cite old drafts/day one.md",
        r"ingest old\ drafts": "ingest old drafts",
        "write about spring tides": "write spring tides",
    }.items():
        routed = brain("route", text, "--dry-run", "--json").json
        got = " ".join([routed["verb"] or "", *routed["args"]])
        assert got.replace(f"{workspace}/articles/", "").replace(f"{tmp_path}/", "") == command


def test_a_title_is_known_by_its_short_form(brain, held):
    task = Path(brain("intake", "Heat pumps in old houses", "--json").json["task"]).name
    for text, command in {
        "remove heat pumps from the backlog": f"intake --drop {task}",
        "write about heat pumps": "write heat pumps",
    }.items():
        routed = brain("route", text, "--dry-run", "--json").json
        assert " ".join([routed["verb"], *routed["args"]]) == command


def test_what_no_verb_does_to_a_thing_is_declined_with_what_can_be_done(brain, held):
    outcome = brain("route", "give the tidal range task a deadline")
    assert (outcome.code, "drop the task" in outcome.out, "article" in outcome.out) == (
        1,
        True,
        False,
    )


def test_a_task_is_dropped_after_a_yes_and_can_be_asked_back(brain, held, workspace):
    asked = brain("route", "drop the tidal range task", "--auto", "--json")
    assert (asked.code, (workspace / "mind" / "draft" / held).exists()) == (3, True)
    assert brain("resume", "--answer", "yes").code == 0
    assert not (workspace / "mind" / "draft" / held).exists()
    assert brain("route", "bring back the tidal range task").code == 0
    assert (workspace / "mind" / "draft" / held).exists()


def test_a_task_that_is_not_dropped_is_not_restored_and_never_dropped_instead(brain, held):
    for text in ("bring back the tidal task", "I dropped the tidal task by mistake, undo that"):
        outcome = brain("route", text)
        assert (outcome.code, "and not the dropped tasks" in outcome.err) == (2, True)
    brain("intake", "--drop", held)
    routed = brain("route", "restore tidal range", "--dry-run", "--json").json
    assert routed["args"] == ["--restore", held]


def test_what_is_said_of_a_code_task_or_a_title_files_nothing_new(brain, held):
    subprocess.run(["git", "init", "-q", "shop"], check=True)
    brain("intake", "Fix the CSV export crash", "--repo", "shop")
    for text, verb, flag in (
        (
            "on the csv export branch, also make the dialog remember its size",
            "code",
            "--instructions",
        ),
        ("get the coding agent going on the csv export crash", "code", "--task"),
        ("implement the csv task", "code", "--task"),
        ("for the csv task, drop it", "intake", "--drop"),
        ("in the brewing article, say who Melitta was", "write", "--revise"),
        ("expand Brewing methods", "write", "--revise"),
        ("republish the brewing one", "publish", "--to"),
        ("make an audio version of the brewing article", None, ""),
        ("tag v2.0 in ./shop", None, ""),
    ):
        routed = brain("route", text, "--dry-run", "--json").json
        assert (routed["verb"], flag in (routed["args"] or [""])) == (verb, True), text


def test_a_name_that_half_fits_is_asked_about_and_one_that_does_not_starts_nothing(
    brain, held, workspace
):
    asked = brain("route", "shorten the neap tides article", "--json").json["checkpoint"]
    assert (asked["name"], asked["options"][0]) == ("article", "spring.md")
    asked = brain("route", "shorten the volcano article", "--json").json["checkpoint"]
    assert "no article called 'volcano'" in asked["question"]
    assert asked["options"] == ["brewing.md", "spring.md", "none of these"]
    assert brain("resume", "--answer", "none of these").code == 1
    assert "no command" in brain("route", "run the linter").out
    assert [task.name for task in workspace.glob("mind/*/*")] == [held]


def test_it_says_when_the_verb_is_of_a_pack_that_is_off(brain, workspace):
    workspace.mkdir()
    (workspace / "brain.toml").write_text("[packs]\nlearning = false\n")
    for text in ("quiz me on tides", "/mastery"):
        outcome = brain("route", text)
        assert (outcome.code, "learning pack, which is switched off" in outcome.out) == (1, True)


def test_a_workspaces_own_kind_of_thing_is_resolved(brain, workspace):
    agent = workspace / "agents" / "faculties" / "water"
    agent.mkdir(parents=True)
    (workspace / "extensions").mkdir()
    files = {
        "registry.toml": '[agents.water]\npath = "agents/faculties/water"\n'
        'summary = "Water a plant"\nexamples = ["water the plant", "give the fern a drink"]\n'
        '[things.plant]\npath = "extensions/plants.py"\ncalled = ["plant"]\n',
        "extensions/plants.py": "from organism import Thing\n\ndef things(ctx):\n"
        "    return [Thing(name='p1', title='Rubber'), Thing(name='p2', title='Spider')]\n",
        agent / "AGENTS.md": "Tier: faculty\n",
        agent / "contract.py": "from typing import Annotated\n"
        "from organism import Opinion, Refers, Request\n\nclass Wet(Opinion):\n    plant: str\n\n"
        "class Water(Request[Wet]):\n    plant: Annotated[str, Refers('plant')]\n",
        agent / "agent.py": "from .contract import Wet\n\ndef run(request, ctx):\n"
        "    return Wet(plant=request.plant)\n",
    }
    for name, text in files.items():
        (workspace / name).write_text(text)
    assert brain("route", "water the spider plant", "--json").json["plant"] == "p2"
    asked = brain("route", "water the plant", "--json").json["checkpoint"]
    assert (asked["name"], asked["options"][:2]) == ("plant", ["p1", "p2"])


def test_a_remote_caller_cannot_reach_a_repository_by_its_name(brain, held, workspace):
    subprocess.run(["git", "init", "-q", "shop"], check=True)
    brain("intake", "fix the cart", "--repo", "shop")
    with Brain(Workspace(workspace), door="http") as remote:
        routed = remote.start(remote.request("route", text="review the diff in the shop repo"))
    assert "cannot name a path" in routed.error


def test_the_model_may_not_start_something_new_either(brain, held, claude, monkeypatch):
    monkeypatch.setenv("BRAIN_MODEL", "claude")
    revise = reading("write", revise="brewing methods", instructions="zorp it")
    claude.queue(reading("write", topic="brewing methods"), revise)
    routed = brain(
        "route", "zorp blarg quux with the brewing methods article", "--dry-run", "--json"
    )
    assert (routed.json["args"][-1].endswith("brewing.md"), len(claude.requests)) == (True, 2)
