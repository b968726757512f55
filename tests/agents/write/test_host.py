"""The assistant as the model: how often it is stopped, and a faculty that it answers alone."""

import json
from pathlib import Path

import pytest

from tests.agents.write.author import approval, guideline
from tests.agents.write.test_round_trips import PLAIN, reworded


@pytest.fixture(autouse=True)
def _host(monkeypatch):
    monkeypatch.setenv("BRAIN_MODEL", "host")


def page(parked):
    assert (parked.code, parked.json["checkpoint"]["name"]) == (3, "compose")
    return Path(parked.json["checkpoint"]["prompt"]).read_text()


def reply(brain, parked, content):
    text = content if isinstance(content, str) else json.dumps(content)
    Path(parked.json["checkpoint"]["file"]).write_text(text)
    return brain("resume", parked.json["run"], "--json")


@pytest.fixture
def at_review(write, brain, apiary):
    planning = write("--auto", *PLAIN, topic="swarming", notes=apiary)
    drafting = reply(brain, planning, json.loads(guideline(None)) | {"words": 20})
    return reply(brain, drafting, reworded(page(drafting)))


def test_a_first_draft_that_passes_stops_the_host_three_times(at_review, brain):
    done = reply(brain, at_review, {"issues": []} | approval(page(at_review))).json
    assert (done["status"], done["verdict"], done["usage"]["calls"]) == ("done", "GREEN", 4)


@pytest.mark.parametrize("style", [{}, {"issues": "none"}])
def test_only_the_part_of_a_review_that_is_lacking_is_asked_again(at_review, brain, style):
    rulings = approval(page(at_review))
    broken = reply(brain, at_review, "{")
    assert "not accepted" in broken.json["checkpoint"]["question"]
    again = reply(brain, broken, rulings | style)
    assert ("<piece>" in page(again), "<sentence" in page(again)) == (True, False)
    assert reply(brain, again, {"issues": []}).json["verdict"] == "GREEN"


def test_ask_alone_has_the_host_answer_and_code_check_it(brain, apiary):
    brain("ingest", apiary)
    parked = brain("ask", "How much honey did the swarm cost?", "--json")
    number = page(parked).partition("12 kg")[0].count("</passage>") + 1
    claim = {"passage": number, "evidence": "about 12 kg of honey", "sentence": "About 12 kg."}
    for wrong in ({"evidence": "about 20 kg of honey"}, {"sentence": "About 20 kg."}):
        parked = reply(brain, parked, {"claims": [claim | wrong]})
        assert "20" in parked.json["checkpoint"]["question"]
    done = reply(brain, parked, {"claims": [claim]})
    assert (done.code, done.json["by"], done.json["found"]) == (0, "model", True)
    assert done.json["answer"].startswith("About 12 kg.")
    assert brain("runs", done.json["run"]).code == 0


def test_grounding_alone_parks_only_with_something_to_ask(brain, workspace):
    source = ("--evidence", "The wasps drove the bees out of the hive.", "--json")
    assert brain("grounding", "--claim", source[1], *source).json["verdict"] == "supported"
    assert not workspace.exists()
    parked = brain("grounding", "--claim", "The bees drove the wasps out of the hive.", *source)
    assert "wasps" in page(parked)
    ruling = {"sentence": 1, "entailed": False, "reason": "The roles are swapped."}
    done = reply(brain, parked, {"rulings": [ruling]}).json
    assert done["verdict"] == "doubtful"
    assert "Model: The roles are swapped." in done["sentences"][0]["reasons"]
