"""`--drop` and `--restore`. Neither deletes anything."""

from pathlib import Path

from organism import ConductorContext, InputError
from organism.text.counts import counted

from .contract import IntakeDecision


def drop(name: str, ctx: ConductorContext) -> IntakeDecision:
    id = Path(name).name
    back = f"To bring it back: {ctx.command('intake', '--restore', id)}"
    if not (task := ctx.mind.task(id)):
        if id in ctx.mind.dropped():
            return IntakeDecision(message=f"{id} is dropped. {back}")
        raise InputError(f"There is no task {id!r}.", "`brain feature --dry-run` lists their ids.")
    runs = [run for run in ctx.mind.runs(unfinished=True, limit=100_000) if run.task == id]
    if busy := next((run for run in runs if run.status == "running"), None):
        mend = f"Stop it first: {ctx.command('cancel', busy.id)}"
        raise InputError(f"Run {busy.id} is working on {id}.", mend)
    for run in runs:
        ctx.cancel(run.id)
    cancelled = f", and cancelled {counted(len(runs), 'waiting run')}" * bool(runs)
    message = f"Dropped “{task.title}”{cancelled}. Its files are in {ctx.mind.drop(id)}\n{back}"
    return IntakeDecision(title=task.title, type=task.type, message=message)


def restore(name: str, ctx: ConductorContext) -> IntakeDecision:
    id, dropped = Path(name).name, ctx.mind.dropped()
    task = ctx.mind.task(id) if id not in dropped else ctx.mind.restore(id)
    if not task:
        mend = f"These are: {', '.join(dropped)}." if dropped else "None is."
        raise InputError(f"No task called {id!r} is dropped.", mend)
    last = next((run for run in ctx.mind.runs(limit=10_000) if run.task == id), None)
    lines = [f"“{task.title}” is in {task.folder}"]
    if last and last.status == "blocked":
        lines.append(f"To go on where it stopped: {ctx.command('resume', last.id)}")
    return IntakeDecision(
        task=task.folder, title=task.title, type=task.type, message="\n".join(lines)
    )
