"""The tasks that a run holds already, and what each of those runs needs from a person."""

from organism import ConductorContext, RunSummary, Task

from .contract import Waiting

_ALL = 100_000
_RECENT = 500


def holders(ctx: ConductorContext) -> dict[str, RunSummary]:
    """By task: another run that is unfinished, or else its driver's latest, if that failed."""
    drivers = {work.driver for work in ctx.verbs.work_types().values()}
    latest = {run.task: run for run in ctx.mind.runs(limit=_RECENT)[::-1] if run.agent in drivers}
    failed = [run for run in latest.values() if run.status == "failed"]
    # A parent is parked with its child. The one that has the question comes last, and wins.
    unfinished = ctx.mind.runs(unfinished=True, limit=_ALL)[::-1]
    unfinished.sort(key=lambda run: run.checkpoint is not None)
    return {run.task: run for run in (*failed, *unfinished) if run.task and run.id != ctx.run}


def questions(ctx: ConductorContext) -> list[Waiting]:
    stopped = [(ctx.mind.task(id), run) for id, run in holders(ctx).items()]
    return [
        _waiting(task, run, ctx)
        for task, run in stopped
        if task and task.state != "complete" and run.status != "running"
    ]


def _waiting(task: Task, run: RunSummary, ctx: ConductorContext) -> Waiting:
    how = "failed" if run.status == "failed" else "was cut off"
    waiting = Waiting(
        id=task.id,
        title=task.title,
        run=run.id,
        question=f"Its run {how} at the {run.stage} stage. Go on from there?",
        command=ctx.command("resume", run.id),
    )
    if run.status == "parked" and (asked := ctx.question(run.id)):
        waiting.checkpoint, waiting.question = asked.name, asked.question
        waiting.options, waiting.file = asked.options, asked.file
        if asked.policy not in ("compose", "change"):  # which take no answer
            answer = next(iter(asked.options), "TEXT")
            waiting.command = ctx.command("resume", run.id, "--answer", answer)
    return waiting
