import json
import re
import shutil
from pathlib import Path

import pytest

from tests.conftest import EXAMPLES
from tests.servers.anthropic import Reply

EVIDENCE = "The moon pulls the ocean towards itself."
SWAPPED = ("grounding", "--claim", "The ocean pulls the moon.", "--evidence", EVIDENCE, "--json")


@pytest.fixture
def article(brain):
    flags = ("--notes", EXAMPLES / "tides", "--no-model", "--auto", "--json")
    return Path(brain("write", "neap tides", *flags).json["article"])


def test_a_brief_is_all_supported_and_costs_no_model_call(article, brain, claude):
    opinion = brain("grounding", article, "--json").json
    assert (opinion["verdict"], opinion["score"], claude.requests) == ("supported", 1, [])
    assert opinion["sentences"]
    assert all(each["sources"] and each["evidence"] for each in opinion["sentences"])


@pytest.mark.parametrize(
    ("sentence", "verdict", "colour"),
    [
        ("Neap tides reach 987 metres.[^1]", "unsupported", "RED"),
        ("Neap tides are weak.[^77]", "unsupported", "RED"),
        ("Read [the tables](https://example.org/tables).", "unsupported", "RED"),
        ("Whales migrate along warm coasts.[^1]", "doubtful", "YELLOW"),
        ("I once sailed 40 miles in 3 hours.", "uncited", "YELLOW"),
    ],
)
def test_heart_and_grounding_agree(article, brain, sentence, verdict, colour):
    text = article.read_text()
    article.write_text(text.replace("## References", f"{sentence}\n\n## References"))
    outcome, health = brain("grounding", article, "--json"), brain("vitals", article, "--json").json
    [found] = [each for each in outcome.json["sentences"] if each["verdict"] != "supported"]
    assert (found["verdict"], health["verdict"]) == (verdict, colour)
    assert outcome.code == (colour == "RED")
    assert found["text"] in health["reasons"][0]["message"]


def test_a_source_deleted_from_the_research_is_red_and_names_its_sentence(
    article, brain, workspace
):
    first = brain("grounding", article, "--json").json["sentences"][0]
    [research] = workspace.glob("mind/*/*/research.md")
    entries = re.split(r"(?m)^(?=#)", research.read_text())
    research.write_text("".join(each for each in entries if first["sources"][0] not in each))
    health = brain("vitals", article, "--json").json
    assert health["verdict"] == "RED"
    assert first["text"] in health["reasons"][0]["message"]
    assert "no longer in research.md" in health["reasons"][0]["message"]
    assert brain("grounding", article).code == 1


def test_code_with_a_mark_a_token_or_an_example_path_is_no_finding(article, brain):
    code = "curl -H 'Bearer ${token}' https://example.org/v9 > /home/alice/out # [^1] [^77]"
    before = brain("grounding", article, "--json").json
    text = article.read_text()
    article.write_text(text.replace("## References", f"```sh\n{code}\n```\n\n## References"))
    assert code in article.read_text()
    assert brain("grounding", article, "--json").json == before
    assert brain("vitals", article, "--json").json["verdict"] == "GREEN"


def test_a_file_without_citations_is_checked_against_other_notes(brain, tmp_path):
    notes = shutil.copytree(EXAMPLES / "tides", tmp_path / "notes")
    (notes / "port.md").write_text("The harbour wall is 12 metres high. It shelters forty boats.")
    (notes / "mine.md").write_text(
        "The harbour wall is 12 metres high.\n\nThe harbour wall is 15 metres high.\n\n"
        "Quasars outshine 100 galaxies."
    )
    brain("ingest", notes)
    found = brain("grounding", notes / "mine.md", "--json").json["sentences"]
    assert [each["verdict"] for each in found] == ["supported", "doubtful", "uncited"]
    assert found[0]["sources"] == ["port.md"]


def test_a_batch_gives_one_opinion_a_line(brain):
    claims = ("The moon pulls the ocean.", "The moon pulls 3 oceans.")
    lines = "\n".join(json.dumps({"claim": claim, "evidence": EVIDENCE}) for claim in claims)
    out = brain("grounding", "--batch", stdin=lines).out
    good, bad = map(json.loads, out.splitlines())
    assert (good["verdict"], bad["verdict"]) == ("supported", "unsupported")
    assert good["score"] > bad["score"]


def test_claude_can_only_doubt_and_is_asked_the_same_way_each_time(brain, claude):
    ruling = {"sentence": 1, "entailed": False, "reason": "The moon does the pulling."}
    claude.responder = lambda _: json.dumps({"rulings": [ruling]})
    outcome = brain(*SWAPPED)
    assert (outcome.code, outcome.json["verdict"]) == (0, "doubtful")
    assert outcome.json["sentences"][0]["reasons"] == ["Model: The moon does the pulling."]
    brain(*SWAPPED)
    assert claude.requests[0] == claude.requests[1]


def test_a_failed_model_call_is_noted(brain, claude):
    claude.responder = lambda _: Reply("No.", status=400)
    outcome = brain(*SWAPPED)
    assert (outcome.code, outcome.json["verdict"]) == (0, "supported")
    assert "unjudged" in outcome.json["notice"]


@pytest.mark.parametrize("args", [(), ("--claim", "Alone."), ("missing.md",)])
def test_a_request_without_a_subject_is_bad_input(brain, args):
    assert brain("grounding", *args).code == 2
