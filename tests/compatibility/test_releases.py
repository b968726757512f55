"""If this fails, mend the code or add a migration. The kept workspace is what users have."""

import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version

import pytest

from tests.compatibility.going_on import go_on
from tests.compatibility.workspaces import OWN_AGENTS, RELEASES, restore_index

KEPT = sorted(path.name for path in RELEASES.iterdir() if path.is_dir())


def test_this_version_has_a_kept_workspace():
    assert version("organism-brain") in KEPT, "Run: python -m tests.compatibility.workspaces"


@pytest.mark.parametrize("release", KEPT)
def test_a_workspace_made_by_a_release_opens_and_goes_on(brain, kept, tmp_path, release):
    parked = kept(release)
    assert brain("ingest", "--json").json["added"] == 4
    go_on(brain, tmp_path / "workspace", parked)


@pytest.mark.parametrize("release", KEPT)
@pytest.mark.parametrize("verb", ["retrieval", "ask"])
def test_an_index_made_by_a_release_answers_with_no_ingest(brain, kept, tmp_path, release, verb):
    kept(release)
    restore_index(release, tmp_path)
    answer = brain(verb, "When do neap tides occur?", "--json").json
    assert answer["found"]
    assert answer["passages"][0]["source"] == "spring-and-neap-tides.md"


@pytest.mark.parametrize("release", KEPT)
def test_cards_keep_their_history_when_the_notes_are_read_afresh(brain, kept, tmp_path, release):
    def history():
        with closing(sqlite3.connect(tmp_path / "workspace" / ".brain" / "state.db")) as db:
            return db.execute("SELECT id, reviews, last FROM cards WHERE reviews").fetchall()

    kept(release)
    restore_index(release, tmp_path)
    ((card, reviews, last),) = history()
    assert brain("ingest", "--json").json["status"] == "done"
    # A turn is when cards are compared with the notes, and retired if their passage is gone.
    reply = brain("journey", "--thread", "new", "--say", "review", "--json").json["reply"]
    if release != version("organism-brain"):  # Its card is too new to be due on every clock.
        assert "Moon" in reply
    shutil.copytree(OWN_AGENTS, tmp_path / "workspace", dirs_exist_ok=True)
    (kept_card,) = brain("weak-spots", "--json").json["cards"]
    assert (kept_card["id"], kept_card["reviews"], kept_card["last"]) == (card, reviews, last)
