"""The ranking, the plan and the digest, as a person reads them."""

from collections.abc import Sequence
from textwrap import indent

from organism import WorkType
from organism.text.counts import counted

from .contract import FeatureDecision, Ranked, Waiting, Worked

_SHOWN = 10
_NOTES_SHOWN = 3


def plan(task: Ranked, work: WorkType) -> str:
    more = len(task.notes) - _NOTES_SHOWN
    notes = ", ".join(task.notes[:_NOTES_SHOWN]) + f" and {more} more" * (more > 0)
    steps = work.steps or f"those of `brain {work.driver}`"
    return f"Next: {task.title}\n  From:  {notes or f'its {work.source}'}\n  Steps: {steps}."


def digest(decision: FeatureDecision, closing: str = "") -> str:
    ready = [task for task in decision.backlog if not task.obstacle]
    stuck = [f"- {t.title} ({t.id}): {t.obstacle}" for t in decision.backlog if t.obstacle]
    ended = [_worked(each) for each in decision.worked if each.status != "parked"]
    sections = {
        "Worked on": ended,
        "Ready, best first": _first([f"{n}. {_ranked(task)}" for n, task in enumerate(ready, 1)]),
        "Not ready": _first(stuck),
        "Questions for you": [_question(each) for each in decision.questions],
    }
    parts = [
        f"{name}:\n" + indent("\n".join(rows), "  ") for name, rows in sections.items() if rows
    ]
    return "\n\n".join(filter(None, [*parts, closing]))


def _first(rows: Sequence[str]) -> list[str]:
    more = len(rows) - _SHOWN
    return [*rows[:_SHOWN], *([f"and {more} more"] if more > 0 else [])]


def _ranked(task: Ranked) -> str:
    facts = [task.type, task.size, task.autonomy]
    facts += [f"{task.priority} priority"] * (task.priority != "normal")
    facts += [counted(task.passages, "passage")] * bool(task.passages)
    return f"{task.title} ({task.id}): {', '.join(facts)}"


def _worked(task: Worked) -> str:
    outcome = ", ".join(filter(None, [task.status, task.verdict]))
    return (
        f"- {task.title}: {outcome}\n{indent(str(task.file or task.location or task.reason), '  ')}"
    )


def _question(waiting: Waiting) -> str:
    lines = [waiting.question]
    if waiting.file:
        lines.append(f"File:   {waiting.file}")
    others = f"   # or: {', '.join(waiting.options[1:])}" if waiting.options[1:] else ""
    lines.append(f"Answer: {waiting.command}{others}")
    return f"- {waiting.title}\n" + indent("\n".join(lines), "  ")
