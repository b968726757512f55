"""The signal by which a model call parks its run in the middle of a stage."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from organism.kernel.model.prompt import Prompt


@dataclass(eq=False)
class Pause(BaseException):
    """Not an `Exception`: an agent that falls back on any failure must not mistake it for one."""

    name: str
    question: str
    options: tuple[str, ...] = ()
    file: Path | None = None
    prompt: Path | None = None
    asked: "tuple[Prompt, dict[str, Any]] | None" = None
    """A structured call that has had no reply yet, and so may be joined with others."""
