"""The contract of a conductor that holds a conversation, which every door can then carry."""

from typing import TYPE_CHECKING, TypeVar

from pydantic import Field

from organism.kernel.contract import Checkpoint, Decision, Request
from organism.record import Record

if TYPE_CHECKING:
    from organism.organs.mind.protocol import MindView


class Choice(Record):
    """Something that the person may pick."""

    say: str
    """What to send as the next turn."""
    label: str


class TurnDecision(Decision):
    thread: str = ""
    turn: int = 0
    """This turn's number, from 1. A reply that names it cannot answer any other."""
    reply: str = ""
    """Markdown: this turn's reply alone."""
    choices: list[Choice] = []
    menu: str = ""
    """The part of `reply` that lists the choices. A door that shows buttons leaves it out."""
    shortcuts: list[Choice] = []
    """What else may be said now, such as `back`."""
    subject: str = ""
    """What the thread is about, as its title."""
    task: str | None = None
    """The id of the task in hand."""
    asks: Checkpoint | None = None
    """The question of another run, which the next turn answers."""
    ended: bool = False
    """The person has quit. The thread can still go on."""


T = TypeVar("T", bound=TurnDecision, covariant=True)


class TurnRequest(Request[T]):
    thread: str | None = Field(
        default=None,
        pattern=r"^[\w.:@-]{1,100}$",
        description="Go on with this thread, or start one of this name",
    )
    say: str | None = Field(default=None, max_length=10_000, description="Take one turn, and exit")
    turn: int | None = Field(
        default=None, ge=0, description="The turn that this answers. A stale reply is refused"
    )

    def _check(self, mind: "MindView") -> None:
        from organism.organs.mind.threads import refuse_stale

        refuse_stale(mind.thread(self.thread) if self.thread else None, self.turn)

    def _joins(self, *, handed_off: bool) -> bool:
        return False  # The same words, said again, are a new turn.

    def _repeats(self, mind: "MindView") -> str | None:
        self._check(mind)
        thread = mind.thread(self.thread) if self.thread else None
        return thread.run if thread and self.say in (None, thread.pending) else None
