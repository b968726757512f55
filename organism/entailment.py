"""The local entailment model, as agents and Heart's checks hold it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray


class Odds(NamedTuple):
    """That a sentence follows from a text, and that it contradicts it. The rest is neither."""

    entailed: float
    contradicted: float


class Entailment(Protocol):
    """It reads English. Each method raises BrainError if the model cannot be had."""

    @property
    def name(self) -> str:
        """On the hub, or its folder."""

    def odds(self, pairs: Sequence[tuple[str, str]]) -> list[Odds]:
        """For each text and sentence."""

    def features(self, sentences: Sequence[str]) -> "NDArray[float32]":
        """A row for each, on which a small classifier of sentences can be fitted."""
