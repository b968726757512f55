from pathlib import Path

import pytest

from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.conftest import EXAMPLES


@pytest.fixture
def notes(brain, monkeypatch):
    monkeypatch.setenv("BRAIN_MODEL", "none")
    brain("ingest", EXAMPLES / "tides")


@pytest.fixture
def article(brain, notes):
    return brain("route", "write about tides", "--auto", "--json").json["article"]


def test_a_faculty_answers_with_its_own_fields_text_and_exit_code(brain, notes):
    routed = brain("route", "search my notes for neap")
    assert routed.out == brain("retrieval", "neap").out
    assert "brain retrieval neap" in routed.err
    missed = brain("route", "search my notes for zyzzyva", "--json")
    assert (missed.code, missed.json["verb"], missed.json["found"]) == (1, "retrieval", False)


def test_a_parked_child_parks_it_and_shows_its_fields(brain, notes):
    parked = brain("route", "write about tides", "--json")
    assert (parked.code, parked.json["checkpoint"]["name"]) == (3, "guideline")
    assert Path(parked.json["task"]).is_dir()
    done = brain("resume", parked.json["run"], "--auto", "--json").json
    assert (done["verb"], done["status"]) == ("write", "done")
    assert Path(done["article"]).is_file()


def test_a_delivery_waits_for_one_yes_even_under_auto(brain, workspace, article):
    parked = brain("route", "put the tides article on the blog", "--auto", "--json")
    assert (parked.code, parked.json["args"]) == (3, [article, "--to", "site"])
    assert brain("resume", "--auto").code == 3
    assert brain("resume", "--answer", "no").code == 1
    assert not (workspace / "site").exists()
    done = brain("resume", parked.json["run"], "--answer", "yes", "--json")
    assert (done.code, done.json["verdict"]) == (0, "GREEN")
    assert Path(done.json["location"]).exists()


@pytest.mark.parametrize(
    "text",
    [
        "rebuild the site",
        "merge the pull request",
        f"forget the notes in {EXAMPLES / 'tides'}",
        f"index {EXAMPLES / 'tides'} as public",
        "write about tides using the web",
    ],
)
def test_other_risky_guesses_wait_too(brain, text):
    outcome = brain("route", text, "--auto", "--json")
    assert (outcome.code, outcome.json["checkpoint"]["name"]) == (3, "confirm")


def test_it_asks_which_article(brain, workspace):
    (workspace / "articles").mkdir(parents=True)
    for name in ("a", "b"):
        (workspace / f"articles/{name}.md").write_text(f"# Caching, part {name}\n\nText.\n")
    asked = brain("route", "publish the caching article", "--json").json["checkpoint"]
    assert {"a.md", "b.md"} < {*asked["options"]}
    assert brain("resume", "--answer", "b.md", "--json").json["args"][0].endswith("/b.md")
    assert "no article called 'owls'" in brain("route", "publish the owls article").out


def test_it_asks_on_a_toss_up(brain, workspace):
    workspace.mkdir()
    entry = 'verb = "mastery"\nsummary = "Frobnicate the widgets"\n'
    (workspace / "registry.toml").write_text(
        f'[compositions.aa]\n{entry}args = ["--due"]\n[compositions.bb]\n{entry}args = ["--anki"]\n'
    )
    asked = brain("route", "frobnicate the widgets", "--json").json["checkpoint"]
    assert {*asked["options"][:2]} == {"aa", "bb"}
    assert brain("resume", "--answer", "bb", "--json").json["verb"] == "bb"


def test_a_dry_run_runs_nothing(brain, workspace):
    outcome = brain("route", "write about tides", "--dry-run")
    assert (outcome.code, outcome.out) == (0, "brain write tides\n")
    assert not [*workspace.glob("mind/*/*")]


def test_it_declines_with_what_it_can_do(brain):
    outcome = brain("route", "order me a pizza")
    assert outcome.code == 1
    assert "No verb does that" in outcome.out
    assert "publish" in outcome.out


def test_a_remote_caller_names_articles_and_no_path(workspace, article):
    with Brain(Workspace(workspace), door="http") as brain:

        def route(text):
            return brain.start(brain.request("route", text=text))

        for text in (
            f"index the notes in {EXAMPLES}",
            "index the notes in this folder",
            f"fact-check {article}",
            "fact-check articles/../brain.md",
            f"write about tides from {EXAMPLES}",
        ):
            assert "cannot name a path" in route(text).error
        assert route("fact-check the tides article").args == ["articles/tides.md"]
        parked = route("publish the tides article")
        done = brain.resume(parked.run, Reply("yes", "http"))
        told = done.model_dump(mode="json", context={"paths": brain.organs.mind})
        assert told["task"].startswith("task:")


def test_a_sentence_as_a_command_points_to_route(brain):
    assert "brain route 'teach me tides'" in brain("teach me tides").err
