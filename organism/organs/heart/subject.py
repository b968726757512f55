"""What Heart's checks look at."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from organism.organs.heart.protocol import Reason
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.organs.memory.protocol import MemoryView
    from organism.organs.mind.protocol import MindView


@dataclass(frozen=True)
class Subject:
    workspace: Workspace
    mind: Callable[[], "MindView"]
    memory: Callable[[], "MemoryView"]
    article: str = ""
    """The text of the article under examination."""


Check = Callable[[Subject], Iterable[Reason]]


def red(check: str, message: str, mend: str) -> Reason:
    """Only for what is certainly wrong and can be mended: RED has no override."""
    return Reason(check=check, level="RED", message=message, mend=mend)


def yellow(check: str, message: str, mend: str) -> Reason:
    return Reason(check=check, level="YELLOW", message=message, mend=mend)
