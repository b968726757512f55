import sqlite3
from contextlib import closing

import pytest


@pytest.mark.parametrize("command", ["runs", "resume", "ingest"])
@pytest.mark.parametrize(("told", "code"), [("newer release", 2), ("damaged", 1)])
def test_a_newer_or_damaged_store_is_reported_and_left(brain, workspace, command, told, code):
    store = workspace / ".brain" / "state.db"
    store.parent.mkdir(parents=True)
    if told == "damaged":
        store.write_bytes(b"not a database" * 99)
    else:
        with closing(sqlite3.connect(store)) as db:
            db.execute("PRAGMA user_version = 999")
    before = store.read_bytes()
    ran = brain(command, "--json")
    assert ran.code == code
    assert told in ran.json["error"]
    assert store.read_bytes() == before
