import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy
import pytest

from organism.errors import BrainError, InputError, StoreError
from organism.organs.memory import indexing, readers
from organism.organs.memory.organ import MemoryOrgan
from organism.workspace import Workspace


def counts(report):
    return report.added, report.updated, report.removed, report.unchanged


def each(memory, field, query="otters"):
    return {p.source: getattr(p, field) for p in memory.search(query, k=200).passages}


def test_only_changed_files_are_read_again(memory, notes, save):
    for name in "abcd":
        save(f"{name}.md", "Otters swim.")
    assert counts(memory.ingest([notes])) == (4, 0, 0, 0)
    save("a.md", "Badgers dig.")
    save("b.md", "Otters swim.")
    (notes / "c.md").rename(notes / "e.txt")
    assert counts(memory.ingest()) == (1, 1, 1, 2)
    assert set(each(memory, "id")) == {"b.md", "d.md", "e.txt"}
    assert counts(memory.ingest()) == (0, 0, 0, 4)


def test_a_bad_file_is_named_and_tried_again(memory, notes, save):
    save("good.md", "Otters swim.")
    save("binary.md", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4)
    save("paper.pdf", b"%PDF")
    save("photo.png", b"\x89PNG")
    os.mkfifo(notes / "pipe.md")
    report = memory.ingest([notes])
    assert report.added == 1
    assert {Path(s.path).name for s in report.skipped} == {"binary.md", "paper.pdf", "pipe.md"}
    assert memory.folders()[0].changed == 0
    save("binary.md", "Otters dive.")
    assert memory.ingest().added == 1


def test_hidden_files_and_the_workspaces_own_are_not_notes(notes, save):
    for name in ("a.md", ".b.md", ".obsidian/c.md", "articles/d.md", "mind/draft/e/draft.md"):
        save(name, "Otters swim.")
    memory = MemoryOrgan(Workspace(notes), readonly=False)
    memory.ingest([notes])
    assert set(each(memory, "id")) == {"a.md"}
    with pytest.raises(InputError, match="workspace's own"):
        memory.ingest([notes / "articles"])


def test_links_neither_repeat_a_note_nor_leave_the_folder(memory, notes, save, tmp_path):
    (notes / "alias.md").symlink_to(save("a.md", "Otters swim."))
    (notes / "loop").symlink_to(notes)
    (tmp_path / "diary.md").write_text("Otters bite.")
    (notes / "out.md").symlink_to(tmp_path / "diary.md")
    report = memory.ingest([notes])
    assert set(each(memory, "id")) == {"a.md"}
    assert [Path(s.path).name for s in report.skipped] == ["out.md"]


@pytest.mark.parametrize("order", [(".", "sea", "sea/a.md"), ("sea/a.md", "sea", ".")])
def test_paths_inside_and_around_one_another_make_no_duplicates(memory, notes, save, order):
    for name in ("sea/a.md", "sea-birds/b.md", "c.md"):
        save(name, "Otters swim.")
    assert sum(memory.ingest([notes / path]).added for path in order) == 3
    assert each(memory, "topic") == {
        "sea/a.md": "sea",
        "sea-birds/b.md": "sea-birds",
        "c.md": "notes",
    }
    assert [(folder.path, folder.notes) for folder in memory.folders()] == [(notes, 3)]
    shutil.rmtree(notes / "sea")
    assert counts(memory.ingest()) == (0, 0, 1, 2)


def test_a_named_topic_is_kept_for_later_notes(memory, notes, save):
    save("sea/a.md", "Otters swim.")
    memory.ingest([notes], topic="Wildlife")
    save("b.md", "Otters dive.")
    memory.ingest()
    assert [(topic.name, topic.passages) for topic in memory.topics()] == [("Wildlife", 2)]


def test_notes_are_private_until_the_folder_or_the_note_says_otherwise(memory, notes, save):
    save("plain.md", "Otters swim.")
    save("open.md", "---\npublic: true\n---\nOtters swim.")
    save("shut.md", "---\npublic: false\n---\nOtters swim.")
    save("broken.md", "---\npublic: false\ntags: [a\n---\nOtters swim.")
    save("secret.md", "---\nprivate: true\n---\nOtters swim.")
    private = {"plain.md": False, "open.md": True, "shut.md": False, "broken.md": False}
    memory.ingest([notes])
    assert each(memory, "public") == private
    memory.ingest([notes], public=True)
    memory.ingest([notes])
    assert each(memory, "public") == private | {"plain.md": True}


