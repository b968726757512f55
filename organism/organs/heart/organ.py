"""Heart: run the checks that bear on what is asked, and give the one verdict."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from organism.disk.files import read_text
from organism.errors import BrainError
from organism.order import Order
from organism.organs.heart import commands, outgoing_checks, workspace_checks
from organism.organs.heart.protocol import Health, Reason
from organism.organs.heart.subject import Check, Subject
from organism.text.credentials import redact, secret_variables
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.entailment import Entailment
    from organism.organs.memory.protocol import MemoryView
    from organism.organs.mind.protocol import MindView

_ONE = Parameter.POSITIONAL_OR_KEYWORD
_WORST_FIRST = ("RED", "YELLOW", "GREEN")


class Registered(NamedTuple):
    """A pack's check, whose code is imported only if it applies."""

    name: str
    applies_to: Sequence[str]
    load: Callable[[], Callable[..., Iterable[Reason] | None]]

    def run(self, subject: Subject) -> Iterator[Reason]:
        """A check takes the subject, or else its text and its order."""
        check = self.load()
        if [each.kind for each in signature(check).parameters.values()] == [_ONE]:
            found = check(subject)
        else:
            found = check(subject.text, subject.order and subject.order.model_copy(deep=True))
        return map(Reason.model_validate, found or ())


class HeartOrgan:
    def __init__(
        self,
        workspace: Workspace,
        *,
        mind: Callable[[], "MindView"],
        memory: Callable[[], "MemoryView"],
        problems: Callable[[Order], list[tuple[str, str]]],
        checks: Sequence[Registered],
        unread: Sequence[tuple[str, BrainError]],
        entailment: Callable[[], "Entailment | None"] = lambda: None,
    ) -> None:
        self._subject = partial(Subject, workspace, mind, memory, _entailment=entailment)
        self._problems = problems
        self._registered = checks
        self._unread = unread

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
        sends = subject.file or (subject.order and subject.order.action != "deliver")
        core = outgoing_checks.CHECKS if sends else workspace_checks.CHECKS
        added: list[tuple[str, Check]] = [
            (each.name, each.run) for each in self._registered if subject.is_among(each.applies_to)
        ]
        return [
            *((check.__name__, check) for check in core),
            *added,
            ("target", self._target),
            ("commands", commands.check),
            ("packs", self._packs),
        ]

    def _packs(self, subject: Subject) -> Iterator[Reason]:
        """A check that was left out has not run, and a pack that was may have had some."""
        for kind, problem in self._unread:
            if kind in ("checks", "packs"):
                mend = "Mend it, or switch that pack off under [packs] in brain.toml."
                yield Reason.yellow("packs", f"Its checks have not run. {problem}", mend)

    def _target(self, subject: Subject) -> Iterator[Reason]:
        for message, mend in self._problems(subject.order) if subject.order else []:
            yield Reason.yellow("target", message, mend)


def _run(name: str, check: Check, subject: Subject) -> Iterator[Reason]:
    """A check that cannot run is YELLOW: unknown is never GREEN."""
    try:
        yield from check(subject)
    except BrainError as error:
        yield Reason.yellow(name, error.cause, error.mend or "Look into that, then check again.")
    except (Exception, SystemExit) as error:
        message = f"The {name} check could not run: {type(error).__name__}: {error}."
        yield Reason.yellow(name, message, "Look into that, then check again.")
