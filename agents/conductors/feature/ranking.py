"""Order the backlog: by priority, then by how well the notes cover a task, its size and its age."""

from collections.abc import Callable, Sequence
from functools import cache

from organism import ConductorContext, InputError, Task, WorkType
from organism.text.analysis import language, terms

from ...faculties.retrieval.contract import RetrievalRequest
from .contract import Ranked

_PRIORITIES = ("high", "normal", "low")
_SIZES = ("small", "medium", "large")
_NEAREST = 8
_TOPIC_CHARACTERS = 500


def work_of(task: Task | Ranked, ctx: ConductorContext) -> WorkType:
    """A type that names no driver is worked as an article. Raises if its pack is off."""
    found = ctx.mind.task(task.id)
    work = ctx.verbs.work(found.type if found else task.type, found.headers if found else {})
    work = work if work and work.driver else ctx.verbs.work("article", {})
    assert work
    return work


def rank(tasks: Sequence[Task], ctx: ConductorContext) -> list[Ranked]:
    oldest_first = sorted(tasks, key=lambda task: task.headers.get("filed", ""))
    refresh = cache(lambda: ctx.memory.ingest(embed=False, progress=ctx.status))
    return sorted((_weigh(task, ctx, refresh) for task in oldest_first), key=_place)


def _place(task: Ranked) -> tuple[bool, int, int, int]:
    priority, size = _PRIORITIES.index(task.priority), _SIZES.index(task.size)
    # One that is ready without any passage has a source of its own, and so is fully covered.
    return task.obstacle is not None, priority, -(task.passages or _NEAREST), size


def _weigh(task: Task, ctx: ConductorContext, refresh: Callable[[], object]) -> Ranked:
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
    try:
        work = work_of(task, ctx)
        ctx.verbs.get(work.driver)
    except InputError as error:
        ranked.obstacle = error.cause[:1].lower() + error.cause[1:].rstrip(".")
        return ranked
    refresh()
    if work.source:
        ranked.type = task.type or work.name
        if not task.headers.get(work.source):
            ranked.obstacle = f"its task.md needs a line `{work.source.capitalize()}: …`"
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
