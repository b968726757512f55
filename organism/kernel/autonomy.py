"""What each autonomy level does at each checkpoint. AUTONOMY.md shows this table."""

from typing import Literal, NamedTuple

from organism.organs.mind.protocol import LEVELS, Level, Task

Action = Literal["proceed", "proceed and log", "park", "wait", "stop", "a person, always"]

SAFE_TYPES = ("article", "post", "docs", "research")
STAGE_FILES = ("guideline", "research", "draft")
"""The only checkpoints that a `resume` without an answer approves."""


class Row(NamedTuple):
    label: str
    names: tuple[str, ...]
    actions: tuple[Action, Action, Action]
    """For safe, supervised and human-required."""


TABLE = (
    Row("guideline, research", ("guideline", "research"), ("proceed", "proceed", "wait")),
    Row("draft sign-off", ("draft",), ("proceed", "park", "wait")),
    Row("overwrite an article", ("overwrite",), ("park", "park", "wait")),
    Row("deliver as a draft, GREEN", ("deliver",), ("proceed", "park", "wait")),
    Row("YELLOW", ("yellow",), ("park", "park", "wait")),
    Row("RED", ("red",), ("stop", "stop", "stop")),
    Row("merge, or anything that goes live", ("merge", "live"), ("a person, always",) * 3),
    Row("clean-up", ("clean-up",), ("proceed and log", "proceed and log", "wait")),
    Row("spend past the token budget", ("budget",), ("a person, always",) * 3),
    Row("the host writes the model's reply", ("compose",), ("park", "park", "park")),
)
_ROWS = {name: row for row in TABLE for name in row.names}


def level(task: Task | None, *, auto: bool) -> Level:
    """The lower of the task's header and its type's cap. Levels bind only under `--auto`."""
    if not auto or task is None or task.autonomy is None:
        return "human-required"
    cap: Level = "safe" if task.type in SAFE_TYPES else "supervised"
    return max(task.autonomy, cap, key=LEVELS.index)


def action(checkpoint: str, at: Level) -> Action:
    """A checkpoint that the table does not name is a person's to answer."""
    row = _ROWS.get(checkpoint)
    chosen = row.actions[LEVELS.index(at)] if row else "a person, always"
    if chosen == "a person, always":
        return "wait" if at == "human-required" else "park"
    return chosen


def needs_a_person(checkpoint: str) -> bool:
    """Whether the table keeps this checkpoint for a person at every level."""
    return checkpoint in _ROWS and action(checkpoint, "safe") == "park"


def markdown() -> str:
    lines = [("checkpoint", "name in code", *LEVELS), ("---",) * 5]
    lines += [(r.label, ", ".join(f"`{name}`" for name in r.names), *r.actions) for r in TABLE]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
