import pytest

from organism import Organism


@pytest.fixture
def status(shop):
    """The file that the reader `ci` reads."""
    (shop.root / "extensions").mkdir()
    (shop.root / "extensions/ci.py").write_text(
        "from pathlib import Path\n"
        f"def read(name): return Path({str(shop.root)!r}, name).read_text()\n"
    )
    shop.register('[readers.ci]\npath = "extensions/ci.py"')
    (file := shop.root / "status").write_text("pending")
    return file


def merger(shop, options="", organs=("senses",)):
    body = """
        if (found := ctx.senses.read("ci", "status")) != "passed":
            return Wait("ci", "status", run, request, f"The checks are {found}."OPTIONS)
        return Out(value=found)
    """
    shop.conductor("merge", body.replace("OPTIONS", options), organs=organs)


def test_a_fresh_read_after_a_yes_replaces_the_kept_one(shop, status):
    shop.conductor(
        "job",
        'return Ask(Checkpoint(name="q", question=ctx.senses.read("ci", "status")), then, request)',
        then='return Out(value=[ctx.senses.read("ci", "status", fresh=f) for f in (0, 1, 0)])',
        organs=["senses"],
    )
    organism = Organism(shop.root)
    parked = organism.run("job")
    status.write_text("failed")
    assert organism.resume(parked.run, "yes").value == ["pending", "failed", "failed"]


def test_a_wait_parks_until_the_value_changes_and_no_answer_passes_it(shop, status, brain):
    merger(shop)
    assert "Waiting: The checks are pending." in brain("merge", "--auto").out
    assert brain("resume").code == brain("resume", "--answer", "check").code == 3
    assert brain("resume", "--answer", "yes").code == 2
    status.write_text("running")
    assert brain("resume", "--json").json["checkpoint"]["question"] == "The checks are running."
    status.unlink()
    assert brain("resume").code == 1
    status.write_text("passed")
    assert brain("resume", "--json").json["value"] == "passed"


def test_a_patient_wait_sees_the_change_without_parking(shop, status, monkeypatch):
    merger(shop, ", patience=60")
    monkeypatch.setattr("organism.kernel.interrupt.sleep", lambda *_: status.write_text("passed"))
    assert Organism(shop.root).run("merge").value == "passed"


def test_a_wait_needs_senses(shop, status):
    shop.conductor("job", 'return Wait("ci", "status", then, request)')
    assert "declared-only" in Organism(shop.root).run("job").error


def test_cancel_ends_a_waiting_run_once(shop, status, brain):
    merger(shop)
    run = brain("merge", "--json").json["run"]
    assert brain("cancel", "").code == brain("cancel", "nope").code == 2
    assert brain("cancel", run[:5], "--json").json == {
        "run": run,
        "cancelled": True,
        "status": "blocked",
    }
    assert "already ended" in brain("cancel", run).out
    assert brain("resume", run).code == 3


def test_an_agent_that_is_called_cancel_keeps_its_name(shop, brain):
    shop.faculty("cancel", "return Out(value='mine')")
    assert brain("cancel", "--json").json == {"value": "mine"}
