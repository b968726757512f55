"""What each autonomy level does at a checkpoint, by the policy that the checkpoint declares."""

from typing import Literal, NamedTuple

Action = Literal["proceed", "park", "wait", "stop"]


class Policy(NamedTuple):
    name: str
    pack: str
    safe: Action
    supervised: Action
    editable: bool = False
    """Its file is there to be edited, and a `resume` without an answer approves it."""
    person_only: bool = False
    """An assistant may not answer for the person."""
    otherwise: Action = "wait"
    """At `human-required`, and without `--auto`."""

    def action(self, level: str) -> Action:
        return {"safe": self.safe, "supervised": self.supervised}.get(level, self.otherwise)


CORE = {
    Policy("review", "core", "proceed", "proceed", editable=True): "a file on the way",
    Policy("sign-off", "core", "proceed", "park", editable=True): "the finished work",
    Policy("routine", "core", "proceed", "proceed"): "cleaning up",
    Policy("reversible", "core", "proceed", "park"): "an effect that can be undone",
    Policy("ask", "core", "park", "park"): "any other question; the default",
    Policy("person", "core", "park", "park", person_only=True): "overwriting, merging, going live",
    Policy("yellow", "core", "park", "park", person_only=True): "the gate's YELLOW",
    Policy("stop", "core", "stop", "stop", otherwise="stop"): "the gate's RED",
    Policy("budget", "core", "park", "park", person_only=True): "spending past the token budget",
    Policy("compose", "core", "park", "park", otherwise="park"): "the host's turn as the model",
    Policy("change", "core", "park", "park", otherwise="park"): "a `Wait` for a value to change",
}
"""Each with what it is for."""


def markdown() -> str:
    """The table in AUTONOMY.md."""
    lines = [("policy", "for", "safe", "supervised", "human-required", ""), ("---",) * 6]
    for each, use in CORE.items():
        mark = "editable" * each.editable + "person only" * each.person_only
        lines.append((f"`{each.name}`", use, each.safe, each.supervised, each.otherwise, mark))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
