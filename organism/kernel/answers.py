"""Match what a person typed to a checkpoint's options."""

from dataclasses import dataclass

from organism.errors import InputError
from organism.kernel.contract import Checkpoint

_SHORT = {"y": "yes", "ok": "yes", "approve": "yes", "n": "no"}


@dataclass(frozen=True)
class Reply:
    """What a person sends to a run that has stopped."""

    text: str | None = None
    origin: str = "resume"
    checkpoint: str | None = None
    """The id of the question that they saw, when the door knows it."""
    auto: bool = False
    model: str | None = None
    by_person: bool = True
    """False when an assistant sent it, and the door could not ask the person."""


def match(checkpoint: Checkpoint | None, reply: Reply) -> str | None:
    """The option that the reply means, or None if it carries no answer."""
    if reply.checkpoint and (checkpoint is None or checkpoint.id != reply.checkpoint):
        cause = "That question has been answered elsewhere in the meantime."
        raise InputError(cause, "See where the run stands with `brain runs`.")
    if reply.text is None:
        return None
    if checkpoint is None:
        raise InputError("This run is not waiting for an answer.", "Resume it without --answer.")
    if checkpoint.policy == "stop":
        raise InputError(checkpoint.question, "No answer overrides this.")
    if checkpoint.policy == "compose":
        cause = "This run is waiting for the model's reply in a file, not for an answer."
        raise InputError(cause, f"Write {checkpoint.file}, then resume without --answer.")
    if not reply.by_person and checkpoint.person_only:
        cause = f"Only a person can answer this, and an assistant did: {checkpoint.question}"
        raise InputError(cause, "It stays parked. Answer it in a terminal, with `brain resume`.")
    if not checkpoint.options:
        return reply.text
    typed = reply.text.strip().casefold()
    options = {option.casefold(): option for option in checkpoint.options}
    if chosen := options.get(typed) or options.get(_SHORT.get(typed, "")):
        return chosen
    raise InputError(
        f"{reply.text!r} does not answer: {checkpoint.question}",
        f"Answer with one of: {', '.join(checkpoint.options)}.",
    )
