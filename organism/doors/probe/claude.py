"""Each kind of call that `brain` makes to Claude, through the code that a run uses."""

import os
from secrets import randbelow
from urllib.parse import urlsplit

from organism.doors.probe.checks import Check, LiveService, Outcome, Unreachable
from organism.errors import ModelError
from organism.kernel.model.claude import DEFAULT_ADDRESS, Claude
from organism.kernel.model.exchange import Json, Listener, Reply, Request
from organism.kernel.model.prompt import Prompt, Tool
from organism.kernel.model.service import Model
from organism.kernel.model.usage import Usage
from organism.record import Record
from organism.settings import ModelSettings

_BRIEF = "Answer as briefly as you can."
_CACHED_BYTES = 20_000
"""A prefix below a model's minimum is not cached, and no error says so."""


class Metered(Claude):
    """Counts all that is spent, on replies that broke off too."""

    usage = Usage()

    def send(self, request: Request, listener: Listener) -> tuple[Reply, Usage]:
        counted = Listener(listener.text, listener.status, self._count, listener.allowance)
        reply, usage = super().send(request, counted)
        self._count(usage)
        return reply, usage

    def _count(self, usage: Usage) -> None:
        self.usage += usage


class Boat(Record):
    name: str
    masts: int


class Berth(Record):
    boat: str


class Calls:
    def __init__(self, backend: Metered, settings: ModelSettings) -> None:
        self._backend = backend
        self._chunks: list[str] = []
        self._model = Model(settings, mode="claude", calls=self, emit=self._hear, backend=backend)

    def get(self, key: str) -> None:
        """No call is kept: each must reach the service."""

    def put(self, key: str, reply: str, usage: Usage) -> None:
        pass

    def _hear(self, kind: str, data: Json) -> None:
        if kind == "chunk":
            self._chunks.append(data["text"])
        elif kind == "status":
            self._chunks.clear()  # The reply starts again.

    def text(self) -> Outcome:
        try:
            text = self._model.text(Prompt(_BRIEF, "Name the seven days of the week."))
        except ModelError as error:
            if self._backend.usage.calls:
                raise
            raise Unreachable(error.cause, error.mend) from None
        if len(self._chunks) < 2 or "".join(self._chunks).strip() != text.strip():
            detail = "The reply did not arrive piece by piece. A proxy may be holding it back."
            return Outcome(passed=False, detail=detail)
        return Outcome(passed=True, detail=f"The reply came in {len(self._chunks)} pieces.")

    def structured(self) -> Outcome:
        asked = "The boat Petrel has three masts. Give its name and its number of masts."
        boat = self._model.structured(Prompt(_BRIEF, asked), Boat)
        if "petrel" in boat.name.casefold() and boat.masts == 3:
            return Outcome(passed=True, detail="It has the shape and the values asked for.")
        return Outcome(passed=False, detail=f"It has the shape, but the wrong values: {boat!r}.")

    def tools(self) -> Outcome:
        berth = str(1000 + randbelow(9000))  # Only the tool can know it.
        tool = Tool("find_berth", "The number of a boat's berth.", Berth, lambda _: berth)
        asked = "Use the tool to find the berth of the boat Petrel, and give its number in digits."
        loop = self._model.tools(Prompt(_BRIEF, asked), [tool], max_steps=3)
        if loop.stopped == "unused":
            detail = "It called no tool. Choose a model whose chat template has tools."
            return Outcome(passed=False, detail=detail)
        if berth not in loop.text.replace(",", ""):
            detail = "It called a tool, and never gave the result. Choose a more capable model."
            return Outcome(passed=False, detail=detail)
        return Outcome(passed=True, detail="It called the tool, and answered from the result.")

    def caching(self) -> Outcome:
        log = "".join(f"On day {day} the harbour was calm and open.\n" for day in range(500))
        size = min(_CACHED_BYTES, self._model.room(Prompt(_BRIEF, "")) * 3 // 4)
        system = f"{log[:size].rpartition('.')[0]}.\n\n{_BRIEF}"
        self._model.text(Prompt(system, "Was the harbour open on day 1? Say yes or no."))
        before = self._backend.usage.cache_read_tokens
        self._model.text(Prompt(system, "Was the harbour calm on day 2? Say yes or no."))
        if read := self._backend.usage.cache_read_tokens - before:
            return Outcome(passed=True, detail=f"A second call read {read:,} cached tokens.")
        detail = (
            "A second call read no cached tokens, so a paid service would charge in full. "
            "A local server may just not report them."
        )
        return Outcome(passed=False, detail=detail)


def service(
    backend: Metered, settings: ModelSettings, more: dict[str, Check], more_calls: int, *, off: bool
) -> LiveService:
    calls = Calls(backend, settings)
    count = 6 + more_calls
    return LiveService(
        "Claude",
        "--no-model was given." if off else backend.lack(),
        f"about {count} calls and 25,000 tokens, nearly all of them input, to {backend.name} at "
        f"{_host()}. Replies that must be asked for again can triple that.",
        {
            "streamed text": calls.text,
            "structured reply": calls.structured,
            "tool loop": calls.tools,
            "caching": calls.caching,
            **more,
        },
    )


def _host() -> str:
    """Not the whole address, which may hold a password."""
    address = os.environ.get("ANTHROPIC_BASE_URL", "").strip() or DEFAULT_ADDRESS
    try:
        return urlsplit(address).hostname or "ANTHROPIC_BASE_URL"
    except ValueError:
        return "ANTHROPIC_BASE_URL"