def test_making_a_folder_private_reaches_the_folders_inside(memory, notes, save):
    save("sea/a.md", "Otters swim.")
    save("b.md", "Otters swim.")
    memory.ingest([notes / "sea"], public=True)
    memory.ingest([notes])
    assert each(memory, "public") == {"sea/a.md": True, "b.md": False}
    memory.ingest([notes], public=False)
    assert each(memory, "public") == {"sea/a.md": False, "b.md": False}


def test_a_missing_folder_is_reported_and_not_emptied(memory, notes, save, tmp_path):
    save("a.md", "Otters swim.")
    memory.ingest([notes])
    notes.rename(tmp_path / "away")
    report = memory.ingest()
    assert (report.removed, [s.path for s in report.skipped]) == (0, [str(notes)])
    assert memory.folders()[0].missing
    assert each(memory, "stale") == {"a.md": True}


def test_folders_count_what_an_ingest_would_change(memory, notes, save):
    for name in "abc":
        save(f"{name}.md", "Otters swim.")
    memory.ingest([notes])
    save("a.md", "Otters dive.")
    save("d.md", "Otters nap.")
    (notes / "b.md").unlink()
    assert memory.folders()[0].changed == 3


def test_reading_order_follows_the_summary_then_numbers(memory, notes, save):
    for name in ("10.md", "9.md", "zebra.md", "apple.md"):
        save(name, "Otters swim.")
    save("SUMMARY.md", "# Contents\n\n- [Otters](zebra.md)\n- [More otters](./apple.md)\n")
    memory.ingest([notes])
    positions = each(memory, "position")
    assert sorted(positions, key=positions.get) == ["zebra.md", "apple.md", "9.md", "10.md"]


def test_a_killed_ingest_keeps_its_work_and_the_next_finishes(memory, home, notes, save):
    for number in range(70):
        save(f"{number}.md", "Otters swim.")
    script = """if True:
        import os, pathlib, signal, sys
        from organism.organs.memory.organ import MemoryOrgan, Workspace
        home, notes = map(pathlib.Path, sys.argv[1:])
        die = lambda text: "70 of 70" in text and os.kill(os.getpid(), signal.SIGKILL)
        MemoryOrgan(Workspace(home), readonly=False).ingest([notes], progress=die)"""
    killed = subprocess.run([sys.executable, "-c", script, home.root, notes])
    assert killed.returncode == -signal.SIGKILL
    assert len(each(memory, "id")) == 50
    assert counts(memory.ingest()) == (20, 0, 0, 50)


def test_a_reader_writes_nothing_and_sees_a_later_ingest(memory, home, notes, save):
    save("a.md", "Otters swim.")
    reader = MemoryOrgan(home, readonly=True)
    assert "brain ingest" in reader.search("otters").notice
    with pytest.raises(BrainError, match="read-only"):
        reader.ingest([notes])
    assert not home.root.exists()
    memory.ingest([notes])
    assert reader.search("otters").found


def test_a_wrong_path_is_refused_before_anything_is_kept(memory, notes, save):
    for wrong in (notes / "nowhere", save("photo.png", b"\x89PNG")):
        with pytest.raises(InputError, match=wrong.name):
            memory.ingest([notes, wrong])
    assert memory.folders() == []


@pytest.mark.parametrize("loss", ["deleted", "overwritten", "scribbled on"])
def test_a_lost_index_is_rebuilt_with_its_settings(memory, home, notes, save, loss):
    save("a.md", "Otters swim.")
    memory.ingest([notes], topic="Wildlife", public=True)
    before = memory.passages("Wildlife")
    memory.close()
    file = home.index / "notes.db"
    if loss == "deleted":
        shutil.rmtree(home.index)
    elif loss == "overwritten":
        for part in home.index.glob("notes.db*"):
            part.write_bytes(b"not a database" * 100)
        with pytest.raises(StoreError, match="brain ingest"):
            memory.search("otters")
    else:
        with closing(sqlite3.connect(file)) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        file.write_bytes(file.read_bytes()[:-4096] + b"x" * 4096)
    assert "rebuilt" in memory.ingest().notice
    assert memory.passages("Wildlife") == before
    assert memory.ingest().notice is None


