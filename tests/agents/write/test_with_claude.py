"""Writing through the real SDK, against the loopback server."""

import json
import re
from pathlib import Path

import pytest

from tests.agents.write.author import draft, guideline, prompt, stage
from tests.servers.anthropic import KEY, Reply


def test_it_writes_a_cited_article_and_reports_the_cost(write, author, workspace):
    done = write("--auto")
    assert (done.code, done.json["verdict"]) == (0, "YELLOW")  # The script writes no deck.
    assert Path(done.json["article"]).name == "two-kinds-of-tide.md"
    assert done.json["usage"]["calls"] == len(author.finished)
    assert not any(KEY.encode() in p.read_bytes() for p in workspace.rglob("*") if p.is_file())


def test_without_a_key_it_names_the_key_and_the_way_round(write, workspace):
    refused = write("--auto")
    assert refused.code == 2
    assert "ANTHROPIC_API_KEY" in refused.json["error"]
    assert "--no-model" in refused.json["error"]
    assert not list(workspace.glob("mind/*/*"))


def test_an_uncovered_topic_costs_no_call(write, author):
    assert write("--auto", topic="quasars").code == 1
    assert not author.requests


def test_edits_to_the_guideline_and_the_research_reach_the_article(write, author, brain, edit):
    edit(write(), lambda text: text.replace("Two Kinds of Tide", "The Fortnight at Sea"))
    parked = brain("resume", "--json")
    edit(parked, lambda text: re.sub(r"(?s)### \[2\].*", "Our slipway floods at springs.\n", text))
    text = Path(brain("resume", "--auto", "--json").json["article"]).read_text()
    assert "# The Fortnight at Sea" in text
    assert "Our slipway floods at springs.[^2]" in text
    assert re.findall(r'<source number="(\d+)"', prompt(author.finished[-1])) == ["1", "101"]


def test_the_frame_is_codes_even_if_the_model_writes_one(write, author):
    frame = (
        "\n\n## References\n\n[^1]: An invented book, 1999.\n\n---\n\n"
        "*Written from my notes with organism-brain.*"
    )
    others = author.responder
    author.responder = lambda body: draft(body) + frame if stage(body) == "draft" else others(body)
    text = Path(write("--auto").json["article"]).read_text()
    assert "invented" not in text
    assert text.count("organism-brain") == text.count("## References") == 1


def test_a_citation_of_nothing_is_repaired_or_fails(write, author, workspace):
    author.responder = lambda body: "# T\n\nSo.[^77]" if stage(body) == "draft" else guideline(body)
    failed = write("--auto")
    assert (failed.code, failed.json["status"]) == (1, "failed")
    assert "no source 77" in failed.json["error"]
    assert not list(workspace.glob("articles/*"))


@pytest.mark.parametrize("ending", [{"stop": "max_tokens"}, {"close": True}])
def test_a_cut_off_draft_is_never_saved_and_resume_pays_only_for_it(write, author, brain, ending):
    others = author.responder
    cut = Reply("# Tides\n\nSpring tides[^1] occ", **ending)
    author.responder = lambda body: cut if stage(body) == "draft" else others(body)
    failed = write("--auto")
    assert failed.json["status"] == "failed"
    assert not Path(failed.json["task"], "draft.md").exists()
    author.responder, before = others, len(author.requests)
    assert brain("resume", "--json").json["status"] == "done"
    assert stage(author.requests[before]) == "draft"


def test_when_the_revision_fails_resume_repeats_no_finished_call(write, author, brain):
    others = author.responder
    author.responder = lambda body: Reply(status=400) if stage(body) == "revision" else others(body)
    assert write("--auto", "--instructions", "two paragraphs").json["status"] == "failed"
    author.responder = others
    assert brain("resume", "--json").json["status"] == "done"
    finished = [json.dumps(body) for body in author.finished]
    assert len(set(finished)) == len(finished)
    assert [stage(body) for body in author.finished].count("revision") == 1


def test_every_prompt_fits_a_small_window(write, author, brain, workspace):
    brain("init")
    (workspace / "brain.toml").write_text("[model]\ncontext_tokens = 4000\n")
    author.window = 4000
    assert write("--auto").json["status"] == "done"


def test_the_model_cannot_have_a_file_on_disk_published(write, author):
    scripted, figures = author.responder, ["![A pier](image: a pier)", "![Me](../../photo.png)"]
    author.responder = lambda body: (
        f"{draft(body)}\n\n{figures.pop()}" if stage(body) == "draft" else scripted(body)
    )
    article = Path(write("--auto").json["article"]).read_text()
    assert ("photo.png" in article, "(image: a pier)" in article) == (False, True)
