"""The signal by which a model call parks its run in the middle of a stage."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(eq=False)
class Pause(BaseException):
    """Not an `Exception`: an agent that falls back on any failure must not mistake it for one."""

    name: str
    question: str
    options: tuple[str, ...] = ()
    file: Path | None = None
    prompt: Path | None = None
