"""A delivery that waits for a merge, and what its target must do to see it through."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, Protocol, runtime_checkable

from organism import Clearance
from organism.disk import locks
from organism.errors import BrainError, InputError, RuleError
from organism.git.github import promise
from organism.order import Cargo, Order
from organism.packs.writing.delivery.protocol import Receipt, Target
from organism.record import Record


class Review(Record):
    """What a merge would do now."""

    head: str
    """The commit that would be merged."""
    into: str = ""
    changes: str = ""
    draft: bool = True
    withdraws: bool = False
    """Whether it removes the post."""
    issue: str | None = None
    closes_issue: bool = True
    """False where there is no forge to close it at."""
    checks: dict[str, Literal["pass", "fail", "pending"]] = {}
    merged: Receipt | None = None
    """Set if the merge has happened already."""

    @property
    def of_issue(self) -> str:
        return promise(self.issue, can_close=self.closes_issue) if self.issue else ""


@runtime_checkable
class Merges(Protocol):
    """A target whose receipts say `review`. Each call is safe to repeat."""

    def review(self, receipt: Receipt) -> Review: ...

    def clear_draft(self, receipt: Receipt, head: str) -> str | None:
        """Add a commit that clears the draft flag, and return it. None if `head` has moved."""

    def merge(self, receipt: Receipt, head: str) -> Receipt:
        """Merge `head` and nothing else, and return only once that has happened."""

    def close_issue(self, receipt: Receipt) -> str | None:
        """Refuses a receipt that no merge gave, as `clean_up` does. Both say what they did."""

    def clean_up(self, receipt: Receipt) -> list[str]: ...


class Proposal:
    def __init__(
        self,
        order: Order,
        receipt: Receipt,
        target: Target,
        lock_folder: Path,
        spend: Callable[[Clearance | None, str], Cargo],
    ) -> None:
        if not isinstance(target, Merges):
            cause = f"The target {order.target} cannot merge {receipt.location}."
            raise InputError(cause, "Restore its table in brain.toml.")
        self._order, self._receipt, self._locks, self._spend = order, receipt, lock_folder, spend
        self._target: Merges = target

    def review(self) -> Review:
        return self._target.review(self._receipt)

    def clear_draft(self, clearance: Clearance | None, head: str) -> str | None:
        self._honour(clearance)
        return self._target.clear_draft(self._receipt, head)

    def merge(self, clearance: Clearance | None, head: str) -> Receipt:
        self._honour(clearance)
        try:
            with locks.hold(self._locks / "merge.lock", patience=60):
                return self._target.merge(self._receipt, head)
        except locks.Held:
            raise BrainError("Another run is merging.", "Resume when it has ended.") from None

    def close_issue(self) -> str | None:
        return self._target.close_issue(self._receipt)

    def clean_up(self) -> list[str]:
        return self._target.clean_up(self._receipt)

    def _honour(self, clearance: Clearance | None) -> None:
        if self._spend(clearance, "merge").order != self._order:
            cause = "Hands were asked to merge with a clearance for another order."
            raise RuleError("hands", "gate-before-effect", cause, "Gate this order.")
