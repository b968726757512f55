"""Heart: run the checks that bear on what is asked, and give the one verdict."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from organism.disk.files import read_text
from organism.errors import BrainError
from organism.order import Order
from organism.organs.heart import commands, leaks, workspace_checks
from organism.organs.heart.protocol import Health, Reason
from organism.organs.heart.subject import Check, Subject, yellow
from organism.packs.writing.checks import content as article_checks
from organism.packs.writing.checks import reviews
from organism.text.credentials import redact, secret_variables
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.organs.memory.protocol import MemoryView
    from organism.organs.mind.protocol import MindView

OwnCheck = Callable[[str, Order | None], Iterable[Reason]]

_WORST_FIRST = ("RED", "YELLOW", "GREEN")


class HeartOrgan:
    def __init__(
        self,
        workspace: Workspace,
        *,
        mind: Callable[[], "MindView"],
        memory: Callable[[], "MemoryView"],
        problems: Callable[[Order], list[tuple[str, str]]],
        checks: Mapping[str, OwnCheck],
    ) -> None:
        self._subject = partial(Subject, workspace, mind, memory)
        self._problems = problems
        self._own = checks

    def examine(self, article: Path | None = None, order: Order | None = None) -> Health:
        text = read_text(article) if article else order.text if order else ""
        subject = self._subject(order, article, text)
        found = [r for name, check in self._checks(subject) for r in _run(name, check, subject)]
        # Reasons quote sentences and output, and go on to logs and screens.
        hide = partial(redact, known=secret_variables(os.environ))
        distinct: dict[tuple[str, str], Reason] = {}
        for reason in sorted(found, key=lambda reason: _WORST_FIRST.index(reason.level)):
            safe = {"message": hide(reason.message), "mend": hide(reason.mend)}
            distinct.setdefault((reason.message, reason.mend), reason.model_copy(update=safe))
        reasons = list(distinct.values())
        return Health(verdict=reasons[0].level if reasons else "GREEN", reasons=reasons)

    def _checks(self, subject: Subject) -> list[tuple[str, Check]]:
        """The index and other runs do not bear on an order: its sources are kept in its task."""
        checks: list[Check]
        if subject.file:
            checks = [*leaks.CHECKS, *article_checks.CHECKS, *reviews.CHECKS]
        elif subject.order and subject.order.action != "deliver":
            checks = leaks.CHECKS
        else:
            checks = workspace_checks.CHECKS
        return [
            *((check.__name__, check) for check in checks),
            ("target", self._target),
            ("commands", commands.check),
            *((name, partial(_own, check)) for name, check in self._own.items()),
        ]

    def _target(self, subject: Subject) -> Iterator[Reason]:
        for message, mend in self._problems(subject.order) if subject.order else []:
            yield yellow("target", message, mend)


def _own(check: OwnCheck, subject: Subject) -> Iterator[Reason]:
    order = subject.order.model_copy(deep=True) if subject.order else None
    return map(Reason.model_validate, check(subject.text, order) or ())


def _run(name: str, check: Check, subject: Subject) -> Iterator[Reason]:
    """A check that cannot run is YELLOW: unknown is never GREEN."""
    try:
        yield from check(subject)
    except BrainError as error:
        yield yellow(name, error.cause, error.mend or "Look into that, then check again.")
    except (Exception, SystemExit) as error:
        message = f"The {name} check could not run: {type(error).__name__}: {error}."
        yield yellow(name, message, "Look into that, then check again.")
