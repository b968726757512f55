"""`brain install`, always under a home of the test's own."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from skills_ref import read_properties, validate

from organism.doors.cli import install

CONTRACT = """
from pydantic import Field
from organism import Opinion, Request

class Count(Opinion):
    words: int

class CountRequest(Request[Count]):
    text: str = Field(description="What to count")
"""
AGENT = """
from .contract import Count

def run(request, ctx):
    return Count(words=len(request.text.split()))
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "my home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setattr(install, "HOME", tmp_path)  # No checkout, so none is regenerated.
    return folder


def add_faculty(workspace, name, summary="Count words", contract=CONTRACT):
    folder = workspace / "agents/faculties" / name
    folder.mkdir(parents=True)
    (workspace / "brain.toml").touch()
    (folder / "contract.py").write_text(contract)
    (folder / "agent.py").write_text(AGENT)
    (folder / "AGENTS.md").write_text("Tier: faculty\n")
    with (workspace / "registry.toml").open("a") as file:
        file.write(f'[agents.{name}]\npath = "agents/faculties/{name}"\n')
        file.write(f"summary = {json.dumps(summary)}\n")


def put(file, text="Mine.\n"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


def test_both_assistants_get_valid_skills_that_need_no_other_file(brain, home):
    names = brain("install", "--json").json["skills"]
    assert {"route", "write", "prm", "vitals", "brain"} <= set(names)
    for name in names:
        folders = [home / ".claude/skills" / name, home / ".agents/skills" / name]
        assert [validate(folder) for folder in folders] == [[], []]
        for file in [home / f".claude/commands/{name}.md", *(f / "SKILL.md" for f in folders)]:
            text = file.read_text()
            assert "\n```sh\n" in text or name == "brain"
            assert "RED has no override" in text
            assert not re.search(r"COMMANDS|\.md\)", text)


def test_a_second_install_changes_nothing_and_removal_leaves_nothing(brain, home, tmp_path):
    project = tmp_path / "project"
    first = brain("install", "--dir", project, "--json").json
    second = brain("install", "--dir", project, "--json").json
    assert (second["written"], second["unchanged"]) == ([], first["written"])
    removed = brain("install", "--dir", project, "--remove", "--json").json["removed"]
    assert sorted(removed) == sorted(first["written"])
    assert [*project.iterdir(), *home.iterdir()] == []


def test_what_is_someone_elses_is_not_replaced_hidden_or_removed(brain, home):
    places = [".claude/skills/write/SKILL.md", ".claude/commands/ask.md", ".agents/skills/prm/a.md"]
    theirs = [put(home / place) for place in [*places, "elsewhere/notes.md"]]
    (home / ".agents/skills/style").symlink_to(home / "elsewhere")

    assert len(brain("install", "--json").json["kept"]) == 4
    assert not (home / ".claude/skills/ask").exists()
    assert not (home / ".agents/skills/prm/SKILL.md").exists()
    assert not (home / "elsewhere/SKILL.md").exists()
    assert (home / ".agents/skills/write/SKILL.md").exists()

    brain("install", "--remove")
    assert {file.read_text() for file in theirs} == {"Mine.\n"}


def test_an_edited_wrapper_is_kept_but_new_line_ends_are_no_edit(brain, home, tmp_path):
    brain("install")
    edited, resaved = (home / f".claude/skills/{name}/SKILL.md" for name in ("write", "ask"))
    mine = put(edited, edited.read_text() + "Always use British spelling.\n").read_text()
    resaved.write_bytes(resaved.read_bytes().replace(b"\n", b"\r\n"))

    moved = brain("install", "--workspace", tmp_path / "other")
    assert f"Kept {edited}" in moved.err
    assert str(tmp_path / "other") in resaved.read_text()

    brain("install", "--remove")
    assert [file for file in home.rglob("*") if file.is_file()] == [edited]
    assert edited.read_text() == mine


def test_a_new_faculty_gets_a_skill_that_runs_without_brain_on_the_path(brain, home, workspace):
    add_faculty(workspace, "word_count", summary='Count: "words" --- all\nof | them')
    brain("install")
    folder = home / ".agents/skills/word-count"
    assert validate(folder) == []
    assert read_properties(folder).description.startswith('Count: "words" — all of | them')
    body = (folder / "SKILL.md").read_text()
    assert "What to count" in body

    command = re.search(r"(?m)^    (.+)", (folder / "SKILL.md").read_text())[1]
    line = re.search(r"(?m)^brain (.+)", body)[1].replace("TEXT", "'one two'")
    done = subprocess.run(
        ["/bin/sh", "-c", f"{command} {line}"],
        env={"HOME": str(home), "PATH": "/usr/bin:/bin"},
        cwd=home,
        capture_output=True,
    )
    assert json.loads(done.stdout)["words"] == 2


def test_a_checkout_with_its_own_environment_is_run_by_its_launcher(brain, home, monkeypatch):
    checkout = Path(__file__).parents[2].resolve()
    monkeypatch.setattr(sys, "prefix", str(checkout / ".venv"))
    brain("install")
    assert str(checkout / "bin/brain") in (home / ".claude/skills/write/SKILL.md").read_text()


def test_a_taken_name_gets_a_prefix_and_a_broken_agent_a_notice(brain, workspace):
    add_faculty(workspace, "review")
    add_faculty(workspace, "cracked", contract="import nothing_of_the_kind")
    outcome = brain("install", "--json")
    assert outcome.code == 0
    assert {"review", "brain-review", "cracked"} & set(outcome.json["skills"]) == {"brain-review"}
    assert "cracked has no skill" in outcome.err


def test_a_skill_goes_with_its_verb_and_only_then(brain, home, workspace, tmp_path):
    add_faculty(workspace, "count")
    brain("install")
    assert brain("install", "--workspace", tmp_path / "other", "--json").json["removed"] == []
    put(workspace / "registry.toml", "not toml")
    assert brain("install", "--json").json["removed"] == []
    put(workspace / "registry.toml", "")
    assert len(brain("install", "--json").json["removed"]) == 3
    assert list(home.rglob("count*")) == []


def test_a_workspace_gets_a_verb_table_below_its_own_words(brain, home, workspace):
    assert brain("install", "--write-agents-surface").code == 2
    add_faculty(workspace, "count")
    page = put(workspace / "AGENTS.md")
    assert brain("install", "--write-agents-surface").code == 0
    assert page.read_text().startswith("Mine.\n")
    assert "| `/count` | `brain count` | faculty | Count words |" in page.read_text()
    assert brain("install", "--write-agents-surface", "--json").json["regenerated"] == []
    assert list(home.iterdir()) == []


def test_a_file_in_the_way_is_named(brain, home):
    file = put(home / ".claude")
    for outcome in (brain("install"), brain("install", "--dir", file)):
        assert outcome.code == 2
        assert str(file) in outcome.err
