"""Heart as `vitals` sees it. All of it is read-only."""

from pathlib import Path
from typing import Literal, Protocol

from organism.order import Order
from organism.record import Record

Colour = Literal["GREEN", "YELLOW", "RED"]


class Reason(Record):
    check: str
    level: Colour
    message: str
    mend: str


class Health(Record):
    verdict: Colour
    reasons: list[Reason]
    """Worst first."""


class Heart(Protocol):
    def examine(self, article: Path | None = None, order: Order | None = None) -> Health:
        """Check the article and the order. With nothing to send or build, the workspace."""
