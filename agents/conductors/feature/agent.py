"""rank the backlog → a plan and a yes, or --auto → each task's driver in turn → the digest"""

from pathlib import Path

from organism import (
    Ask,
    Checkpoint,
    ConductorContext,
    Decision,
    HandOff,
    InputError,
    Next,
    Record,
    Step,
    Task,
)

from . import messages, ranking, waiting
from .contract import FeatureDecision, FeatureRequest, Ranked, Worked

_FAILURES_IN_A_ROW = 2


class State(Record):
    request: FeatureRequest
    backlog: list[Ranked]
    current: Ranked | None = None
    worked: list[Worked] = []
    last: FeatureDecision | None = None
    """What the latest driver told of its branch."""


def run(request: FeatureRequest, ctx: ConductorContext) -> Step:
    held = waiting.holders(ctx)
    tasks = [task for task in _asked_for(request, ctx) if _is_free(task, task.id in held)]
    state = State(request=request, backlog=ranking.rank(tasks, ctx))
    if not (best := _best(state)):
        return _decision(state, ctx, _advice(state, ctx))
    work = ranking.work_of(best, ctx)
    plan = messages.plan(best, work)
    if request.dry_run:
        return _decision(state, ctx, plan, about=best)
    if work.plans and not ctx.auto and len(state.backlog) > 1:
        ctx.status(messages.digest(FeatureDecision(backlog=state.backlog)))
    if ctx.auto or work.plans:
        return Next(start, state)
    proposal = _decision(state, ctx, f"{plan}\nStart it?", about=best)
    ctx.report(proposal)
    file = proposal.task / "task.md" if proposal.task else None
    question = f"What next?\n\n{proposal.message}"
    return Ask(Checkpoint(name="plan", question=question, file=file), start, state)


def start(state: State, ctx: ConductorContext) -> Step:
    if ctx.answer and not ctx.answer.yes:
        other = ctx.command("feature", "--task", "ID")
        message = f"Nothing was started. To take another task: {other}"
        return FeatureDecision(status="blocked", backlog=state.backlog, message=message)
    if not (best := _best(state)) or len(state.worked) >= state.request.limit:
        return _decision(state, ctx, "" if state.worked else _advice(state, ctx))
    work = ranking.work_of(best, ctx)
    if not (ctx.model.off or work.source):
        ctx.model.require()  # Said once here, not once for each task.
    state.backlog.remove(best)
    # Claim it, then look: another run may have taken it since the ranking, or be doing so now.
    ctx.work_on(best.id)
    task = ctx.mind.task(best.id)
    if not task or not _is_free(task, task.id in waiting.holders(ctx)):
        if ctx.auto:
            return Next(start, state)
        decision = _decision(state, ctx, f"“{best.title}” has been started or removed meanwhile.")
        decision.status = "blocked"
        return decision
    state.current = best
    ctx.report(FeatureDecision(task=task.folder, backlog=state.backlog, worked=state.worked))
    ctx.status(f"Starting “{task.title}”")
    order = ctx.verbs.request(work.driver, [f"--task={task.id}"])
    return HandOff(order, collect, state, go_on=ctx.auto, chosen=bool(ctx.answer))


def collect(state: State, ctx: ConductorContext) -> Step:
    assert state.current
    written = ctx.handed_back(Decision)
    state.worked.append(_worked(state.current, written, ctx))
    state.last = FeatureDecision().with_child(written).model_copy(update={"task": None})
    if not ctx.auto:
        decision = _decision(state, ctx)
        decision.status, decision.message = written.status, written.message
        return decision
    # A wrong key or a service that is down would fail every task in turn.
    latest = [each.status for each in state.worked[-_FAILURES_IN_A_ROW:]]
    if latest == ["failed"] * _FAILURES_IN_A_ROW and _best(state):
        return _decision(state, ctx, f"Stopped, since {len(latest)} tasks in a row failed.")
    return Next(start, state)


def _asked_for(request: FeatureRequest, ctx: ConductorContext) -> list[Task]:
    if not request.task:
        return ctx.mind.tasks()
    if not (task := ctx.mind.task(Path(request.task).name)):
        raise InputError(f"There is no task {request.task!r}.", "Use a name from mind/draft/.")
    if task.state != "draft" and task.id not in waiting.holders(ctx):
        driver = ranking.work_of(task, ctx).driver
        mend = f"To go on with it: {ctx.command(driver, '--task', task.id)}"
        raise InputError(f"{task.id} is {task.state}, so it is not in the backlog.", mend)
    return [task]


def _is_free(task: Task, held: bool) -> bool:
    return task.state == "draft" and not held


def _best(state: State) -> Ranked | None:
    return next((task for task in state.backlog if not task.obstacle), None)


def _worked(task: Ranked, written: Decision, ctx: ConductorContext) -> Worked:
    """A driver's decision may have an `article`, a `location` and a `verdict`."""
    found = ctx.mind.task(task.id)
    research = found.folder / "research.md" if found and written.status == "done" else None
    return Worked(
        id=task.id,
        title=task.title,
        run=written.run,
        status=written.status,
        file=getattr(written, "article", None)
        or (research if research and research.exists() else None),
        location=getattr(written, "location", None),
        verdict=getattr(written, "verdict", None),
        reason=written.error or (written.message if written.status == "blocked" else ""),
    )


def _advice(state: State, ctx: ConductorContext) -> str:
    if any((task.obstacle or "").startswith("the notes") for task in state.backlog):
        notes, web = ctx.command("ingest", "FOLDER"), ctx.command("write", "--task", "ID", "--web")
        return f"Nothing can be started. Add notes with `{notes}`, or use the web with `{web}`."
    return f"Nothing is left to start. File an idea with `{ctx.command('intake', 'IDEA')}`."


def _decision(
    state: State, ctx: ConductorContext, closing: str = "", about: Ranked | None = None
) -> FeatureDecision:
    about = about or state.current
    task = ctx.mind.task(about.id) if about else None
    decision = FeatureDecision(
        task=task.folder if task else None,
        backlog=state.backlog,
        worked=state.worked,
        questions=waiting.questions(ctx),
    )
    decision = decision.with_child(state.last)
    decision.message = messages.digest(decision, closing)
    return decision
