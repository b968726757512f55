"""Heart as the gate's faculty sees it. All of it is read-only."""

from pathlib import Path
from typing import Literal, Protocol, Self

from organism.order import Order
from organism.record import Record

Colour = Literal["GREEN", "YELLOW", "RED"]


class Reason(Record):
    check: str
    level: Colour
    message: str
    mend: str

    @classmethod
    def red(cls, check: str, message: str, mend: str) -> Self:
        """Only for what is certainly wrong and can be mended: RED has no override."""
        return cls(check=check, level="RED", message=message, mend=mend)

    @classmethod
    def yellow(cls, check: str, message: str, mend: str) -> Self:
        return cls(check=check, level="YELLOW", message=message, mend=mend)


class Health(Record):
    verdict: Colour
    reasons: list[Reason]
    """Worst first."""


class Heart(Protocol):
    def examine(self, article: Path | None = None, order: Order | None = None) -> Health:
        """Check the article and the order. With nothing to send or build, the workspace."""
