import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from organism.errors import BrainError, InputError, StoreError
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


def test_a_damaged_index_names_its_mend(memory, home):
    home.index.mkdir(parents=True)
    (home.index / "notes.db").write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="ingest your notes again"):
        memory.search("otters")
