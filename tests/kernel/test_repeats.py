import asyncio
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from organism import Organism
from organism.kernel.runner import Runner

ASK = 'return Ask(Checkpoint(name="go", question="Go on?"), then, request)'


def test_the_same_command_gets_the_run_that_waits(shop, brain):
    shop.conductor("job", ASK, then="return Out()", fields="size: int = 1")
    first, again = (brain("job", "--auto", "--json") for _ in range(2))
    assert (again.code, again.json) == (3, first.json)
    run = first.json["run"]
    assert f"brain cancel {run}" in again.err
    for other in (["--auto", "--size", "2"], [], ["--auto", "--no-model"]):
        assert brain("job", *other, "--json").json["run"] != run
    brain("cancel", run)
    second = brain("job", "--auto", "--json").json["run"]
    assert second != run
    brain("resume", second, "--answer", "yes")
    assert brain("job", "--auto", "--json").json["run"] not in (run, second)


def test_asking_again_approves_nothing_even_for_a_child(shop):
    shop.asker()
    hand_off = "return HandOff(ctx.verbs.request_type('asker')(), then, request)"
    shop.conductor("job", hand_off, hands_off=["asker"])
    organism = Organism(shop.root)
    first, again = organism.run("job"), organism.run("job")
    assert (again.run, again.checkpoint) == (first.run, first.checkpoint)


def test_many_at_once_get_the_same_run(shop):
    shop.conductor("job", ASK)
    organism = Organism(shop.root)
    run = organism.run("job").run
    with ThreadPoolExecutor(8) as pool:
        assert {each.run for each in pool.map(organism.run, ["job"] * 8)} == {run}


@pytest.mark.parametrize("asks", [True, False])
def test_first_requests_that_overlap_leave_one_question(shop, monkeypatch, asks):
    shop.conductor("job", ASK if asks else "return Out()", then="return Out()")
    organism, stage, all_begun = Organism(shop.root), Runner._run_stage, threading.Barrier(4)

    def together(runner):
        all_begun.wait(20)
        return stage(runner)

    async def four():
        plain = [asyncio.to_thread(organism.run, "job") for _ in range(2)]
        return await asyncio.gather(*plain, organism.arun("job"), organism.arun("job"))

    with monkeypatch.context() as patch:
        patch.setattr(Runner, "_run_stage", together)
        ended = {(each.run, each.status) for each in asyncio.run(four())}
    assert [status for _, status in ended] == (["parked"] if asks else ["done"] * 4)
    assert organism.resume(ended.pop()[0], "yes" if asks else None).status == "done"
    with organism._brain() as brain:
        assert not brain.views.mind.runs(unfinished=True)


def test_a_file_that_has_changed_is_other_work(shop, tmp_path):
    shop.conductor("job", ASK, fields="file: UserPath")
    (file := tmp_path / "post.md").write_text("One.")
    organism = Organism(shop.root)
    run = organism.run("job", file=file).run
    assert organism.run("job", file=file).run == run
    os.utime(file, (time.time() + 1,) * 2)
    assert organism.run("job", file=file).run != run


def test_a_run_that_is_only_passing_a_checkpoint_is_not_joined(shop, monkeypatch):
    shop.asker()
    organism, settle, others = Organism(shop.root), Runner._settle_checkpoint, []

    def meanwhile(runner):
        if runner._journal.checkpoint():
            monkeypatch.setattr(Runner, "_settle_checkpoint", settle)
            others.append(organism.run("asker", auto=True))
        return settle(runner)

    monkeypatch.setattr(Runner, "_settle_checkpoint", meanwhile)
    assert organism.run("asker", auto=True).run != others[0].run
