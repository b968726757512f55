"""Nobody has to remember `ingest`."""

import json
import subprocess
import threading
import time

import pytest

from organism.disk.locks import hold
from organism.organs.memory import readers, snapshots
from organism.organs.memory.organ import MemoryOrgan
from organism.workspace import Workspace
from tests.doors.http.serving import serving
from tests.kernel.workshop import shop as shop


@pytest.fixture
def notes(tmp_path, brain):
    folder = tmp_path / "notes"
    folder.mkdir()
    (folder / "kiln.md").write_text("# Kiln\n\nThe kiln fires at 1200 degrees.")
    (folder / "glaze.md").write_text("# Glaze\n\nCeladon glaze turns green.")
    (folder / "diary.md").write_text("---\nprivate: true\n---\nThe kiln cost too much.")
    brain("ingest", folder, "--no-embed")
    return folder


def edit(notes):
    (notes / "kiln.md").write_text("# Kiln\n\nThe kiln fires at 1280 degrees.")
    (notes / "wheel.md").write_text("# Wheel\n\nCentre the clay on the wheel.")
    (notes / "glaze.md").unlink()


def stored(workspace, query):
    """What the index on disk has."""
    memory = MemoryOrgan(Workspace(workspace), readonly=True)
    texts = [passage.text for passage in memory.search(query).passages]
    memory.close()
    return " ".join(texts)


def test_a_faculty_reads_a_few_changed_notes_and_writes_nothing(brain, notes, workspace):
    edit(notes)
    before = (workspace / ".brain/index/notes.db").read_bytes()
    assert "1280" in brain("ask", "At how many degrees does the kiln fire?").out
    found = brain("retrieval", "centre the clay", "--json").json
    assert (found["passages"][0]["source"], found["notice"]) == ("wheel.md", None)
    assert brain("retrieval", "celadon", "--json").json["passages"] == []
    assert "Centre" in brain("retrieval", "--read", "wheel").out
    assert (workspace / ".brain/index/notes.db").read_bytes() == before


def test_a_faculty_reads_no_new_note_that_is_kept_out(brain, notes, workspace):
    (workspace / "brain.toml").write_text('[notes]\nexclude = ["pay.md"]')
    (notes / "pay.md").write_text("The quokka earns little.")
    (notes / "new.md").write_text("---\nprivate: true\n---\nThe quokka sleeps.")
    (notes / "kiln.md").write_text("# Kiln\n\nIt is hot. <!-- The quokka hides. -->")
    assert brain("retrieval", "quokka", "--json").json["passages"] == []


def test_a_faculty_counts_the_changes_that_are_too_many(brain, notes, monkeypatch):
    monkeypatch.setattr(snapshots, "_FEW_NOTES", 1)
    edit(notes)
    found = brain("retrieval", "kiln", "--json").json
    assert "last read: 3." in found["notice"]
    assert found["notice"].count("brain ingest") == 1
    assert [(each["stale"], each["text"]) for each in found["passages"]] == [(True, "")]


def test_a_refused_note_is_no_change_until_it_changes(brain, notes, workspace, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(readers, "read_note", None)
        assert brain("retrieval", "kiln", "--json").json["notice"] is None
    assert b"diary" not in (workspace / ".brain/index/notes.db").read_bytes()
    (notes / "diary.md").write_text("The kiln cost too much.")
    assert "cost too much" in brain("retrieval", "kiln cost").out


@pytest.fixture
def readers_of_notes(shop):
    body = "return Out(value=' '.join(p.text for p in ctx.memory.search('kiln').passages))"
    shop.conductor("direct", body, organs=["memory"])
    body = (
        "from organism.agents.faculties.retrieval.contract import RetrievalRequest as R; "
        "return Out(value=ctx.consult(R(query='kiln')).passages[0].text)"
    )
    shop.conductor("asking", body, consults=["retrieval"])
    shop.conductor("idle", "return Out(value='')", organs=["memory"])


@pytest.mark.parametrize("verb", ["direct", "asking"])
def test_any_conductor_refreshes_before_it_reads(readers_of_notes, brain, notes, workspace, verb):
    edit(notes)
    brain("idle")
    brain("ingest", "--list")
    assert "clay" not in stored(workspace, "clay")
    outcome = brain(verb, "--json")
    assert "1280" in outcome.json["value"]
    assert "Brought 3 notes up to date" in outcome.err
    assert "clay" in stored(workspace, "clay")
    assert "Brought" not in brain(verb).err


@pytest.mark.parametrize("verb", ["direct", "asking"])
def test_a_conductor_does_not_wait_for_an_ingest(readers_of_notes, brain, notes, workspace, verb):
    edit(notes)
    with hold(workspace / ".brain/locks/ingest"):
        assert "1280" in brain(verb, "--json").json["value"]
    assert "clay" not in stored(workspace, "clay")


def test_meaning_follows_the_run(
    readers_of_notes, embeddings, brain, notes, workspace, monkeypatch
):
    def started_by_a_run():
        with monkeypatch.context() as patch:
            calls, real = [], subprocess.Popen
            patch.setattr(subprocess, "Popen", lambda *a, **k: calls.append(a) or real(*a, **k))
            brain("direct")
        for thread in threading.enumerate():
            if thread.name == "embedding":
                thread.join()
        return len(calls)

    assert started_by_a_run() == 0, "the notes were never embedded"
    brain("ingest")
    edit(notes)
    (workspace / "brain.toml").write_text("[embedding]\nbackground = false")
    assert started_by_a_run() == 0
    (workspace / "brain.toml").write_text("")
    assert started_by_a_run() == 1
    found = brain("retrieval", "pottery spinning", "--json").json
    assert found["passages"][0]["source"] == "wheel.md"
    assert "embedded" not in json.dumps(found["notice"])
    assert started_by_a_run() == 0


def test_the_server_follows_the_folders(brain, notes, workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("organism.doors.http.watcher._TICK_MS", 50)

    def comes(word):
        deadline = time.monotonic() + 30
        while word not in stored(workspace, word) and time.monotonic() < deadline:
            time.sleep(0.05)
        return word in stored(workspace, word)

    edit(notes)
    with serving(workspace):
        assert comes("1280"), "edited before it started"
        (notes / "deep").mkdir()
        (notes / "deep" / "slip.md").write_text("Slip is watery.")
        assert comes("watery")
        lone = tmp_path / "lone.md"
        lone.write_text("Raku is quick.")
        brain("ingest", lone)
        for word in ("smoky", "brittle"):
            (tmp_path / "swap").write_text(f"Raku is {word}.")
            (tmp_path / "swap").replace(lone)
            assert comes(word)
