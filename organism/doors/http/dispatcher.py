"""Accept runs and answers, queue them in the pool, and report each run's status."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from organism.doors import conversation
from organism.doors.http.brains import Brains
from organism.doors.http.pool import Pool, QueuedJob
from organism.doors.http.queued_answers import QueuedAnswer, QueuedAnswers
from organism.doors.http.wire import Refusal
from organism.errors import InputError
from organism.kernel import answers, cancelling
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.kernel.contract import Request
from organism.kernel.failure import as_brain_error
from organism.kernel.model.usage import Usage
from organism.organs.mind.events import Event
from organism.organs.mind.history import History, outermost
from organism.organs.mind.runs import Run

GOING = ("queued", "running")


class Dispatcher:
    def __init__(
        self, brains: Brains, pool: Pool, replies: QueuedAnswers, listener: Callable[[Event], None]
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
            stored = brain.history.run(run)
            self._queue(brain, stored, None)
        return stored

    def say(self, brain: Brain, thread: str, said: str, turn: int | None) -> Run:
        request = conversation.request(brain, thread, said, turn)
        with self._lock:
            idle = not self._pool.busy(_lane(thread) or "")
            if idle and (paused := conversation.answered_by(brain, thread, said, turn)):
                return self.answer(brain, paused, said, None)
            return self.start(brain, request)

    def answer(
        self, brain: Brain, run: Run, text: str | None, checkpoint: str | None, local: bool = False
    ) -> Run:
        """A bad answer is refused here and now, although a good one may have to wait its turn."""
        with self._lock:
            run = outermost(brain.history, brain.history.run(run.id))
            if self.status(brain.history, run) in GOING:
                raise Refusal(409, f"Run {run.id} is going on.", "Wait until its stream completes.")
            if run.status == "done":
                raise Refusal(409, f"Run {run.id} has finished, and takes no answer.")
            if brain.history.cancelled(run.id):
                try:
                    cancelling.refuse_late(run.id, Reply(text, checkpoint=checkpoint))
                except InputError as late:
                    raise Refusal(409, late.cause, late.mend) from late
            asked = brain.question(run.id)
            if checkpoint and checkpoint != (asked and asked.id):
                cause = "That question has been answered elsewhere in the meantime."
                raise Refusal(409, cause, "Look at the run again.")
            if text and asked and not asked.options and run.door == "board" and not local:
                cause = "This run was begun on the machine that serves, and may take a path."
                raise Refusal(403, cause, "Answer it in a browser there.")
            answers.match(asked, Reply(text))
            brain.validate(run.agent)
            self._pool.check_room(_lane(conversation.thread_of(brain, run)))
            # It is meant for this question, not for one that the run comes to in the meantime.
            checkpoint = asked.id if asked and run.status == "parked" else checkpoint
            self._queue(brain, run, self._replies.keep(run, text, checkpoint))
        return run

    def cancel(self, brain: Brain, run: Run) -> bool:
        with self._lock:
            top = outermost(brain.history, run).id
            if withdrawn := self._pool.withdraw(top):
                self._replies.drop(top)
            return brain.cancel(run.id) or withdrawn

    def recover(self) -> None:
        """Queue, in their order and whatever the limit, what the last server had accepted."""
        with self._lock, self._brains() as brain:
            history = brain.history
            left: dict[str, tuple[str, Run, QueuedAnswer | None]] = {
                run.id: (run.started, run, None)
                for run in (*history.cut_off("http"), *history.cut_off("board"))
            }
            for kept in self._replies.all():
                with suppress(InputError):
                    run = history.run(kept.run)
                    if run.updated == kept.updated:
                        left[run.id] = kept.at, run, kept
                        continue
                    if history.summary(run).status == "interrupted":
                        left[run.id] = kept.at, run, None
                        continue
                self._replies.drop(kept.run)
            for _, run, reply in sorted(left.values(), key=lambda each: each[0]):
                self._queue(brain, run, reply)

    def status(self, history: History, run: Run) -> str:
        """Read the run after this call: a job stores its end before it leaves the pool."""
        if state := self._pool.state(run.id):
            return state
        run = history.run(run.id)
        if run.status in ("running", "parked") and run.parent:
            top = outermost(history, run)
            if top.id != run.id and (state := self._pool.state(top.id)):
                return state
        if (status := history.summary(run).status) != "interrupted":
            return status
        latest = history.run(run.id).status  # Its holder may have just finished.
        return "interrupted" if latest == "running" else latest

    def view(self, brain: Brain, run: Run) -> dict[str, Any]:
        history = brain.history
        status = self.status(history, run)
        run = history.run(run.id)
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
            "thread_id": conversation.thread_of(brain, run),
            "started": run.started,
            "updated": run.updated,
            "checkpoint": stopped.get("checkpoint") if status == "parked" else None,
            "usage": Usage(**history.usage(run.id)).model_dump(),
            "decision": decision,
            "error": self._mishaps.get((run.id, run.updated)) or failure,
        }

    def _queue(self, brain: Brain, run: Run, kept: QueuedAnswer | None) -> None:
        lane = _lane(conversation.thread_of(brain, run)) or run.id
        self._mishaps.pop((run.id, run.updated), None)
        self._pool.add(QueuedJob(run.id, lane, partial(self._drive, run, kept)))

    def _drive(self, run: Run, kept: QueuedAnswer | None) -> None:
        try:
            with self._brains.cpu_limit.held(), self._brains() as brain:
                brain.listener = self._listener
                if kept:
                    brain.resume(run.id, kept.reply)
                else:
                    brain.advance(run.id)
        except Exception as error:
            # The run did not begin, so its log cannot say why. This holds until the run changes.
            self._mishaps[run.id, run.updated] = str(as_brain_error(error))
        finally:
            self._replies.drop(run.id)


def _lane(thread: str | None) -> str | None:
    return f"thread {thread}" if thread else None
