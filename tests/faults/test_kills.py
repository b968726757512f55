"""A few of the kills that `benchmarks/kills.py` makes by the hundred."""

import os
import signal
from random import Random

import pytest

from organism.disk.files import write_atomic
from organism.doors.cli import conducting
from tests.conftest import EXAMPLES
from tests.faults import code_kills
from tests.faults.kills import draw, world
from tests.faults.processes import Fork, here


def die(*_, **__):
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("verb", ["ingest", "publish"])
def test_a_kill_at_a_random_effect_changes_nothing(tmp_path, verb):
    random = Random(verb)
    with world(tmp_path) as place:
        steps = place.rehearse(verb, only=[0])
        assert place.kill(*draw(steps, random))[0] == []


def test_a_killed_turn_goes_on_whichever_way_it_is_taken_up(tmp_path):
    with world(tmp_path) as place:
        graded, handed_off = place.rehearse("journey", only=[4, 9])
        # Late enough for the grade to be paid for, and the card rated.
        assert place.kill(graded, graded.effects - 14, "thread") == ([], 0)
        assert place.kill(handed_off, handed_off.effects // 2, "resume")[0] == []


def test_a_code_task_killed_while_it_is_merged_is_merged_once(tmp_path):
    with code_kills.world(tmp_path, "remote") as place:
        assert place.kill(place.before_answering("merge"), 80) == []


def test_writing_again_uses_up_what_a_killed_writer_left(tmp_path):
    def half_written():
        os.fsync = die
        write_atomic(tmp_path / "a.md", "A longer text.")

    assert Fork(prepare=half_written).wait().code == -signal.SIGKILL
    write_atomic(tmp_path / "a.md", "Short.")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.md", "Short.")]


def test_a_file_that_was_never_shown_is_not_approved():
    write = ("write", "neap tides", "--notes", EXAMPLES / "tides", "--no-model")
    killed = Fork(*write, prepare=lambda: setattr(conducting, "report", die)).wait()
    assert killed.code == -signal.SIGKILL
    assert here("runs", "--json").json["runs"][0]["status"] == "parked"
    asked = [here("resume", "--json").json["checkpoint"]["name"] for _ in range(2)]
    assert asked == ["guideline", "research"]
