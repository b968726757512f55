"""A full disk, a read-only workspace, a damaged store, and processes that share a workspace."""

import os
import resource
import shutil
import signal
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.conftest import EXAMPLES
from tests.faults.processes import Fork, here

NOTES = EXAMPLES / "tides"
WRITE = ("write", "spring and neap tides", "--no-model", "--json")
NOBODY = 65534


def room_for(size):
    def cap():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return cap


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_full_disk_is_named_and_the_work_goes_on_once_there_is_room(workspace):
    here("ingest", NOTES)
    full = Fork(*WRITE, "--auto", prepare=room_for(300_000)).wait()
    assert full.code == 1
    assert "room" in full.json["error"] or "disk space" in full.json["error"]
    assert here("resume", "--json").json["status"] == "done"
    assert len(list(workspace.glob("mind/*/*"))) == len(list(workspace.glob("articles/*"))) == 1


def test_a_full_disk_is_not_taken_for_a_damaged_index(workspace, tmp_path):
    here("ingest", NOTES)
    (tmp_path / "long.md").write_text("".join(f"# {n}\n\nWord{n} here.\n\n" for n in range(900)))
    full = Fork("ingest", tmp_path, "--json", prepare=room_for(200_000)).wait()
    assert full.code == 1
    assert "disk's space" in full.json["error"]
    assert here("retrieval", "neap tides").code == 0
    assert here("ingest", tmp_path, "--json").json["added"] == 1


@pytest.fixture
def locked(monkeypatch):
    """A read-only workspace with a parked run, where any user can reach it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        monkeypatch.setenv("BRAIN_WORKSPACE", str(folder / "brain"))
        here(*WRITE, "--notes", shutil.copytree(NOTES, folder / "notes"))
        for command in (["ask", "neap tides"], ["vitals"]):
            here(*command, "--no-model")  # Another user may be unable to import from this checkout.
        for path in [folder, *folder.rglob("*")]:
            path.chmod(0o555 if path.is_dir() else 0o444)
        yield folder


def unprivileged():
    if os.geteuid() == 0:  # Permissions do not bind root.
        os.setuid(NOBODY)


def test_a_read_only_workspace_answers_questions_and_refuses_work(locked):
    before = contents(locked)
    for command in (["ask", "neap tides"], ["vitals"]):
        read = Fork(*command, "--no-model", prepare=unprivileged).wait()
        assert read.code == 0, read
    for command in (WRITE, ["resume", "--json"], ["ingest", "--json"]):
        refused = Fork(*command, prepare=unprivileged).wait()
        assert refused.code == 1
        assert "writable" in refused.json["error"] or "permissions" in refused.json["error"]
    assert contents(locked) == before


def overwrite_the_middle(file):
    data = file.read_bytes()
    file.write_bytes(data[:4096] + b"\xa5" * (len(data) - 4096))


def cut_short(file):
    os.truncate(file, file.stat().st_size // 2)


def test_a_damaged_index_is_named_then_rebuilt(workspace):
    here("ingest", NOTES)
    before = here("retrieval", "neap tides", "--json").json["passages"]
    [index] = workspace.glob(".brain/index/*.db")
    cut_short(index)
    assert "brain ingest" in here("retrieval", "neap tides", "--json").json["error"]
    assert here("vitals", "--json").json["verdict"] == "YELLOW"
    assert here("ingest").code == 0
    assert here("retrieval", "neap tides", "--json").json["passages"] == before


def from_the_future(file):
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 999")


@pytest.mark.parametrize(
    ("harm", "told"),
    [(overwrite_the_middle, "damaged"), (from_the_future, "newer")],
)
def test_a_state_store_that_cannot_be_used_is_reported_and_left(workspace, harm, told):
    here("ingest", NOTES)
    store = workspace / ".brain" / "state.db"
    harm(store)
    before = store.read_bytes()
    for command in (WRITE, ["resume"], ["runs"], ["journey", "--say", "1", "--no-model"]):
        assert told in here(*command, "--json").json["error"]
    assert told in here("vitals").out
    assert here("retrieval", "neap tides").code == 0
    assert store.read_bytes() == before


def test_an_index_from_a_newer_release_is_left(workspace):
    here("ingest", NOTES)
    [index] = workspace.glob(".brain/index/*.db")
    from_the_future(index)
    before = index.read_bytes()
    for command in (["ingest"], ["retrieval", "tides"]):
        assert "newer" in here(*command, "--json").json["error"]
    assert index.read_bytes() == before


def test_processes_that_start_together_in_a_new_workspace_all_finish(workspace):
    commands = [(*WRITE, "--auto", "--notes", NOTES)] * 2 + [("ingest", NOTES, "--json")]
    commands += [("journey", "--thread", "t", "--say", "topics", "--no-model", "--json")] * 2
    *writes, ingest, one, other = [fork.wait() for fork in [Fork(*each) for each in commands]]
    assert (ingest.code, one.code, other.code) == (0, 0, 0), (ingest, one, other)
    assert len({each.json["task"] for each in writes}) == 2
    # Both want one file name. The later must ask, or take another name.
    saved = [each.json["article"] for each in writes if each.json["status"] == "done"]
    assert sorted(saved) == sorted(map(str, workspace.glob("articles/*")))
    assert {each.code for each in writes} <= {0, 3}
    assert here("ingest", "--json").json["unchanged"] == len(list(NOTES.glob("*.md")))
    with closing(sqlite3.connect(workspace / ".brain" / "state.db")) as db:
        assert db.execute("SELECT number FROM turns").fetchall() == [(0,), (1,)]
