"""Accept runs and answers, hand them to the pool, and say where each run stands."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from organism.doors.http.brains import Brains
from organism.doors.http.pool import Job, Pool
from organism.doors.http.replies import KeptReply, Replies
from organism.doors.http.wire import Refusal
from organism.errors import InputError
from organism.kernel import answers
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.kernel.contract import Request
from organism.kernel.failure import as_brain_error
from organism.kernel.journal import Journal
from organism.kernel.model.usage import Usage
from organism.organs.mind.events import Event
from organism.organs.mind.runs import Run, RunStore

GOING = ("queued", "running")


class Desk:
    def __init__(
        self, brains: Brains, pool: Pool, replies: Replies, listener: Callable[[Brain, Event], None]
    ) -> None:
        self._brains = brains
        self._pool = pool
        self._replies = replies
        self._listener = listener
        # One at a time, so that the queue has the order in which the runs were stored.
        self._lock = threading.RLock()
        self._mishaps: dict[tuple[str, str], str] = {}

    def start(self, brain: Brain, request: Request[Any], *, auto: bool = False) -> Run:
        with self._lock:
            self._pool.check_room(_lane(getattr(request, "thread", None)))
            run = brain.accept(request, auto=auto)
            stored = brain.organs.mind.store.get(run)
            self._queue(stored, None)
        return stored

    def say(self, brain: Brain, thread: str, said: str) -> Run:
        """A turn that stopped at the token budget takes a yes or a no. All else is a new turn."""
        request = brain.request("journey", thread=thread, say=said)
        store = brain.views.mind.store
        with self._lock:
            known = brain.views.mind.thread(thread)
            last = store.get(known.run) if known and known.run else None
            if last and last.status == "parked" and not self._pool.busy(_lane(thread) or ""):
                with suppress(InputError):
                    return self.answer(brain, last, said, None)
            return self.start(brain, request)

    def answer(self, brain: Brain, run: Run, text: str | None, checkpoint: str | None) -> Run:
        """A bad answer is refused here and now, although a good one may have to wait its turn."""
        store = brain.organs.mind.store
        with self._lock:
            run = _outermost(store, store.get(run.id))
            if self.status(store, run) in GOING:
                raise Refusal(409, f"Run {run.id} is going on.", "Wait until its stream completes.")
            if run.status == "done":
                raise Refusal(409, f"Run {run.id} has finished, and takes no answer.")
            asked = Journal(brain, run).open_question()
            if checkpoint and checkpoint != (asked and asked.id):
                cause = "That question has been answered elsewhere in the meantime."
                raise Refusal(409, cause, "Look at the run again.")
            answers.match(asked, Reply(text))
            brain.validate(run.agent)
            self._pool.check_room(_lane(thread_of(run)))
            # It is meant for this question, not for one that the run comes to in the meantime.
            checkpoint = asked.id if asked and run.status == "parked" else checkpoint
            self._queue(run, self._replies.keep(run, text, checkpoint))
        return run

    def cancel(self, brain: Brain, run: Run) -> bool:
        store = brain.organs.mind.store
        with self._lock:
            outermost = _outermost(store, run).id
            if withdrawn := self._pool.withdraw(outermost):
                self._replies.drop(outermost)
            return brain.cancel(run.id) or withdrawn

    def recover(self) -> None:
        """Queue, in their order and whatever the limit, what the last server had accepted."""
        with self._lock, self._brains() as brain:
            store = brain.organs.mind.store
            left: dict[str, tuple[str, Run, KeptReply | None]] = {
                run.id: (run.started, run, None) for run in store.cut_off("http")
            }
            for kept in self._replies.all():
                with suppress(InputError):
                    run = store.find(kept.run)
                    if run.updated == kept.updated:
                        left[run.id] = kept.at, run, kept
                        continue
                    if run.status == "running" and not store.is_held(run.id):
                        left[run.id] = kept.at, run, None
                        continue
                self._replies.drop(kept.run)
            for _, run, reply in sorted(left.values(), key=lambda each: each[0]):
                self._queue(run, reply)

    def status(self, store: RunStore, run: Run) -> str:
        """Read the run after this call: a job stores its end before it leaves the pool."""
        if state := self._pool.state(run.id):
            return state
        run = store.get(run.id)
        if run.status in ("running", "parked") and run.parent:
            top = _outermost(store, run)
            if top.id != run.id and (state := self._pool.state(top.id)):
                return state
        if run.status != "running" or store.is_held(run.id):
            return run.status
        latest = store.get(run.id).status  # Its holder may have just finished.
        return "interrupted" if latest == "running" else latest

    def view(self, store: RunStore, run: Run) -> dict[str, Any]:
        status = self.status(store, run)
        run = store.get(run.id)
        decision = json.loads(run.decision) if run.decision else None
        stopped = decision if decision and status not in GOING else {}
        failure = stopped.get("error") if status == "failed" else None
        return {
            "run_id": run.id,
            "agent": run.agent,
            "status": status,
            "stage": run.stage,
            "task": run.task,
            "parent": run.parent,
            "thread_id": thread_of(run),
            "started": run.started,
            "updated": run.updated,
            "checkpoint": stopped.get("checkpoint") if status == "parked" else None,
            "usage": Usage(**store.usage(run.id)).model_dump(),
            "decision": decision,
            "error": self._mishaps.get((run.id, run.updated)) or failure,
        }

    def _queue(self, run: Run, kept: KeptReply | None) -> None:
        lane = _lane(thread_of(run)) or run.id
        self._mishaps.pop((run.id, run.updated), None)
        self._pool.add(Job(run.id, lane, partial(self._drive, run, kept)))

    def _drive(self, run: Run, kept: KeptReply | None) -> None:
        try:
            with self._brains.floor.held(), self._brains() as brain:
                brain.listener = partial(self._listener, brain)
                if kept:
                    brain.resume(run.id, kept.reply)
                else:
                    brain.advance(run.id)
        except Exception as error:
            # The run did not begin, so its log cannot say why. This holds until the run changes.
            self._mishaps[run.id, run.updated] = str(as_brain_error(error))
        finally:
            self._replies.drop(run.id)


def thread_of(run: Run) -> str | None:
    if run.agent != "journey":
        return None
    return str(json.loads(run.request).get("thread") or run.id)


def _lane(thread: str | None) -> str | None:
    return f"thread {thread}" if thread else None


def _outermost(store: RunStore, run: Run) -> Run:
    while run.parent and store.awaits(parent := store.get(run.parent), run):
        run = parent
    return run
