"""Finish an agent's `async def` on an event loop of its own, which its `ctx` is free to block."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

from organism.errors import BrainError
from organism.kernel import interrupt

T = TypeVar("T")


class _Threads(ThreadPoolExecutor):
    """`run_in_executor` would otherwise leave the read-only guard behind."""

    def submit(self, work: Callable[..., T], /, *arguments: Any, **options: Any) -> Future[T]:
        return super().submit(copy_context().run, partial(work, *arguments, **options))


def finish(work: Coroutine[Any, Any, T]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # As in a notebook, or where one async agent consults another.
        with _Threads(1) as thread:
            finished: Future[T] = thread.submit(finish, work)
            return finished.result()
    try:
        return asyncio.run(_watched(work))
    except BaseExceptionGroup as group:
        # A task group wraps what its tasks raise, and a pause or a cancellation must get through.
        raise _first(group.split(Exception)[1] or group) from None
    except asyncio.CancelledError as error:
        cause = "The agent awaited a task that had been cancelled."
        raise BrainError(cause, "Have its code catch `asyncio.CancelledError` there.") from error


async def _watched(work: Coroutine[Any, Any, T]) -> T:
    """If this raises, `asyncio.run` cancels the agent's tasks and lets them clean up."""
    asyncio.get_running_loop().set_default_executor(_Threads())
    task = asyncio.create_task(work)
    while not (await asyncio.wait([task], timeout=interrupt.POLL_SECONDS))[0]:
        interrupt.check()
    return task.result()


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
