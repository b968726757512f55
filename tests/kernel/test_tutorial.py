"""Follow the pages on agents from top to bottom, saving their files and typing their commands."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from organism.kernel.entries import KINDS
from tests.conftest import EXAMPLES
from tests.doors.http.serving import serving

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^(?:(Save as|Add to) `(\S+)`:\n\n)?```(\w+)\n(.*?)^```", re.M | re.S)


@pytest.fixture
def follow(brain, monkeypatch, tmp_path):
    def type_in(command):
        word, *rest = shlex.split(command)
        if word == "cd":
            monkeypatch.chdir(rest[0])
            return 0, ""
        if word == "brain":
            ran = brain(*rest)
            return ran.code, ran.out + ran.err
        command = re.sub("^python", lambda _: shlex.quote(sys.executable), command)
        ran = subprocess.run(command, shell=True, capture_output=True, text=True)
        return ran.returncode, ran.stdout + ran.stderr

    def page(name, until="\0"):
        names = {}
        codes, whole = [], (ROOT / "docs" / name).read_text("utf-8")
        for how, file, language, text in BLOCK.findall(whole.partition(until)[0]):
            if file:
                Path(file).parent.mkdir(parents=True, exist_ok=True)
                with Path(file).open("w" if how == "Save as" else "a", encoding="utf-8") as saved:
                    saved.write(text)
            elif language == "python":
                exec(text, names)
            else:
                for turn in re.split(r"(?m)^\$ ", text)[1:]:
                    command, _, shown = turn.partition("\n")
                    code, out = type_in(command)
                    assert shown.strip() in out, command
                    codes.append((command, code))
        return [(command.split()[1], code) for command, code in codes if code]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return page


def test_the_tutorial_does_what_it_shows(follow, monkeypatch, pip_site):
    monkeypatch.delenv("BRAIN_WORKSPACE")
    assert follow("tutorial.md") == [("risk", 1), ("changelog", 3), ("changelog", 3)]


def test_the_core_works_with_both_built_in_packs_off(follow, brain, monkeypatch, tmp_path):
    monkeypatch.delenv("BRAIN_WORKSPACE")
    (root := tmp_path / "tutorial").mkdir()
    (root / "brain.toml").write_text("[packs]\nwriting = false\nlearning = false\n[write]\n")
    assert follow("tutorial.md", until="brain new pack") == [("risk", 1), ("changelog", 3)]
    monkeypatch.setenv("BRAIN_WORKSPACE", str(root))
    monkeypatch.setenv("BRAIN_MODEL", "none")
    assert "writing (off), learning (off)" in brain("check").out
    assert brain("ingest", EXAMPLES).code == brain("vitals").code == brain("graph").code == 0
    assert "neap" in brain("retrieval", "spring and neap tides").out
    assert brain("route", "search my notes for neap tides", "--json").json["verb"] == "retrieval"
    assert "journey" not in brain("--help").out
    for verb in ("write", "research", "journey"):
        assert "switched off" in brain(verb, "tides").err
    with serving(root, "none") as served:
        assert served.run("intake", text="Why tides lag")["status"] == "done"
        assert "neap" in served.client.post("/faculties/retrieval", json={"query": "neap"}).text
        assert served.client.post("/conductors/write", json={"topic": "x"}).status_code == 404
        assert served.client.get(served.link, follow_redirects=True).status_code == 200


def test_the_reference_does_what_it_shows(follow, monkeypatch, tmp_path):
    monkeypatch.setenv("BRAIN_WORKSPACE", str(tmp_path))
    assert follow("agents.md") == [("jot", 3), ("pitch", 1)]
    assert len(list(tmp_path.glob("mind/draft/jot-*"))) == 1


def test_the_page_on_packs_does_what_it_shows(follow, monkeypatch, tmp_path):
    monkeypatch.setenv("BRAIN_WORKSPACE", str(tmp_path))
    assert follow("packs.md") == [("restock", 3), ("restock", 3), ("resume", 1), ("mastery", 2)]


def test_the_page_on_views_does_what_it_shows(follow, monkeypatch, tmp_path):
    monkeypatch.setenv("BRAIN_WORKSPACE", str(tmp_path))
    assert follow("views.md") == []


def test_the_reference_names_every_kind_of_extension():
    page = (ROOT / "docs" / "packs.md").read_text("utf-8")
    assert [kind for kind in KINDS if f"| `{kind}` |" not in page] == []


def test_the_pages_on_python_and_testing_do_what_they_show(follow, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    shutil.copytree(EXAMPLES, tmp_path / "examples" / "notes")
    assert follow("python.md") == follow("testing.md") == []
