"""The checks that read an article's task."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.conftest import EXAMPLES


@pytest.fixture
def notes(tmp_path):
    return shutil.copytree(EXAMPLES / "tides", tmp_path / "notes")


def write(brain, notes):
    done = brain("write", "neap tides", "--notes", notes, "--no-model", "--auto", "--json").json
    return Path(done["article"]), Path(done["task"])


def found(brain, article):
    return {(r["check"], r["level"]) for r in brain("vitals", article, "--json").json["reasons"]}


def test_a_public_note_that_is_withdrawn_is_red(brain, notes, workspace):
    brain("ingest", notes, "--public")
    article, _ = write(brain, notes)
    assert found(brain, article) == set()
    origin = re.search(r"(?m)^\[\^1\]: .*?([\w-]+\.md)", article.read_text())[1]
    text = (notes / origin).read_text()

    (workspace / "brain.toml").write_text(f'[notes]\nexclude = ["{origin}"]')
    assert found(brain, article) == {("privacy", "RED")}
    (workspace / "brain.toml").write_text("")
    (notes / origin).write_text(f"---\npublic: false\n---\n{text}")
    assert found(brain, article) == {("privacy", "RED")}
    (notes / origin).unlink()
    assert found(brain, article) == {("sources", "YELLOW")}


def test_a_public_passage_is_scanned_since_its_quote_would_leave(brain, notes, monkeypatch):
    brain("ingest", notes, "--public")
    article, task = write(brain, notes)
    words = re.search(r"(?m)^> (\w[\w ]{20})", (task / "research.md").read_text())[1]
    monkeypatch.setenv("BLOG_TOKEN", words)
    assert ") holds the value of BLOG_TOKEN" in brain("vitals", article).out


@pytest.mark.parametrize("mark", ["private: true", "Private:\xa0yes"])
def test_a_note_that_was_never_public_is_fine_until_it_is_marked_private(brain, notes, mark):
    article, _ = write(brain, notes)
    assert found(brain, article) == set()
    for note in notes.glob("*.md"):
        note.write_text(f"---\n{mark}\n---\n{note.read_text()}")
    assert found(brain, article) == {("privacy", "RED")}
    brain("ingest")
    assert found(brain, article) == {("privacy", "RED")}


def test_layout_and_signature_bind_only_what_write_made(brain, notes):
    article, _ = write(brain, notes)
    text = article.read_text()
    signature = text.splitlines()[-1]
    for edited, check in [
        (f"{text}\n{signature}\n", "signature"),
        (text.replace(signature, ""), "signature"),
        (text.replace("kind: extractive brief\n", "").replace("\n## ", "\n# ", 1), "layout"),
    ]:
        article.write_text(edited)
        assert found(brain, article) == {(check, "YELLOW")}
    article.write_text(f"---\nformat: article\ntask: 7\n---\nHi.\n\n{signature}\n\n{signature}")
    assert found(brain, article) == set()


@pytest.mark.parametrize(
    ("profile", "comment", "quotes"),
    [
        ("character", "Flat.", True),
        ("character", "Flat.", False),
        ("grounding", "Model: No.", True),
    ],
)
def test_a_review_finding_is_yellow_only_while_it_applies(brain, notes, profile, comment, quotes):
    article, task = write(brain, notes)
    sentence = brain("grounding", article, "--no-model", "--json").json["sentences"][0]["text"]
    issue = {"profile": profile, "comment": comment, "severity": "high", "rule": "judged"}
    issues = [issue | {"quote": sentence * quotes}, issue | {"severity": "low"}]
    (task / "review.json").write_text(json.dumps({"iteration": 1, "issues": issues}))
    assert found(brain, article) == {("review", "YELLOW")}
    article.write_text(re.sub(r"(?m)^[^[].*\[\^1\].*\n", "", article.read_text()))
    assert found(brain, article) == set()
    (task / "review.json").write_text("{")
    assert found(brain, article) == {("review", "YELLOW")}
