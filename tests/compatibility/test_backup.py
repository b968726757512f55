import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from organism.disk import snapshot
from tests.compatibility.going_on import go_on


@pytest.fixture
def home(kept, tmp_path):
    kept()
    return tmp_path / "workspace"


def unpack(archive, to):
    to.mkdir()
    if archive.suffix == ".zip":
        shutil.unpack_archive(archive, to)
    else:
        subprocess.run(["tar", "-xf", archive, "-C", to], check=True)
    return to


def test_a_backup_unpacks_elsewhere_to_a_workspace_that_goes_on(brain, kept, tmp_path, monkeypatch):
    parked, archive = kept(), tmp_path / "saved.tar.gz"
    brain("ingest")
    saved = brain("backup", archive)
    assert "Your notes are not in it" in saved.out
    assert archive.stat().st_mode & 0o777 == 0o600
    shutil.rmtree(tmp_path / "workspace")

    restored = unpack(archive, tmp_path / "another place")
    monkeypatch.setenv("BRAIN_WORKSPACE", str(restored))
    assert brain("retrieval", "neap tides", "--json").json["found"]
    go_on(brain, restored, parked)
    assert not (tmp_path / "workspace").exists()


@pytest.mark.parametrize("name", ["b.zip", "b.tar", "b"])
def test_it_holds_the_workspaces_own_and_names_the_rest(brain, home, tmp_path, name):
    (home / ".env").write_text("KEY=1")
    (tmp_path / "notes").rename(home / "notes")
    (tmp_path / "voices").mkdir()
    (tmp_path / "voices" / "mine.md").write_text("Short.")
    (tmp_path / "voices" / "ring").symlink_to(tmp_path)
    (home / "profiles").symlink_to(tmp_path / "voices")
    saved = brain("backup", home / name, "--json").json
    assert saved["left_out"] == [str(home / ".env"), str(home / "notes")]
    restored = unpack(home / name, tmp_path / "new")
    assert not {".env", "notes"} & {path.name for path in restored.iterdir()}
    assert not (restored / "profiles").is_symlink()
    assert [path.read_text() for path in (restored / "profiles").iterdir()] == ["Short."]


def test_it_replaces_a_file_only_when_told(brain, home, tmp_path):
    archive = tmp_path / "b.tgz"
    archive.write_text("earlier")
    refused = brain("backup", archive)
    assert (refused.code, archive.read_text()) == (2, "earlier")
    assert "--force" in refused.err
    assert brain("backup", home / "brain.toml", "--force").code == 2
    assert brain("backup", archive, "--force").code == 0
    assert archive.stat().st_mode & 0o777 == 0o600


def test_there_must_be_a_workspace(brain, tmp_path):
    assert "no workspace" in brain("backup", tmp_path / "b.tgz").err


def test_files_and_store_are_of_one_moment_while_a_run_writes(brain, home, tmp_path, monkeypatch):
    task = next(home.glob("mind/active/spring*"))
    pin, copy_store = snapshot._pin, snapshot._copy_store
    with closing(sqlite3.connect(home / ".brain" / "state.db", isolation_level=None)) as live:
        live.execute("PRAGMA journal_mode = WAL")

        def finish_after_the_files_were_copied(path):
            if task.exists():
                task.rename(home / "mind" / "complete" / task.name)
                live.execute("UPDATE runs SET status = 'done'")
            return pin(path)

        def write_again_too_late(*args):
            live.execute("UPDATE runs SET status = 'failed'")
            copy_store(*args)

        monkeypatch.setattr(snapshot, "_pin", finish_after_the_files_were_copied)
        monkeypatch.setattr(snapshot, "_copy_store", write_again_too_late)
        assert brain("backup", tmp_path / "b.tar").code == 0
    restored = unpack(tmp_path / "b.tar", tmp_path / "new")
    assert [path.parent.name for path in restored.glob("mind/*/spring*")] == ["complete"]
    runs = brain("runs", "--workspace", restored, "--json").json["runs"]
    assert {run["status"] for run in runs} == {"done"}


def test_a_damaged_index_is_left_out_and_a_damaged_store_refused(brain, home, tmp_path):
    (home / ".brain" / "index").mkdir()
    (home / ".brain" / "index" / "notes.db").write_text("damage" * 100)
    assert "index is damaged" in brain("backup", tmp_path / "b.tar").out
    good = (tmp_path / "b.tar").read_bytes()
    (home / ".brain" / "state.db").write_text("damage" * 100)
    refused = brain("backup", tmp_path / "b.tar", "--force")
    assert refused.code
    assert "state.db cannot be read" in refused.err
    assert (tmp_path / "b.tar").read_bytes() == good
    assert not [*tmp_path.glob(".backup-*")]
