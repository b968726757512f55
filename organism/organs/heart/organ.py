"""Heart: run the checks, and give the one verdict."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from organism.disk.files import read_text
from organism.errors import BrainError
from organism.order import Order
from organism.organs.heart import article_checks, workspace_checks
from organism.organs.heart.protocol import Health, Reason
from organism.organs.heart.subject import Check, Subject, yellow
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.organs.memory.protocol import MemoryView
    from organism.organs.mind.protocol import MindView

_WORST_FIRST = ("RED", "YELLOW", "GREEN")


class HeartOrgan:
    def __init__(
        self,
        workspace: Workspace,
        *,
        mind: Callable[[], "MindView"],
        memory: Callable[[], "MemoryView"],
        problems: Callable[[Order], list[tuple[str, str]]],
        checks: Mapping[str, Callable[[str, Order | None], Iterable[Reason]]],
    ) -> None:
        self._subject = Subject(workspace, mind, memory)

    def examine(self, article: Path | None = None, order: Order | None = None) -> Health:
        subject, checks = self._subject, workspace_checks.CHECKS
        if article:
            subject, checks = replace(subject, article=read_text(article)), article_checks.CHECKS
        reasons = [reason for check in checks for reason in _run(check, subject)]
        reasons.sort(key=lambda reason: _WORST_FIRST.index(reason.level))
        return Health(verdict=reasons[0].level if reasons else "GREEN", reasons=reasons)


def _run(check: Check, subject: Subject) -> Iterator[Reason]:
    """A check that cannot run is YELLOW: unknown is never GREEN."""
    name = check.__name__
    try:
        yield from check(subject)
    except BrainError as error:
        yield yellow(name, error.cause, error.mend)
    except Exception as error:
        message = f"The {name} check could not run: {type(error).__name__}: {error}."
        yield yellow(name, message, "Look into that, then check again.")
