"""Order the backlog: by priority, then by how well the notes cover a task, its size and its age."""

from collections.abc import Sequence

from organism import ConductorContext, Task
from organism.text.analysis import language, terms

from ...faculties.retrieval.contract import RetrievalRequest
from .contract import Ranked

_PRIORITIES = ("high", "normal", "low")
_SIZES = ("small", "medium", "large")
_NEAREST = 8
_TOPIC_CHARACTERS = 500


def rank(tasks: Sequence[Task], ctx: ConductorContext) -> list[Ranked]:
    oldest_first = sorted(tasks, key=lambda task: task.headers.get("filed", ""))
    return sorted((_weigh(task, ctx) for task in oldest_first), key=_place)


def _place(task: Ranked) -> tuple[bool, int, int, int]:
    priority, size = _PRIORITIES.index(task.priority), _SIZES.index(task.size)
    return task.obstacle is not None, priority, -task.passages, size


def _weigh(task: Task, ctx: ConductorContext) -> Ranked:
    ranked = Ranked(
        id=task.id,
        title=task.title,
        type=task.type or "article",
        size=_header(task, "size", _SIZES),
        priority=_header(task, "priority", _PRIORITIES),
        autonomy=task.autonomy or "human-required",
    )
    if task.type == "chore":
        ranked.obstacle = "a chore, so yours to do"
        return ranked
    topic = (task.headers.get("topic") or task.title)[:_TOPIC_CHARACTERS]
    opinion = ctx.consult(RetrievalRequest(query=topic, k=_NEAREST))
    if not (opinion.found and opinion.passages):
        ranked.obstacle = "the notes don't cover it"
        return ranked
    if opinion.lacking:
        ranked.obstacle = "the notes only touch on it"
        return ranked
    # The nearest passages come whatever the query, so count only those that share its terms.
    tongue = language(" ".join(passage.text for passage in opinion.passages))
    wanted = set(terms(topic, tongue))
    shared = [wanted & {*terms(f"{each.title} {each.text}", tongue)} for each in opinion.passages]
    pairs = zip(opinion.passages, shared, strict=True)
    bearing = [each for each, own in pairs if 2 * len(own) > len(wanted)] or opinion.passages[:1]
    ranked.passages = len(bearing)
    ranked.notes = list(dict.fromkeys(passage.source for passage in bearing))
    return ranked


def _header(task: Task, name: str, values: tuple[str, str, str]) -> str:
    """A missing or unknown value counts as the middle one."""
    value = task.headers.get(name, "").lower().strip("`\"'. ")
    return value if value in values else values[1]
