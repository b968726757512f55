"""How a conductor's stage ends: with its decision, or with a step that names the next stage.

A stage is a function in `agent.py`, `(state, ctx) -> Step`, and `run` is the first. The kernel
stores the next stage's name and its state, so keep a released stage's name, and give a new
field of the state a default.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from pydantic import BaseModel

from organism.kernel.contract import Checkpoint, Decision, Request

if TYPE_CHECKING:
    from organism.kernel.context import ConductorContext

S = TypeVar("S", bound=BaseModel)
Stage: TypeAlias = Callable[[S, "ConductorContext"], "Step"]


@dataclass(frozen=True)
class Next(Generic[S]):
    """Save the state, and go on."""

    then: Stage[S]
    state: S


@dataclass(frozen=True)
class Ask(Generic[S]):
    """Go on once the checkpoint is answered. The next stage finds that in `ctx.answer`."""

    checkpoint: Checkpoint
    then: Stage[S]
    state: S


@dataclass(frozen=True)
class HandOff(Generic[S]):
    """Run another conductor. The next stage finds its decision in `ctx.handed_back`."""

    request: Request[Decision]
    then: Stage[S]
    state: S
    auto: bool = False
    """Run the child under `--auto` even if this run is not."""
    go_on: bool = False
    """Take the child's decision even when it parks or fails, instead of stopping with it."""
    chosen: bool = False
    """The person who started this run chose the child's arguments; no model or guess did."""


@dataclass(frozen=True)
class Relay(Generic[S]):
    """Give the person's own words to a run that an earlier hand-off left parked.

    The next stage finds that run's decision in `ctx.handed_back`, as after `go_on`.
    """

    run: str
    checkpoint: str
    """The id of the question that the person saw."""
    text: str
    then: Stage[S]
    state: S


@dataclass(frozen=True)
class Wait(Generic[S]):
    """Park until a reader gives something other than what this run last read from it.

    Each resume reads it again. The next stage finds the new value with `ctx.senses.read`.
    """

    reader: str
    argument: str
    then: Stage[S]
    state: S
    message: str = ""
    """What it is waiting for, in a sentence."""
    patience: float = 0
    """For how many seconds to keep looking, each time, before it parks."""


Move: TypeAlias = Next[Any] | Ask[Any] | HandOff[Any] | Relay[Any] | Wait[Any]
Step: TypeAlias = Move | Decision
