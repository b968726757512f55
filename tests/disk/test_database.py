import sqlite3
from contextlib import closing

import pytest

from organism.disk.database import open_readonly, open_writable


def first(db):
    db.execute("CREATE TABLE notes AS SELECT 'kept' AS text")


def second(db):
    db.execute("ALTER TABLE notes ADD COLUMN stars DEFAULT 3")


@pytest.fixture
def older(tmp_path):
    open_writable(tmp_path / "a #1?.db", [first]).close()
    return tmp_path / "a #1?.db"


@pytest.mark.parametrize("opener", [open_readonly, open_writable])
def test_an_older_store_migrates_and_only_a_writer_changes_the_file(older, opener):
    before = older.read_bytes()
    with closing(opener(older, [first, second])) as db:
        assert tuple(db.execute("SELECT * FROM notes").fetchone()) == ("kept", 3)
    assert (older.read_bytes() == before) == (opener is open_readonly)


def test_a_failed_migration_is_undone_whole(older):
    before = older.read_bytes()
    with pytest.raises(sqlite3.OperationalError):
        open_writable(older, [first, second, second])
    assert older.read_bytes() == before
