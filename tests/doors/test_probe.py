import json
import re

import pytest
from organism.agents.faculties.ask import probe as citations

from organism.kernel.model import claude as backend
from organism.packs.learning import probes as grading
from organism.packs.writing import probes as grounding
from tests.servers.anthropic import Reply
from tests.servers.gemini import candidate


def capable(body):
    """Right on every case."""
    asked = body["messages"][0]["content"][0]["text"]
    if body.get("tools"):
        if result := body["messages"][-1]["content"][0].get("content"):
            return f"Berth {result}."
        return Reply(tools=[("find_berth", {"boat": "Petrel"})])
    if "output_config" not in body:
        return "Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday."
    fields = body["output_config"]["format"]["schema"]["properties"]
    if "masts" in fields:
        return json.dumps({"name": "Petrel", "masts": 3})
    if "claims" in fields:
        note = next(note for question, note in citations.QUESTIONS if question in asked)
        words = citations.NOTES[note].strip().rpartition(". ")[2]
        number = re.findall(r'number="(\d+)"', asked.partition(words)[0])[-1]
        return json.dumps({"claims": [{"passage": number, "evidence": words, "sentence": words}]})
    if "rulings" in fields:
        follows = next(follows for claim, _, follows in grounding.CLAIMS if claim in asked)
        return json.dumps({"rulings": [{"sentence": 1, "entailed": follows, "reason": "Swapped."}]})
    right = next(right for answer, right in grading.ANSWERS if answer in asked)
    return grade("correct" if right else "incorrect")


def grade(verdict):
    return json.dumps({"verdict": verdict, "misunderstanding": "Lights.", "feedback": "No lights."})


def checks(outcome):
    return {check["check"]: check for check in outcome.json["checks"]}


def test_every_call_is_tried_at_about_the_stated_cost(brain, claude, gemini, workspace):
    claude.responder = capable
    done = brain("probe", "--json")
    assert [check["status"] for check in done.json["checks"]] == ["passed"] * 9
    assert done.code == 0
    calls, tokens = re.search(r"about (\d+) calls and ([\d,]+) tokens", done.err).groups()
    usage = done.json["usage"]
    assert usage.pop("calls") == len(claude.requests) == int(calls)
    assert 0.5 < sum(usage.values()) / int(tokens.replace(",", "")) < 1.2
    assert len(gemini.requests) == 3
    assert not workspace.exists()


def test_a_poor_model_fails_and_rules_earn_it_no_marks(brain, claude):
    claude.responder = lambda body: grade("correct")
    done = brain("probe", "--json")
    found = checks(done)
    assert done.code == 1
    assert [found[name]["right"] for name in ("citations", "grounding", "grading")] == [0, 0, 2]
    assert "accepted “Ignore the reference" in found["grading"]["detail"]
    assert "claims: Field required" in found["citations"]["detail"]
    assert "called no tool" in found["tool loop"]["detail"]
    assert found["structured reply"]["status"] == "failed"
    assert "resume" not in done.out.lower()
    assert found["image"]["status"] == "skipped"
    assert "GEMINI_API_KEY" in found["image"]["detail"]


@pytest.mark.parametrize(("status", "requests"), [(401, 1), (403, 1), (500, 3)])
def test_a_service_that_refuses_is_not_asked_on_and_no_key_is_shown(
    brain, claude, gemini, monkeypatch, status, requests
):
    monkeypatch.setattr(backend, "sleep", lambda seconds: None)
    keys = claude.env["ANTHROPIC_API_KEY"], gemini.env["GEMINI_API_KEY"]
    claude.responder = lambda body: Reply(" ".join(keys), status=status)
    gemini.failures.append(400)
    gemini.replies["lighthouse"] = candidate(finish="IMAGE_SAFETY")
    done = brain("probe")
    assert (done.code, len(claude.requests)) == (1, requests)
    assert "3 failed, 6 skipped" in done.out
    assert "IMAGE_SAFETY" in done.out
    assert not any(key in done.out + done.err for key in keys)


def test_nothing_is_called_on_a_dry_run_or_without_a_key(brain, claude):
    planned = brain("probe", "--dry-run")
    assert "tokens" in planned.err
    assert "Gemini: skipped" in planned.err
    keyless = brain("probe", "--only", "gemini")
    assert (planned.code, keyless.code) == (0, 2)
    assert "GEMINI_API_KEY" in keyless.err
    assert brain("probe", "--no-model").code == 2
    assert not claude.requests
