import shlex
from typing import Annotated, Literal

from pydantic import Field

from organism import Internal, Opinion, Positional, Record, Request, Thing


class Referent(Record):
    """What an argument may stand for."""

    argument: str
    kind: str
    name: str = ""
    """The sentence's words for it."""
    fits: list[Thing] = []
    certain: bool = False
    others: list[Thing] = []
    """What the workspace has of that kind, if nothing fits the name."""


class IntentOpinion(Opinion):
    verb: str | None = None
    args: list[str] = []
    """Command-line words. A thing stands by the sentence's name for it."""
    referent: Referent | None = None
    about: str | None = None
    """The kind of thing that the sentence asks to have something done to."""
    instead: list[str] = []
    """If no verb does that, a sentence for each act that one does to such a thing."""
    off: str | None = None
    """Why the verb that was meant cannot run: its pack is switched off."""
    confidence: float = 0
    """From 0 to 1. It orders guesses, and is no probability."""
    runner_up: str | None = None
    toss_up: bool = False
    """The runner-up is about as likely."""
    suggestion: str | None = None
    """The verb that the first word seems to be a typo for."""
    method: Literal["embedding", "words", "model"] = "words"
    notices: list[str] = []

    def favourable(self) -> bool:
        return self.verb is not None

    def show(self) -> str:
        lines = [
            shlex.join(["brain", self.verb, *self.args])
            if self.verb
            else self.off or "No verb fits."
        ]
        lines += [f"Or perhaps `{self.runner_up}`."] * self.toss_up
        lines += [f"Did you mean `{self.suggestion}`?"] * bool(self.suggestion)
        return "\n".join([*lines, *self.notices])


class IntentRequest(Request[IntentOpinion]):
    text: Annotated[str, Positional] = Field(
        max_length=2000, pattern=r"\S", description="What you want, in plain words"
    )
    verb: Annotated[str | None, Internal] = None
    """The verb is settled, and only its arguments are wanted."""
    local: Annotated[bool, Internal] = False
    """The sentence is from this machine, so a folder that it names may be looked at."""
