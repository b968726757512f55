from concurrent.futures import ThreadPoolExecutor

import pytest

from organism.errors import InputError
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.conftest import EXAMPLES


@pytest.fixture
def kernel(shop):
    """Opens a Brain once the test has written its agents."""
    opened = []

    def open_(**options):
        opened.append(Brain(Workspace(shop.root), **options))
        return opened[-1]

    yield open_
    for each in opened:
        each.__exit__()


def cancel_at(brain, wanted):
    """Cancel from another thread, once, at the first event that is `wanted`."""

    def cancel(run):
        with Brain(brain.workspace) as other:
            store = other.views.mind.store
            return other.cancel(store.root(store.get(run)))

    def listen(event):
        if wanted(event):
            brain.listener = lambda event: None
            with ThreadPoolExecutor() as pool:
                assert pool.submit(cancel, event.run).result()

    brain.listener = listen


def endings(brain, run):
    return [e.data["status"] for e in brain.views.mind.store.log.of_run(run) if e.type == "done"]


def test_a_queued_run_never_starts_until_it_is_resumed(shop, kernel):
    shop.conductor("job", "return Out(value='ran')")
    brain = kernel()
    run = brain.accept(brain.request("job"))
    assert brain.cancel(run)
    decision = brain.advance(run)
    assert (decision.status, decision.value) == ("blocked", None)
    assert decision.message.startswith("Cancelled.")
    assert endings(brain, run) == ["blocked"]
    assert brain.resume(run, Reply()).value == "ran"
    assert not brain.cancel(run)
    assert endings(brain, run) == ["blocked", "done"]


def test_a_late_answer_leaves_a_run_cancelled_and_a_resume_asks_again(shop, kernel):
    shop.asker()
    brain = kernel()
    parked = brain.start(brain.request("asker"))
    run = parked.run
    assert brain.cancel(run)
    for late in Reply("yes"), Reply("perhaps"), Reply(checkpoint=parked.checkpoint.id):
        with pytest.raises(InputError, match="was cancelled"):
            brain.resume(run, late)
    assert brain.advance(run).status == "blocked"
    assert brain.resume(run, Reply()).status == "parked"
    assert brain.resume(run, Reply("yes")).status == "done"


@pytest.mark.parametrize("go_on", [False, True])
def test_a_running_child_stops_with_its_parent_and_both_resume(shop, kernel, go_on):
    body = """
        ctx.status("one")
        try:
            ctx.status("two")
        except Exception:
            pass
        return Out(value="whole")
    """
    shop.conductor("child", body)
    shop.conductor(
        "parent",
        f"return HandOff(ctx.verbs.request_type('child')(), then, request, go_on={go_on})",
        then="return Out(value=ctx.handed_back(Decision).value)",
        hands_off=["child"],
    )
    brain = kernel()
    cancel_at(brain, lambda event: event.data.get("message") == "one")
    stopped = brain.start(brain.request("parent"))
    assert stopped.message.startswith("Cancelled.")
    child = brain.views.mind.store.get(stopped.run).child
    assert endings(brain, child) == endings(brain, stopped.run) == ["blocked"]
    assert brain.resume(stopped.run, Reply()).value == "whole"


def test_a_cancellation_that_comes_too_late_changes_nothing(shop, kernel):
    shop.asker(checkpoint="deliver")
    brain = kernel()
    run = brain.start(brain.request("asker")).run
    cancel_at(brain, lambda event: (event.type, event.stage) == ("status", "then"))
    decision = brain.resume(run, Reply("yes"))
    # The stage had no stopping point left, so the run finished, and stays finished.
    assert decision.status == "done"
    assert not brain.views.mind.store.cancelled(run)


def test_a_cancelled_turn_is_not_replayed_by_the_next(kernel):
    brain = kernel(model="none")
    brain.start(brain.request("ingest", paths=[EXAMPLES]))
    brain.start(brain.request("journey", thread="t"))
    cancel_at(brain, lambda event: event.stage == "respond")
    stopped = brain.start(brain.request("journey", thread="t", say="1"))
    assert stopped.status == "blocked"
    assert brain.start(brain.request("journey", thread="t")).step == "topic"
    assert endings(brain, stopped.run) == ["blocked"]
