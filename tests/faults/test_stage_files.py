"""A task's files, deleted or mangled by hand while its run is parked."""

import shutil
from pathlib import Path

import pytest

from organism.text.headers import read_headers, read_title
from organism.text.html import to_html
from organism.text.markdown import blocks
from tests.conftest import EXAMPLES
from tests.faults.processes import here

WRITE = ("write", "neap tides", "--notes", EXAMPLES / "tides", "--no-model", "--json")


@pytest.fixture
def task():
    """Parked at the draft, with every stage file made."""
    here(*WRITE)
    here("resume")
    parked = here("resume", "--json").json
    assert parked["checkpoint"]["name"] == "draft"
    return Path(parked["task"])


@pytest.mark.parametrize("name", ["guideline.md", "research.md", "draft.md"])
def test_a_deleted_file_is_made_again(task, name):
    (task / name).unlink()
    done = here("resume", "--auto", "--json").json
    assert "Neap tides" in Path(done["article"]).read_text()
    assert done["verdict"] != "RED"


@pytest.mark.parametrize("name", ["task.md", "research.md"])
def test_a_file_that_is_not_text_is_named_and_left(task, name):
    before, junk = (task / name).read_bytes(), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\xff\xfe"
    (task / name).write_bytes(junk)
    assert name in here("resume", "--auto", "--json").json["error"]
    assert (task / name).read_bytes() == junk
    (task / name).write_bytes(before)
    assert here("resume", "--auto", "--json").json["status"] == "done"


def test_without_its_sources_no_article_passes(task):
    shutil.rmtree(task / "sources")
    outcome = here("resume", "--auto", "--json")
    assert outcome.code
    assert "source" in outcome.out + outcome.err


def test_a_deleted_task_is_named(task):
    shutil.rmtree(task)
    assert "is gone" in here("resume", "--auto", "--json").json["error"]


@pytest.mark.parametrize("space", ["\xa0", "\u3000"])
def test_a_wide_space_after_the_hash_still_makes_a_heading(space):
    text = f"#{space}Tides\nTone: dry\n##{space}Outline\nLength: 9\n\n```\n#{space}code\n```\n"
    assert (read_title(text), read_headers(text)) == ("Tides", {"tone": "dry"})
    assert blocks(text)[-1].text == f"#{space}code"
    assert "Outline</h2>" in to_html(text)
