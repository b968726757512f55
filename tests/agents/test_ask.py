import json
import re
import shutil

import pytest

from tests.conftest import EXAMPLES
from tests.servers.anthropic import Reply

QUESTION = "why are tidal currents weaker at neaps?"


@pytest.fixture
def notes(brain, tmp_path):
    folder = shutil.copytree(EXAMPLES / "tides", tmp_path / "tides")
    brain("ingest", folder)
    return folder


def claims(*each):
    fields = ("passage", "evidence", "sentence")
    return json.dumps({"claims": [dict(zip(fields, claim, strict=True)) for claim in each]})


def test_without_a_model_it_quotes_the_best_sentences_and_says_so(brain, notes):
    opinion = brain("ask", QUESTION, "--json").json
    assert "less water has to move in the same time. [1]" in opinion["answer"]
    assert opinion["passages"][0]["heading"] == "Neap tides"
    assert "No model" in opinion["notice"]
    for sentence, number in re.findall(r"\s*(.+?) \[(\d)\]", opinion["answer"]):
        assert sentence in opinion["passages"][int(number) - 1]["text"]


def test_a_table_row_comes_with_its_header(brain, tmp_path):
    (tmp_path / "kit.md").write_text(
        "# Kit\n\n| Item | Weight |\n|-|-|\n| Tent | 2 kg |\n| Stove | 1 kg |"
    )
    brain("ingest", tmp_path)
    assert brain("ask", "stove weight", "--json").json["answer"] == "Item: Stove; Weight: 1 kg. [1]"


def test_an_uncovered_question_exits_1_and_costs_no_call(brain, notes, claude):
    outcome = brain("ask", "how far away are quasars?", "--json")
    assert (outcome.code, outcome.json["found"], claude.requests) == (1, False, [])


def test_a_changed_note_is_not_quoted(brain, notes):
    (notes / "spring-and-neap-tides.md").write_text("# Rewritten\n")
    assert "less water has to move" not in brain("ask", QUESTION).out


def test_invented_evidence_is_sent_back_and_every_sentence_is_cited(brain, notes, claude):
    claude.queue(
        claims((1, "whales slow the water down", "Whales do it.")),
        claims((1, "less water has to move", "The range is small. So less water moves.")),
    )
    opinion = brain("ask", QUESTION, "--json").json
    assert opinion["answer"] == "The range is small. [1] So less water moves. [1]"
    assert (opinion["by"], len(opinion["passages"])) == ("model", 1)


def test_the_model_may_find_that_the_passages_do_not_answer(brain, notes, claude):
    claude.queue(claims())
    assert brain("ask", QUESTION).code == 1


def test_a_failed_model_gives_way_to_the_sentences(brain, notes, claude):
    claude.queue(Reply(stop="refusal"))
    opinion = brain("ask", QUESTION, "--json").json
    assert (opinion["found"], opinion["by"]) == (True, "rules")
    assert "The model failed" in opinion["notice"]


def test_the_prompt_has_dates_and_status_and_code_marks_what_is_no_fact(brain, tmp_path, claude):
    (tmp_path / "Kiln.md").write_text(
        "---\ndate: 2021-05-04\nstatus: outdated\n---\n- [ ] fire the kiln to cone six\n"
    )
    brain("ingest", tmp_path / "Kiln.md")
    claude.queue(claims((1, "fire the kiln to cone six", "You fired it.")))
    answer = brain("ask", "did I fire the kiln?", "--json").json["answer"]
    assert answer == "You fired it. (From a task that is not done in a note marked outdated.) [1]"
    prompt = str(claude.requests[0])
    assert all(fact in prompt for fact in ("dated: 2021-05-04", "marked OUTDATED", "Today is"))


def test_the_prompt_has_the_note_that_a_link_leads_to(brain, tmp_path, claude):
    (tmp_path / "Kiln.md").write_text("- rewire the kiln\n- electrician: [[Tove]]\n")
    (tmp_path / "Tove.md").write_text("lives in Bergen\n")
    brain("ingest", tmp_path / "Kiln.md", tmp_path / "Tove.md")
    claude.queue(claims())
    brain("ask", "where is the kiln's electrician based?")
    assert "lives in Bergen" in str(claude.requests[0])
