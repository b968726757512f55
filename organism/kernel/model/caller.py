"""Get one usable reply: from the run's kept calls if it is there, with bounded repair if not."""

import hashlib
import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TypeVar
from uuid import uuid4

from pydantic import ValidationError

from organism.errors import ModelError
from organism.kernel import pacing, spans
from organism.kernel.model.budget import Budget
from organism.kernel.model.exchange import (
    Backend,
    Emit,
    Json,
    KeptCalls,
    Listener,
    Reply,
    Request,
    said,
)
from organism.kernel.model.failures import SMALLER
from organism.kernel.model.usage import Usage
from organism.kernel.model.window import Window, tokens
from organism.record import explain

T = TypeVar("T")

REPAIRS = 2
_FINISHED = ("end_turn", "stop_sequence", "tool_use")


class WindowFull(ModelError):
    """The prompt and a reply do not fit the window together."""


@dataclass(frozen=True)
class Caller:
    backend: Backend
    window: Window
    calls: KeptCalls
    emit: Emit
    unguarded: Callable[[], AbstractContextManager[None]]
    require: Callable[[], None]
    budget: Budget | None

    def tell(self, kind: str, data: Json) -> None:
        with self.unguarded():
            self.emit(kind, data)

    def obtain(
        self,
        request: Request,
        accept: Callable[[Reply], T],
        label: str,
        *,
        stream: bool = False,
        may_fill: bool = False,
    ) -> T:
        """What `accept` makes of the first finished reply at which it raises no `ValueError`.

        With `may_fill` the run goes on after `WindowFull`, so a resume must meet the same end.
        """
        name = f"{label} " if label else ""
        if not self.window.fits(request):
            raise WindowFull(
                f"The {name}prompt needs about {tokens(request):,} tokens, which leaves no room "
                f"for a reply in a window of {self.window.size:,}.",
                "Shorten its input, or raise `context_tokens` under [model] in brain.toml.",
            )
        series = self._series(request)
        asked, problem = request, ""
        for repair in range(REPAIRS + 1):
            if repair:
                message = f"The {name}reply was not usable. {problem} Asking again."
                self.tell("status", {"message": message})
            reply = self._reply(asked, f"{series}/{repair}", label, stream)
            if reply.stop == "schema_enforcement_failed":
                problem = "It could not be held to its schema."
                continue
            if reply.stop not in _FINISHED:
                failure = self._unfinished(reply, asked, name)
                if not (may_fill and isinstance(failure, WindowFull)):
                    self._abandon(series)
                raise failure
            try:
                return accept(reply)
            except ValueError as error:
                problem = problem_of(error)
                asked = self._repair(request, reply, problem)
        self._abandon(series)
        raise ModelError(
            f"The model gave no usable {name}reply in {REPAIRS + 1} tries. {problem}",
            "Try again, or set ANTHROPIC_MODEL to a more capable model.",
        )

    def _series(self, request: Request) -> str:
        """Name the tries at a request. Those that ended in failure are not replayed."""
        name, number = digest(self.backend.name, request), 0
        with self.unguarded():
            while self.calls.get(f"{name}/{number}/abandoned") is not None:
                number += 1
        return f"{name}/{number}"

    def _abandon(self, series: str) -> None:
        with self.unguarded():
            self.calls.put(f"{series}/abandoned", "{}", Usage())

    def _reply(self, request: Request, place: str, label: str, stream: bool) -> Reply:
        def show(text: str) -> None:
            if stream and text:
                self.emit("chunk", {"text": text})

        key = digest(place, request)
        with self.unguarded():
            if (kept := self.calls.get(key)) is not None:
                reply = Reply.model_validate(json.loads(kept))
                show(reply.text)
                return reply
            self.require()
            while (fresh := self._send(request, key, label, show)) is None:
                self.emit("status", {"message": "The token budget cut the reply off."})
            pacing.await_room()
            return fresh

    def _send(
        self, request: Request, key: str, label: str, show: Callable[[str], None]
    ) -> Reply | None:
        """Pay for a reply and keep it. None if it was the budget that cut it off."""
        longest = allowed = self.window.allowance(request)
        cut_at = int(self.calls.get(f"{key}/cut") or 0)

        def allow(asked: Request, so_far: Usage) -> int:
            nonlocal allowed
            if self.budget:
                pending = so_far.tokens
                allowed = self.budget.allowance(asked, longest, cut_at=cut_at, pending=pending)
            return allowed

        def count(usage: Usage) -> None:
            if usage.calls:
                self.calls.put(f"wasted/{uuid4().hex}", "{}", usage)

        listener = Listener(show, lambda text: self.emit("status", {"message": text}), count, allow)
        with spans.of_call(self.backend.name, request, label) as span:
            reply, usage = self.backend.send(request, listener)
            span.set({"gen_ai.request.max_tokens": allowed})
            spans.end_call(span, request, reply, usage)
        if reply.stop == "max_tokens" and allowed < longest:
            self.calls.put(f"{key}/cut", str(allowed), usage)
            return None
        # `asked` lets a recording find the reply again, whichever model gave it.
        self.calls.put(key, json.dumps(reply.model_dump() | {"asked": digest("", request)}), usage)
        return reply

    def _repair(self, request: Request, reply: Reply, problem: str) -> Request:
        """Show the model its reply and the problem, or as much of that as the window takes."""
        again = "Give the whole reply again, corrected, with no remark on the correction."
        if reply.text.strip():
            complaint = said("user", f"That reply cannot be used. {problem}\n{again}")
            full = request.then(said("assistant", reply.text), complaint)
            if self.window.allowance(full) >= self._needed(request, full) and self.window.fits(
                full
            ):
                return full
        brief = request.then(said("user", f"An earlier reply was unusable. {problem}\n{again}"))
        return brief if self.window.fits(brief) else request

    def _needed(self, request: Request, repair: Request) -> int:
        """The corrected reply will be about as long as the faulty one."""
        return min(self.window.longest_reply, tokens(repair) - tokens(request))

    def _unfinished(self, reply: Reply, request: Request, name: str) -> ModelError:
        stop, allowance = reply.stop, self.window.allowance(request)
        if stop == "max_tokens":
            cause = f"The {name}reply was cut off at its limit of {allowance:,} tokens."
            if allowance < self.window.longest_reply:
                mend = "Raise `context_tokens` under [model] in brain.toml, then try again."
                return WindowFull(cause, mend)
            mend = "Raise `max_tokens` under [model] in brain.toml, then try again."
            return ModelError(cause, mend)
        if stop == "model_context_window_exceeded":
            return WindowFull(f"The {name}reply was cut off: the model's window is full.", SMALLER)
        if stop == "refusal":
            why = f" ({reply.reason})" if reply.reason else ""
            return ModelError(
                f"The model declined to give the {name}reply{why}.",
                "Reword the request or leave out the material that it objects to, or start again "
                "with --no-model.",
            )
        cause = f"The model stopped before the end of its {name}reply ({stop!r})."
        return ModelError(cause, "Try again.")


def problem_of(error: ValueError) -> str:
    """Why a reply was rejected, as a sentence."""
    problem = explain(error) if isinstance(error, ValidationError) else str(error)
    return problem if problem.endswith((".", "?", "!")) else f"{problem}."


def digest(scope: str, request: Request) -> str:
    spelled = json.dumps([scope, request.model_dump()], sort_keys=True)
    return hashlib.sha256(spelled.encode()).hexdigest()
