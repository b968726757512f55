"""idea → topic, type, size and autonomy → mind/draft/<task>/task.md"""

from datetime import date
from typing import get_args

from organism import ConductorContext, Step, Task
from organism.text.slug import slugify

from . import likeness, reading
from .contract import Autonomy, IntakeDecision, IntakeRequest, Size

_LEVELS: tuple[Autonomy, ...] = get_args(Autonomy)


def run(request: IntakeRequest, ctx: ConductorContext) -> Step:
    idea = reading.read(request.text, request.type)
    # Named after the run, so that a resumed run files no second task, nor finds its own.
    name = f"{slugify(idea.topic, 40)}-{ctx.run[:6]}"
    others = [task for task in ctx.mind.tasks() if task.id != name]
    if not request.again and (twin := likeness.duplicate(idea, others)):
        told = f"Already filed, in {twin.folder}\nNothing was changed. To file it anyway: --again"
        return _decision(twin, told).model_copy(update={"duplicate": True})

    similar = likeness.similar(idea, others, ctx)
    size = request.size or idea.size
    autonomy = _autonomy(idea, size, request.autonomy, ctx.by_person)
    headers = {
        "Type": idea.type,
        "Size": size,
        "Autonomy": autonomy,
        "Priority": request.priority,
        "Filed": date.today().isoformat(),
        "Instructions": request.text,
    }
    task = ctx.mind.file_task(name, idea.topic[:1].upper() + idea.topic[1:], headers)
    lines = [
        f"Filed “{task.title}”: {idea.type}, {size}, {autonomy}.",
        str(task.folder / "task.md"),
        *(f"Similar: “{other.title}” ({other.state}/{other.id})" for other in similar),
        f"Nothing was started. For what to do next: {ctx.command('feature')}",
    ]
    decision = _decision(task, "\n".join(lines))
    decision.similar = [other.id for other in similar]
    return decision


def _autonomy(idea: reading.Idea, size: Size, asked: Autonomy | None, by_person: bool) -> Autonomy:
    usual: Autonomy = "supervised" if size == "large" else "safe"
    if idea.type == "chore" or idea.wants_a_person:
        usual = "human-required"
    if asked and by_person:
        return asked
    # A model or a guess may ask for more oversight, never for less.
    return max(usual, asked or usual, key=_LEVELS.index)


def _decision(task: Task, message: str) -> IntakeDecision:
    return IntakeDecision(
        task=task.folder,
        title=task.title,
        type=task.type,
        size=task.headers.get("size", ""),
        autonomy=task.autonomy,
        message=message,
    )
