import sqlite3
from contextlib import closing

import pytest

from organism import Organism, ScriptedModel
from organism.disk import database
from organism.workspace import Workspace


def sql(shop, query, *values):
    with closing(sqlite3.connect(Workspace(shop.root).state, isolation_level=None)) as db:
        return db.execute(query, values).fetchall()


def age(shop, days, rule_too=True):
    ago = f"-{days} days"
    sql(shop, "UPDATE runs SET updated = strftime('%Y-%m-%dT%H:%M:%f+00:00', 'now', ?)", ago)
    sql(shop, "UPDATE pruning SET last = date('now', ?)", ago)
    if rule_too:
        sql(shop, "UPDATE pruning SET began = date('now', ?)", ago)


def with_calls(shop):
    return {run for (run,) in sql(shop, "SELECT run FROM calls")}


@pytest.fixture
def organism(shop):
    body = """
        (file := Path(ROOT, "out.md")).write_text(ctx.model.text(Prompt("", "Speak.")))
        ctx.artifact(file)
        return Out()
    """
    shop.conductor("say", body.replace("ROOT", repr(str(shop.root))))
    shop.conductor("idle")
    shop.conductor(
        "ask-after",
        "return HandOff(ctx.verbs.request_type('say')(), then, request)",
        then="""
        if ctx.answer:
            return Out()
        return Ask(Checkpoint(name="go", question="Go on?"), then, request)
        """,
        hands_off=["say"],
    )
    return Organism(shop.root, model=ScriptedModel("one", "two"))


def test_an_old_run_loses_its_detail_and_a_parked_one_and_its_child_lose_nothing(
    shop, organism, brain
):
    done, parked = organism.run("say"), organism.run("ask-after")
    (folder := Workspace(shop.root).artifacts).mkdir(parents=True)
    hashes = "SELECT json_extract(data, '$.sha256') FROM events WHERE type = 'artifact' ORDER BY id"
    old, needed = (folder / name for (name,) in sql(shop, hashes))
    old.touch(), needed.touch()
    before = brain("runs", parked.run, "--json").json
    age(shop, 91)
    organism.run("idle")
    left = brain("runs", done.run, "--json").json
    assert ([e["type"] for e in left["events"]], left["usage"]["calls"]) == (["done"], 1)
    assert brain("runs", parked.run, "--json").json["events"] == before["events"]
    assert with_calls(shop) == {*before["children"]}
    assert [*folder.iterdir()] == [needed]
    assert organism.resume(parked.run, "yes").status == "done"
    assert brain("runs", "--prune", 0, "--json").json["calls"] == 1
    events = brain("runs", parked.run, "--json").json["events"]
    assert [event["data"].get("by") for event in events] == [None, "python", None]


@pytest.mark.parametrize(
    ("days", "rule_too", "settings"),
    [(89, True, ""), (400, False, ""), (400, True, "[runs]\nkeep_days = 0")],
    ids=["recent", "just upgraded", "switched off"],
)
def test_nothing_goes_early(shop, organism, days, rule_too, settings):
    run = organism.run("say").run
    (shop.root / "brain.toml").write_text(settings)
    age(shop, days, rule_too)
    organism.run("idle")
    assert with_calls(shop) == {run}


def test_an_old_sqlite_is_named_with_its_mend(shop, brain, monkeypatch):
    shop.conductor("idle")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    database._require_sqlite.cache_clear()
    refused = brain("idle")
    assert refused.code == 2
    assert "is too old: organism-brain needs 3.35 or later" in refused.err
