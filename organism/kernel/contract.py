"""What an agent's `contract.py` is made of: a request, and an opinion or a decision."""

from dataclasses import dataclass
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    Literal,
    Protocol,
    Self,
    TypeVar,
)

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    SerializationInfo,
    ValidationInfo,
)

from organism.errors import BrainError
from organism.kernel.model.usage import Usage
from organism.record import Record

if TYPE_CHECKING:
    from organism.organs.mind.protocol import MindView


class PathCodec(Protocol):
    """Trades paths for references, given to pydantic as `context={"paths": codec}`."""

    def refer(self, path: Path) -> str: ...
    def locate(self, reference: str) -> Path: ...


def _locate(path: Path, info: ValidationInfo) -> Path:
    if info.context:
        codec: PathCodec = info.context["paths"]
        return codec.locate(str(path))
    try:
        return path.expanduser().resolve()
    except RuntimeError as error:  # `~nobody-here`, or a loop of links
        raise ValueError(str(error)) from error


def _refer(path: Path, info: SerializationInfo) -> str:
    return str(info.context["paths"].refer(path) if info.context else path)


UserPath = Annotated[Path, AfterValidator(_locate), PlainSerializer(_refer, when_used="json")]
"""The type of every path field. Agents see an absolute path; stores and doors may trade it for
a reference, so a run survives when its task or its whole workspace moves."""


class Positional:
    """Marks a request field as a command-line argument: `Annotated[str, Positional]`."""


class Internal:
    """Marks a request field that only the kernel or another agent sets. No door offers it."""


@dataclass(frozen=True)
class Local:
    """Marks a path that a request from another machine cannot give: `Annotated[UserPath, Local()]`.

    With `instead`, such a request gives text, which goes to the `Internal` field of that name.
    """

    instead: str | None = None


@dataclass(frozen=True)
class Flag:
    """Gives a request field its own spelling: `Annotated[int, Flag("-k")]`."""

    name: str


@dataclass(frozen=True)
class Refers:
    """Marks a field that names one of the `[things]`: `Annotated[UserPath, Refers("article")]`.

    `needed` says that the verb has no use without one, though the field has a default.
    """

    kind: str
    needed: bool = False


class Thing(Record):
    """Something in the workspace that plain words may name."""

    name: str
    """What a text field is given, and what a question offers."""
    title: str = ""
    path: str = ""
    """What a path field is given, from `Mind.refer`."""
    touched: float = 0
    """When, in seconds since 1970. "That article" is the one touched last."""


class Result(Record):
    """What opinions and decisions share: how they read, and how a script should take them."""

    def show(self) -> str:
        """The text for a terminal: the answer first, in a few lines."""
        fields = self.model_dump(mode="json", exclude_none=True)
        return "\n".join(f"{name}: {value}" for name, value in fields.items())

    def favourable(self) -> bool:
        """False makes the command exit 1."""
        return True

    def cautious(self) -> bool:
        """True makes the command exit 1 under `--strict`."""
        return False


class Opinion(Result):
    """A faculty's answer."""


class Checkpoint(Record):
    """A stored question. The first option says yes; AUTONOMY.md lists the policies."""

    name: str
    question: str
    options: list[str] = Field(default_factory=lambda: ["yes", "no"])
    """Empty for a question that takes free text."""
    file: UserPath | None = None
    """The file to look at or, at `compose`, to write."""
    worktree: UserPath | None = None
    """The folder in which to do the work that is asked for."""
    prompt: UserPath | None = None
    """Set by the kernel at `compose`: the file that holds the whole prompt."""
    id: str = ""
    """Set by the kernel: tells this asking from a later one."""
    waits: bool = False
    """Set by the kernel: whether a door with a person at it should prompt now."""
    policy: str = ""
    """Who may answer it, and at which autonomy level. By default `ask`."""
    seal: str = ""
    """A hash of what a yes would approve, for the next stage to compare."""
    editable: bool = False
    """Set by the kernel: `file` is there to be edited, and a bare `resume` approves it."""
    person_only: bool = False
    """Set by the kernel: an assistant may not answer for the person."""


class Answer(Record):
    """A checkpoint's answer, and who gave it."""

    text: str
    origin: str
    """`terminal`, `resume`, a door, the conductor that relayed it, or `auto:<level>`."""

    @property
    def yes(self) -> bool:
        return self.text == "yes"


Door = Literal["command", "python", "http", "board", "mcp", "acp"]
"""`board` is a browser on the machine that serves. Any other caller of the server is `http`."""
Status = Literal["done", "parked", "blocked", "failed"]


class Decision(Result):
    """A conductor's outcome. Give every added field a default: a run can end before it is known.

    The kernel fills in `run`, `checkpoint`, `error` and `usage`.
    """

    run: str = ""
    status: Status = "done"
    message: str = ""
    checkpoint: Checkpoint | None = None
    error: str | None = None
    usage: Usage = Field(default_factory=lambda: Usage.model_construct())
    _cause: BrainError | None = None

    def show(self) -> str:
        own = self.model_dump(mode="json", exclude_none=True, exclude=set(Decision.model_fields))
        return self.message or "\n".join(f"{name}: {value}" for name, value in own.items())

    def favourable(self) -> bool:
        return self.status == "done"

    def with_child(self, child: Result) -> Self:
        """What to report when a hand-off parks or fails, given what the child knows so far."""
        return self


R = TypeVar("R", bound=Result, covariant=True)


class Request(Record, Generic[R]):
    """An agent's input. `Request[MyOpinion]` names what comes back; fields become flags."""

    model_config = ConfigDict(extra="forbid", populate_by_name=True)
    result_type: ClassVar[type[Result]]

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        for argument in cls.__pydantic_generic_metadata__["args"]:
            if isinstance(argument, type):
                cls.result_type = argument

    def _check(self, mind: "MindView") -> None:
        """Raise if the request has been overtaken, before it becomes a run."""

    def _joins(self, *, handed_off: bool) -> bool:
        """Whether a run that is parked with an equal request is doing the work that this asks."""
        return True

    def _repeats(self, mind: "MindView") -> str | None:
        """An unfinished run that was asked for just this, and should go on in its place."""
        return None
