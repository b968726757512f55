"""Keep a run within its tokens: shorten a reply's allowance to what is left, or stop and ask."""

from collections.abc import Callable
from dataclasses import dataclass

from organism.kernel.model.exchange import Request
from organism.kernel.model.pause import Pause
from organism.kernel.model.window import tokens

SHORTEST_REPLY = 256
# The API adds instructions of its own for tools and for a schema, and bills them.
_HIDDEN_TOKENS = 600

Account = Callable[[], tuple[int, int]]
"""The tokens that a run has spent, and those that a person granted beyond the setting."""


@dataclass(frozen=True)
class Budget:
    run_tokens: int
    account: Account

    def allowance(self, request: Request, longest: int, *, cut_at: int, pending: int) -> int:
        """How long the reply may be. `pending` tokens are spent, but not yet in the account.

        A reply that the budget cut off at `cut_at` is only worth asking for with twice the room.
        """
        spent, granted = self.account()
        spent, limit = spent + pending, self.run_tokens + granted
        prompt = tokens(request) + (_HIDDEN_TOKENS if request.tools or request.shape else 0)
        left = limit - spent - prompt
        lacking = min(longest, max(SHORTEST_REPLY, 2 * cut_at)) - left
        if lacking <= 0:
            return min(longest, left)
        words = [f"This run has spent {spent:,} of its {limit:,} tokens."]
        if cut_at:
            words.append("A reply did not fit in what was left, and was not used.")
        words.append(f"The next call may cost up to {prompt + longest:,}.")
        if lacking > self.run_tokens:
            words.append(
                "One yes will not cover it: raise `run_tokens` under [model] in brain.toml to "
                f"{self.run_tokens + longest - left:,} instead."
            )
        words.append(f"Allow {self.run_tokens:,} more?")
        raise Pause("budget", " ".join(words), ("yes", "no"))