@pytest.mark.parametrize("count", [1, 3])
def test_an_empty_mount_point_is_a_missing_folder(memory, notes, save, tmp_path, count):
    for number in range(count):
        save(f"{number}.md", "Otters swim.")
    memory.ingest([notes])
    notes.rename(tmp_path / "away")
    notes.mkdir()
    assert memory.ingest([notes]).removed == 0
    assert memory.folders()[0].missing
    assert memory.forget(notes) == count


def test_deleting_the_last_note_is_a_deletion(memory, notes, save):
    note = save("a.md", "Otters swim.")
    memory.ingest([notes])
    note.unlink()
    assert memory.ingest().removed == 1


def test_only_the_changed_passages_of_a_note_are_redone(memory, notes, save, monkeypatch):
    text = "# Otters\n\n## Food\n\nThey eat the fish.\n\n## Play\n\nThey slide in the mud."
    save("a.md", text)
    memory.ingest([notes])
    redone, add = [], indexing.add
    monkeypatch.setattr(indexing, "add", lambda *a, **kw: (redone.append(a[4]), add(*a, **kw)))
    save("a.md", text.replace("fish.", "fish.\nAnd the crabs."))
    memory.ingest()
    assert ["crabs" in plain for plain in redone] == [True]
    assert memory.search("mud").passages[0].lines[1] == 10


def test_a_moved_note_is_not_read_again(memory, notes, save, monkeypatch):
    save("a.md", "# Otters\n\nThey swim.")
    memory.ingest([notes])
    [before] = each(memory, "id").values()
    (notes / "sea").mkdir()
    (notes / "a.md").rename(notes / "sea/a.md")
    monkeypatch.delattr(readers, "read_note")
    memory.ingest()
    assert each(memory, "id") == {"sea/a.md": before}
    assert each(memory, "topic") == {"sea/a.md": "sea"}


def test_a_note_titled_by_its_name_keeps_its_ids_when_renamed(memory, notes, save):
    save("a.md", "Otters swim.")
    memory.ingest([notes])
    [before] = each(memory, "id").values()
    (notes / "a.md").rename(notes / "b.md")
    memory.ingest()
    assert (each(memory, "id"), each(memory, "title")) == ({"b.md": before}, {"b.md": "b"})


def test_two_ingests_at_once_add_each_note_once(home, notes, save):
    for number in range(120):
        save(f"{number}.md", "Otters swim.")
    with ThreadPoolExecutor() as pool:
        reports = pool.map(lambda _: MemoryOrgan(home, readonly=False).ingest([notes]), "ab")
    assert sorted(map(counts, reports)) == [(0, 0, 0, 120), (120, 0, 0, 0)]


@pytest.mark.parametrize("others_work", [True, False])
def test_a_large_read_is_shared_out_or_else_done_here(
    memory, notes, save, monkeypatch, others_work
):
    for number in range(110):
        save(f"{number}.md", "Otters swim.")
    save("secret.md", "---\nprivate: true\n---\nOtters swim.")
    monkeypatch.setattr(readers, "_WORTH_SHARING", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    if others_work:
        monkeypatch.delattr(readers, "read_note")
    else:
        monkeypatch.setattr(sys, "executable", shutil.which("false"))
    report = memory.ingest([notes])
    assert (report.added, len(report.skipped)) == (110, 1)


def test_a_failed_embedding_is_reported_and_the_next_run_finishes_it(home, notes, save):
    class Flaky:
        name, done, most = "flaky", 0, 150

        def suits(self, language):
            return True

        def documents(self, texts, progress=None):
            if self.done + len(texts) > self.most:
                raise BrainError("The quota is spent.")
            self.done += len(texts)
            return numpy.full((len(texts), 4), 0.5, dtype="float32")

    save("a.md", "# Otters\n" + "".join(f"## Otter {n}\n\nIt swims.\n\n" for n in range(300)))
    memory = MemoryOrgan(home, readonly=False, embedder=(embedder := Flaky()))
    assert memory.ingest([notes], embed=False).unembedded == 300
    report = memory.ingest()
    assert "quota" in report.notice
    assert report.unembedded == memory.unembedded() == 300 - embedder.done
    embedder.most = 300
    assert memory.ingest().unembedded == 0
    (notes / "a.md").rename(notes / "b.md")
    assert (memory.ingest().notice, embedder.done) == (None, 300)
