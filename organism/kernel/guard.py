"""Refuse writes, deletions and subprocesses while a faculty's own code runs.

This guards against mistakes and is no sandbox: it misses threads that a faculty starts itself,
C code, and files that were already open.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath
from typing import Any

from organism.errors import RuleError

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_CHANGES = "chflags chmod chown link mkdir removexattr rename setxattr symlink truncate utime"
_ATTEMPTS = {
    "open": "write",
    "sqlite3.connect": "open for writing",
    **{f"os.{name}": "change" for name in _CHANGES.split()},
    **dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), "delete"),
    **dict.fromkeys(("os.exec", "os.posix_spawn", "os.spawn", "os.system"), "run"),
    **dict.fromkeys(("os.fork", "os.forkpty"), "start a process"),
    "subprocess.Popen": "run",
}


@dataclass
class _Watch:
    faculty: str
    refusal: RuleError | None = None


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def read_only(faculty: str) -> Iterator[None]:
    """Guard this context. A refusal is raised again at the end if the faculty swallowed it."""
    _install()
    watch = _Watch(faculty)
    token = _watch.set(watch)
    try:
        yield
    finally:
        _watch.reset(token)
    if watch.refusal:
        raise watch.refusal


@contextmanager
def suspended() -> Iterator[None]:
    """Lift the guard, for the organs and the model, which answer for their own effects."""
    token = _watch.set(None)
    try:
        yield
    finally:
        _watch.reset(token)


def refusal(faculty: str, attempt: str) -> RuleError:
    cause = f"faculty {faculty} is read-only: it tried to {attempt}."
    return RuleError(faculty, "faculty-is-read-only", cause, "Move the effect to a conductor.")


@cache
def _install() -> None:
    # A hook cannot be removed, so a process that consults nobody never gets one.
    sys.addaudithook(_audit)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in _ATTEMPTS or (watch := _watch.get()) is None or _harmless(event, args):
        return
    watch.refusal = refusal(watch.faculty, " ".join([_ATTEMPTS[event], *map(str, args[:1])]))
    raise watch.refusal


def _harmless(event: str, args: tuple[Any, ...]) -> bool:
    target = str(args[0]) if args else ""
    if event == "open" and (not args[2] & _WRITING or target == os.devnull):
        return True
    if event == "sqlite3.connect":
        return target == ":memory:" or "mode=ro" in target or "mode=memory" in target
    # Python, or under test pytest, writing bytecode for a module that the faculty imports.
    if "__pycache__" in PurePath(target).parts[-2:]:
        return True
    return sys._getframe(2).f_code.co_filename == "<frozen importlib._bootstrap_external>"
