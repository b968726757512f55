"""The model as an agent sees it: text, a structured reply, or a tool loop."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel

from organism.errors import InputError
from organism.kernel.model.budget import Account, Budget
from organism.kernel.model.caller import Caller
from organism.kernel.model.claude import Claude
from organism.kernel.model.exchange import Backend, Emit, KeptCalls, Reply, Request
from organism.kernel.model.host import Host
from organism.kernel.model.loop import LoopResult, run_loop
from organism.kernel.model.prompt import Prompt, Tool
from organism.kernel.model.shapes import parse, shaped
from organism.kernel.model.window import Window
from organism.settings import ModelSettings

__all__ = ["KeptCalls", "LoopResult", "Model"]

T = TypeVar("T", bound=BaseModel)


class Model:
    def __init__(
        self,
        settings: ModelSettings,
        *,
        mode: Literal["claude", "host", "none"],
        calls: KeptCalls,
        emit: Emit,
        unguarded: Callable[[], AbstractContextManager[None]] = nullcontext,
        account: Account | None = None,
        folder: Path | None = None,
        backend: Backend | None = None,
    ) -> None:
        """Only a run can park, so only a run gives its `account` and a `folder` for the host."""
        self.off = mode == "none"
        self._backend: Backend = backend or Claude(settings.timeout_seconds)
        self._window = Window(settings)
        self._hosted = mode == "host"
        self._host = Host(folder, calls, emit, unguarded) if self._hosted and folder else None
        budget = Budget(settings.run_tokens, account) if account else None
        self._caller = Caller(
            self._backend, self._window, calls, emit, unguarded, self.require, budget
        )

    @property
    def available(self) -> bool:
        return self._host is not None or self.calls_tools

    @property
    def calls_tools(self) -> bool:
        """Whether `tools` can be used: only Claude calls them."""
        return not (self.off or self._hosted or self._backend.lack())

    def require(self) -> None:
        """Stop, with the mend, unless the model can be called."""
        if self.off:
            raise InputError(
                "This needs the model, and --no-model turned it off.",
                "Run it without --no-model, with ANTHROPIC_API_KEY or BRAIN_MODEL=host set.",
            )
        if self._hosted and not self._host:
            raise InputError(
                "This needs the model, and the host can be the model only within a run.",
                "Use a conductor that consults this faculty, or Claude with ANTHROPIC_API_KEY.",
            )
        if not self._hosted and (lack := self._backend.lack()):
            raise InputError(
                f"This needs the model, and {lack}",
                "Set it; or pass --no-model to work from your notes' own sentences; or, in Claude "
                "Code or Codex, set BRAIN_MODEL=host to make the assistant the model.",
            )

    def room(self, prompt: Prompt) -> int:
        """How many more characters fit beside a reply. Beyond ASCII, count UTF-8 bytes."""
        # A prompt is often measured while its user text is still empty.
        return self._window.room(Request.of(replace(prompt, user=f"{prompt.user}.")))

    def text(self, prompt: Prompt, *, check: Callable[[str], None] | None = None) -> str:
        """A finished reply, streamed as `chunk` events. `check` rejects one by `ValueError`."""

        def accept(reply: Reply) -> str:
            text = _words(reply)
            if check:
                check(text)
            return text

        if self._host:
            return self._host.obtain(prompt, None, accept)
        return self._on().obtain(Request.of(prompt), accept, prompt.label, stream=True)

    def structured(
        self, prompt: Prompt, schema: type[T], *, check: Callable[[T], None] | None = None
    ) -> T:
        """A reply that is valid for `schema`. `check` rejects one by `ValueError`."""

        def accept(reply: Reply) -> T:
            value = parse(_words(reply), schema)
            if check:
                check(value)
            return value

        if self._host:
            return self._host.obtain(prompt, schema.model_json_schema(), accept)
        return self._on().obtain(shaped(Request.of(prompt), schema), accept, prompt.label)

    def tools(self, prompt: Prompt, tools: Sequence[Tool[Any]], *, max_steps: int) -> LoopResult:
        """Let the model call `tools`. A step is one reply, however many calls it holds."""
        if self._hosted:
            raise InputError(
                "This agent needs a model that calls tools, and BRAIN_MODEL=host cannot.",
                "Use Claude, or have the agent check `model.calls_tools` first.",
            )
        return run_loop(self._on(), prompt, tools, max_steps)

    def _on(self) -> Caller:
        # A missing key is no reason to stop yet: the reply may be kept.
        if self.off or self._hosted:
            self.require()
        return self._caller


def _words(reply: Reply) -> str:
    if reply.stop == "tool_use":
        raise ValueError("It called a tool, and there are none.")
    if not reply.text.strip():
        raise ValueError("It was empty.")
    return reply.text
