"""Read the notes that are due, in batches; a large first read on other cores."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from organism.disk.exclusions import Exclusions
from organism.disk.roots import Roots
from organism.organs.memory.discovery import join_stamps, stamp, stamp_included
from organism.organs.memory.reading import FileNote, Unread, read_note
from organism.workspace import Workspace

BATCH = 50
_WORTH_SHARING = 500
"""Notes. With fewer, starting the other processes costs about what they save."""
_MOST_PROCESSES = 2
"""More would only wait for the one process that writes."""


class ReadOutcome(NamedTuple):
    path: str
    stamp: str
    note: FileNote | None
    refusal: str = ""


def read(path: str, roots: Roots, exclusions: Exclusions) -> ReadOutcome:
    # Stamps are taken first, so that an edit made during the reading shows next time.
    own = stamp(path)
    included: dict[str, str] = {}

    def allowed(file: Path) -> bool:
        included.setdefault(str(file), stamp_included(file, exclusions))
        return exclusions.allows(file)

    try:
        note = read_note(Path(path), roots.folder(Path(path)), allowed=allowed)
    except Unread as reason:
        return ReadOutcome(path, own, None, str(reason))
    # `allowed` may be asked about files that the note does not use.
    used = {str(f): included.get(str(f)) or stamp_included(f, exclusions) for f in note.depends}
    refused = {file: was for file, was in included.items() if not exclusions.allows(file)}
    return ReadOutcome(path, join_stamps(own, used | refused), note)


def read_all(
    paths: Sequence[str], workspace: Workspace, roots: Roots, exclusions: Exclusions
) -> Iterator[list[ReadOutcome]]:
    batches = [paths[start : start + BATCH] for start in range(0, len(paths), BATCH)]
    count = min(os.cpu_count() or 1, _MOST_PROCESSES)
    if count < 2 or len(paths) < _WORTH_SHARING:
        count = 0
    with ExitStack() as stack:
        others = [_start(stack, (batches[n::count], workspace, roots)) for n in range(count)]
        for number, batch in enumerate(batches):
            done = _receive(others[number % count]) if others else None
            yield done or [read(path, roots, exclusions) for path in batch]


def _start(stack: ExitStack, job: object) -> "subprocess.Popen[bytes]":
    # Not a fork, which would share the lock and outlive a kill: this one ends with its pipe.
    process = stack.enter_context(
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    )
    stack.callback(process.kill)
    assert process.stdin
    with suppress(BrokenPipeError), process.stdin:
        pickle.dump(job, process.stdin)
    return process


def _receive(process: "subprocess.Popen[bytes]") -> list[ReadOutcome] | None:
    """The next batch. None if the process died: its notes are then read here."""
    assert process.stdout
    try:
        return [ReadOutcome(*fields) for fields in pickle.load(process.stdout)]
    except (EOFError, pickle.UnpicklingError):
        process.kill()
        process.stdout.read()
        return None


def _serve() -> None:
    batches, workspace, roots = pickle.load(sys.stdin.buffer)
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr
    exclusions = Exclusions(workspace, roots.paths())
    for batch in batches:
        pickle.dump([tuple(read(path, roots, exclusions)) for path in batch], pipe)
        pipe.flush()


if __name__ == "__main__":
    _serve()
