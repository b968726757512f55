"""Run the declared agent or the tests: within a time, heard as they go, and leaving no process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from organism.disk.shell import CANNOT_RUN as CANNOT_RUN
from organism.disk.shell import readable
from organism.git.programs import inherited

_KEPT_BYTES = 60_000
_HEARD_BYTES = 4_000
_BEAT = 0.25
_watcher: ContextVar[Callable[[], None]] = ContextVar("watcher", default=lambda: None)


@contextmanager
def watched(by: Callable[[], None]) -> Iterator[None]:
    """Have it called while a command runs, and stop that by raising. Heart knows of no run."""
    token = _watcher.set(by)
    try:
        yield
    finally:
        _watcher.reset(token)


@dataclass(frozen=True)
class Ended:
    code: int | None
    """None if its time ran out."""
    output: str
    """The end of what it printed, without credentials."""


def run(
    command: str,
    folder: Path,
    seconds: float,
    *,
    env: Mapping[str, str],
    stdin: Path | None = None,
    hear: Callable[[str], None] = lambda lines: None,
) -> Ended:
    """`hear` is given the new lines, a few times a second."""
    job = {"command": command, "cwd": str(folder), "env": {**inherited(), **env}}
    job["stdin"] = str(stdin or "")
    supervisor = [sys.executable, "-P", str(Path(__file__).with_name("supervisor.py"))]
    deadline, heard = time.monotonic() + seconds, 0
    with tempfile.TemporaryFile() as log:
        # Leaving the block closes the supervisor's stdin, and waits until all has stopped.
        with subprocess.Popen(
            supervisor, stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True
        ) as process:
            assert process.stdin
            process.stdin.write(json.dumps(job).encode() + b"\n")
            process.stdin.flush()
            while process.returncode is None and time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_BEAT)
                lines, heard = _since(log, heard, _HEARD_BYTES, ended=process.poll() is not None)
                _watcher.get()()
                if lines:
                    hear(lines)
            code = process.returncode
        return Ended(code, _since(log, 0, _KEPT_BYTES, ended=True)[0])


def last_lines(output: str, count: int) -> str:
    return "\n".join(line[:300] for line in output.splitlines()[-count:])


def _since(log: BinaryIO, start: int, most: int, *, ended: bool) -> tuple[str, int]:
    """The last `most` bytes after `start`, and their end. Half a line might be half a key."""
    size = os.fstat(log.fileno()).st_size
    first = max(start, size - most)
    data = os.pread(log.fileno(), size - first, first)
    if not ended:
        data = data[: data.rfind(b"\n") + 1]
    return (readable(data, cut=first > start), first + len(data)) if data else ("", start)
