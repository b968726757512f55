"""Consult faculties in threads, and log what each did as if they had gone one after another."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from organism.kernel import interrupt
from organism.kernel.interrupt import POLL_SECONDS, Cancelled
from organism.kernel.journal import Journal
from organism.kernel.model.pause import Pause
from organism.kernel.model.usage import Usage

T = TypeVar("T")
AT_ONCE = 8


class Lane(Journal):
    """One consult's use of the run's journal. Its events wait until the run's thread logs them."""

    def __init__(
        self, journal: Journal, earlier: Sequence["Lane"], account: tuple[int, int]
    ) -> None:
        super().__init__(journal._brain, journal.run)
        self._earlier = earlier
        self._spent, self._granted = account
        self.events: SimpleQueue[tuple[str, dict[str, Any]] | None] = SimpleQueue()
        self.outcome: Future[Any] = Future()
        self.stopped = False

    def emit(self, kind: str, data: dict[str, Any]) -> None:
        self.stop_if_cancelled()
        self.events.put((kind, data))

    def stop_if_cancelled(self) -> None:
        if self.stopped:
            raise Cancelled

    def put(self, key: str, reply: str, usage: Usage) -> None:
        super().put(key, reply, usage)
        self._spent += usage.tokens

    def account(self) -> tuple[int, int]:
        return self._spent, self._granted

    def await_turn(self) -> None:
        for lane in self._earlier:
            lane.outcome.exception()


def in_order(journal: Journal, jobs: Sequence[Callable[[Journal], T]], budget: int) -> Iterator[T]:
    """Each job's result. A failure is raised once all have ended, so that their calls are kept."""
    spent, granted = journal.account()
    # No lane sees what the others are about to spend, so each gets only its share of what is left.
    others = max(0, budget + granted - spent) * (len(jobs) - 1) // len(jobs)
    lanes: list[Lane] = []
    for _ in jobs:
        lanes.append(Lane(journal, lanes.copy(), (spent + others, granted)))
    waiting = deque(zip(lanes, jobs, strict=True))
    try:
        for _ in lanes[:AT_ONCE]:
            interrupt.start_thread(partial(_work, waiting))
        for index, (lane, job) in enumerate(zip(lanes, jobs, strict=True)):
            _log(lane, journal)
            if error := lane.outcome.exception():
                for later in lanes[index + 1 :]:
                    while not later.outcome.done():
                        interrupt.sleep(0.02)
            # One that its share did not cover goes again, alone, with all that is left.
            yield job(journal) if isinstance(error, Pause) else lane.outcome.result()
    finally:
        for lane in lanes:
            lane.stopped = True


def _work(waiting: deque[tuple[Lane, Callable[[Journal], Any]]]) -> None:
    while True:
        try:
            lane, job = waiting.popleft()
        except IndexError:
            return
        try:
            lane.stop_if_cancelled()
            with interrupt.watching(lane.stop_if_cancelled):
                lane.outcome.set_result(job(lane))
        except BaseException as error:
            lane.outcome.set_exception(error)
        lane.events.put(None)


def _log(lane: Lane, journal: Journal) -> None:
    while True:
        try:
            if (event := lane.events.get(timeout=POLL_SECONDS)) is None:
                return
            journal.emit(*event)
        except Empty:
            journal.stop_if_cancelled()
