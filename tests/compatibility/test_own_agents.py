"""A user's agents, written for 0.1.0, in a workspace that 0.1.0 made. Mend the code, never them."""

import shutil

import pytest

from tests.compatibility.workspaces import OWN_AGENTS


@pytest.fixture
def home(brain, kept, tmp_path):
    kept()
    home = tmp_path / "workspace"
    shutil.copytree(OWN_AGENTS, home, dirs_exist_ok=True)
    with (home / "brain.toml").open("a") as settings:
        settings.write('\n[targets.shelf]\nfolder = "shelf"\n')
    brain("ingest")
    return home


def test_they_pass_the_check_and_are_routed_to(brain, home):
    assert brain("check").code == 0
    assert brain("intent", "list my fluffed flashcards", "--json").json["verb"] == "weak-spots"
    spots = brain("weak-spots", "--json").json
    assert [card["id"] for card in spots["cards"]] == ["7046159833cd4e99"]
    assert spots["openings"][0] in (home.parent / "notes/tides/what-causes-tides.md").read_text()


def test_the_conductor_waits_at_its_checkpoint_and_acts_through_the_gate(brain, home):
    parked = brain("exam-log", "--auto", "--json").json
    assert (parked["status"], parked["checkpoint"]["name"]) == ("parked", "post")
    assert not (home / "study.log").exists()
    done = brain("resume", parked["run"], "--answer", "yes", "--json").json
    assert (done["status"], done["task"], done["message"]) == ("done", "exam-week", "Posted.")
    assert (home / "study.log").read_text().splitlines() == [
        "Exam Week: 1 weak spot, 1 due",
        "Read spring-and-neap-tides.md, feeling keen today",
        "Voice default, without a model",
    ]


def test_the_check_stops_the_effect(brain, home):
    parked = brain("study-log", "Heron", "--json").json
    stopped = brain("resume", parked["run"], "--answer", "yes", "--json").json
    assert stopped["status"] == "blocked"
    assert "It names Heron." in stopped["message"]
    assert not (home / "study.log").exists()


def test_the_target_is_delivered_to(brain, home):
    sent = brain("publish", home / "articles" / "tidal-range.md", "--to", "shelf", "--json").json
    assert (sent["status"], sent["verdict"]) == ("done", "GREEN")
    assert (home / "shelf" / "tidal-range.txt").read_text().startswith("Tidal range\n")
