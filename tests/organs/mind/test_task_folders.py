import os
import shutil

import pytest

from organism import KeptSource
from organism.organs.mind.organ import MindOrgan
from organism.workspace import Workspace

SOURCE = KeptSource(id="a" * 10, kind="note", title="Tides", origin="t.md", text="Twice a day.")


@pytest.fixture
def mind(workspace):
    mind = MindOrgan(Workspace(workspace), readonly=False, named=str)
    mind.file_task("t", "Tides", {}, "active")
    mind.keep_source("t", SOURCE)
    return mind


@pytest.mark.parametrize("name", [f"._{SOURCE.id}.md", "damaged.md"])
def test_a_file_in_sources_that_is_no_source_is_passed_over(mind, workspace, name):
    (workspace / "mind/active/t/sources" / name).write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X\0\0")
    assert mind.sources("t") == {SOURCE.id: SOURCE}


@pytest.mark.parametrize("state", ["active", "complete"])
def test_a_task_left_in_two_states_is_one_task_and_is_merged(mind, workspace, state):
    active, complete = workspace / "mind/active/t", workspace / "mind/complete/t"
    os.utime(mind.write("t", "draft.md", "Older."), (1, 1))
    shutil.copytree(active, complete)
    shutil.rmtree(active / "sources")
    (complete / "draft.md").write_text("Newer.")
    (active / "mine.txt").write_text("Mine.")

    def seen():
        tasks = [task.id for task in mind.tasks()]
        return tasks, mind.read("t", "draft.md"), mind.read("t", "mine.txt"), [*mind.sources("t")]

    assert seen() == (["t"], "Newer.", "Mine.", [SOURCE.id])
    folder = mind.move("t", state).folder
    assert seen() == (["t"], "Newer.", "Mine.", [SOURCE.id])
    assert list(workspace.glob("mind/*/t")) == [folder]
    assert [file.read_text() for file in folder.glob("earlier/*")] == ["Older."]
