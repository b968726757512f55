"""plan → worktree → the work ⇄ commit, review, gate → push and pull request"""

from pathlib import Path
from textwrap import indent
from typing import Literal

from organism import (
    Ask,
    BrainError,
    Checkpoint,
    ConductorContext,
    InputError,
    Next,
    Order,
    Record,
    Step,
)
from organism.packs.coding import diff_reader
from organism.packs.coding.actions import Coding
from organism.packs.coding.commands import CANNOT_RUN, last_lines, watched
from organism.packs.coding.job import CodeJob
from organism.packs.coding.records import AGENT_LOG, BRIEF, DIFF, PLAN, TARGET, Change, Reviewed

from ...faculties.review.contract import ReviewRequest
from . import messages, planning
from .closing import (  # noqa: F401  A resume finds its stage by name in this module.
    begin_closing,
    clean_up,
    close_issue,
    complete_task,
    inspect_merge,
    take_merge_answer,
)
from .contract import CodeDecision, CodeRequest

_LINES_FED_BACK, _LINES_SHOWN = 80, 12
_MOST_STREAMED = 500_000


class State(Record):
    task: str
    feedback: list[str] = []
    """What the next round is to do, beyond the plan."""
    rounds: int = 0
    commit: str = ""
    """The one that was last reviewed."""
    stalled: bool = False
    """The last round changed nothing, so another would not either."""
    verdict: Literal["GREEN", "YELLOW", "RED"] | None = None
    """The gate's, on that commit."""
    offered: str = ""
    """The commit that the open question would let leave."""


def run(request: CodeRequest, ctx: ConductorContext) -> Step:
    ctx.verbs.work("feature", {})  # Refuses before any work, if there would be no review.
    job = CodeJob(ctx.mind, ctx.settings, Path(request.task).name)
    task = job.task
    if request.close:
        return begin_closing(request, job, ctx)
    if task.state == "complete" or (job.delivery and job.delivery.merged):
        raise InputError(f"{task.id} has been merged.", "File a new task with `brain intake`.")
    ctx.work_on(task.id)
    _take_over(task.id, ctx)
    state = State(task=task.id, feedback=[request.instructions] if request.instructions else [])
    if Change.read(ctx.mind, task.id):
        return Next(open_worktree, state)

    plan, question = planning.plan(job, ctx)
    file = ctx.mind.write(task.id, PLAN, plan)
    ctx.report(CodeDecision(task=task.folder))
    return Ask(Checkpoint(name="plan", policy="review", question=question, file=file), begin, state)


def begin(state: State, ctx: ConductorContext) -> Step:
    job = CodeJob(ctx.mind, ctx.settings, state.task)
    if ctx.answer and not ctx.answer.yes:
        return CodeDecision(status="blocked", task=job.task.folder, message="Nothing was started.")
    if not Change.read(ctx.mind, state.task):
        clone, branch = job.clone, f"brain/{job.name}"
        start, pushed = clone.tips(base := clone.base(), branch)
        if pushed or clone.own_tip(branch):  # Someone else's, or another workspace's.
            branch += f"-{ctx.run[:6]}"
        Change(branch=branch, base=base, fork=start).write(ctx.mind, state.task)
    return Next(open_worktree, state)


def open_worktree(state: State, ctx: ConductorContext) -> Step:
    ctx.mind.move(state.task, "active")
    job = CodeJob(ctx.mind, ctx.settings, state.task)
    ctx.hands.open(Coding).open_worktree(job)
    job.change.opened = True
    job.change.write(ctx.mind, state.task)
    return Next(collect if job.change.worked and not state.feedback else work, state)


def work(state: State, ctx: ConductorContext) -> Step:
    job = _job(state, ctx)
    job.change.worked = False
    job.change.write(ctx.mind, state.task)
    brief = ctx.mind.write(state.task, BRIEF, planning.brief(job, ctx, state.feedback), keep=False)
    state.rounds += 1
    if job.settings.agent:
        _run_agent(job, brief, state, ctx)
        return worked(state, ctx)
    folder = job.checkout.folder
    what = "\n\n".join(messages.shortened(each) for each in state.feedback)
    lines = [f"Make the change in {folder}", f"as {brief} describes it.", what]
    question = "\n".join(filter(None, [*lines, "Is it ready to be reviewed and tested?"]))
    asked = Checkpoint(
        name="implement", policy="implement", question=question, file=brief, worktree=folder
    )
    return Ask(asked, worked, state)


def worked(state: State, ctx: ConductorContext) -> Step:
    job = _job(state, ctx)
    if ctx.answer and not ctx.answer.yes:
        return _stopped(job, ctx, "Stopped. The worktree is kept.")
    _require_a_change(job, job.checkout.head(), edited=bool(job.checkout.edits(job.litter)))
    job.change.worked = True
    job.change.write(ctx.mind, state.task)
    return Next(collect, state)


def collect(state: State, ctx: ConductorContext) -> Step:
    """Commit whatever is in the worktree now, and have that commit reviewed."""
    job = _job(state, ctx)
    clone, change = job.clone, job.change
    base, pushed = clone.tips(change.base, change.branch)
    if (delivery := job.delivery) and clone.arrived(delivery.commit, base):
        mend = f"To close it out: {ctx.command('prm', state.task)}. File more work as a new task."
        return messages.decision(job, ctx, status="blocked", message=f"It is merged. {mend}")
    if refusal := ctx.hands.open(Coding).commit(job, pushed):
        state.feedback = [f"The repository's hooks refuse the commit:\n{indent(refusal, '    ')}"]
        if state.rounds < job.settings.rounds:
            return Next(work, state)
        return _stopped(job, ctx, f"{state.feedback[0]}\nNothing was pushed.")
    commit = job.checkout.head()
    change.fork = clone.git("merge-base", base, commit)
    change.write(ctx.mind, state.task)
    _require_a_change(job, commit, edited=False)

    ctx.status("Reviewing the change")
    wanted = diff_reader.Wanted(folder=str(clone.root), base=change.fork, commit=commit)
    ctx.mind.write(state.task, DIFF, diff_reader.changes(wanted).patch(), keep=False)
    goal = ctx.mind.read(state.task, PLAN) or job.goal
    opinion = ctx.consult(ReviewRequest(dir=clone.root, base=change.fork, commit=commit, goal=goal))
    found = opinion.model_dump(include={"issues", "notice", "whole"})
    Reviewed(commit=commit, **found).write(ctx.mind, state.task)
    ctx.review(max(state.rounds, 1), opinion.issues)
    state.stalled, state.commit, state.verdict = commit == state.commit, commit, None
    return Next(deliver, state)


def deliver(state: State, ctx: ConductorContext) -> Step:
    """Every answer leads back here, so what leaves is always what was last checked and shown."""
    job, commit = _job(state, ctx), state.commit
    if ctx.answer and not ctx.answer.yes:
        return _stopped(job, ctx, "Nothing was pushed.")
    review = Reviewed.read(ctx.mind, state.task)
    if not review or job.checkout.head() != commit or job.edits():
        return Next(collect, state)

    if not state.verdict:
        ctx.status("Testing the change")
    text, manifest = messages.pull_request(job), messages.manifest(job, commit, review)
    going = messages.destination(job.clone, job.change.branch, first=not job.delivery)
    order = Order(action="effect", target=TARGET, text=text, payload=job.shipment(commit))
    with watched(ctx.stop_if_cancelled):
        gate = ctx.gate(order, f"{manifest}\nOn a yes: {going}.")
    told = {"commit": commit, "verdict": gate.verdict, "reasons": gate.reasons}
    ctx.report(messages.decision(job, ctx, **told))
    state.verdict = gate.verdict

    red = {reason.check: reason for reason in gate.reasons if reason.level == "RED"}
    state.feedback = [f"The review: {issue.show()}" for issue in review.serious]
    if "tests" in red and (run := job.test_run):
        printed = indent(last_lines(run.output, _LINES_FED_BACK), "    ")
        state.feedback.append(f"`{run.command}` fails:\n{printed}".strip())
    # What else could let a secret through is for the person alone to weigh.
    leaks = (r for r in gate.reasons if r.level == "RED" and r.check in ("secrets", "paths"))
    state.feedback += [f"{each.message} {each.mend.partition('. If')[0]}." for each in leaks]
    if state.feedback and not (ctx.answer or state.stalled) and state.rounds < job.settings.rounds:
        return Next(work, state)

    if gate.verdict == "RED":
        return _stopped(job, ctx, f"{gate.show()}\nNothing was pushed.", **told)
    approved = bool(ctx.answer) and state.offered == commit
    state.offered, facts = commit, [manifest, *messages.tests(job, commit)]
    if gate.question:
        return Ask(gate.question, deliver, state)
    if not approved:
        question = "\n".join([job.task.title, *facts, f"{going}?"])
        file = job.task.folder / DIFF
        asked = Checkpoint(name="deliver", policy="reversible", question=question, file=file)
        return Ask(asked, deliver, state)

    delivery = ctx.hands.open(Coding).push(gate.clearance, job)
    delivery.write(ctx.mind, state.task)
    lines = [f"Delivered “{job.task.title}”: {delivery.location}", *facts]
    lines += [gate.show()] * (gate.verdict == "YELLOW")
    lines.append(f"Nothing is merged. To merge it: {ctx.command('prm', state.task)}")
    return messages.decision(job, ctx, message="\n".join(lines), **told)


def _job(state: State, ctx: ConductorContext) -> CodeJob:
    """With its worktree in order, whatever was moved or deleted while the run waited."""
    job = CodeJob(ctx.mind, ctx.settings, state.task)
    ctx.hands.open(Coding).open_worktree(job)
    ctx.report(messages.decision(job, ctx, verdict=state.verdict))
    return job


def _take_over(task: str, ctx: ConductorContext) -> None:
    """One run at a time works in a worktree. A later one takes the place of one that waits."""
    runs = ctx.mind.runs(unfinished=True, limit=10_000)
    for other in (run for run in runs if (run.agent, run.task) == ("code", task)):
        if other.id == ctx.run:
            continue
        if other.status == "running":
            mend = f"Wait for it, or stop it: {ctx.command('cancel', other.id)}"
            raise InputError(f"Run {other.id} is working on {task}.", mend)
        ctx.cancel(other.id)
        ctx.status(f"This takes the place of run {other.id}")


def _run_agent(job: CodeJob, brief: Path, state: State, ctx: ConductorContext) -> None:
    streamed = 0

    def hear(lines: str) -> None:
        nonlocal streamed
        if (streamed := streamed + len(lines)) < _MOST_STREAMED:
            ctx.status(lines)

    ctx.status(f"The agent is at work, round {state.rounds} of {job.settings.rounds} at most")
    with watched(ctx.stop_if_cancelled):
        ended = ctx.hands.open(Coding).run_agent(job, brief, hear)
    log = ctx.mind.write(state.task, AGENT_LOG, ended.output + "\n", keep=False)
    kept = f"What it did is kept, and `{ctx.command('resume', ctx.run)}` runs it again."
    if ended.code is None:
        cause = f"The agent was stopped after {job.settings.agent_seconds:g} seconds."
        raise BrainError(cause, f"Raise `agent_seconds` under [coding] in brain.toml. {kept}")
    if ended.code in CANNOT_RUN:
        cause = f"The agent could not run: {last_lines(ended.output, 1)}"
        raise BrainError(cause, "Install it, or correct `agent` under [coding] in brain.toml.")
    if ended.code:
        cause = (
            f"The agent failed with exit {ended.code}.\n{last_lines(ended.output, _LINES_SHOWN)}"
        )
        raise BrainError(f"{cause.rstrip()}\n", f"{log} has its output. {kept}")


def _require_a_change(job: CodeJob, commit: str, *, edited: bool) -> None:
    if not edited and job.clone.tree(commit) == job.clone.tree(job.change.fork):
        said = f"{job.task.folder / AGENT_LOG} has what the agent said. " * bool(job.settings.agent)
        mend = f"{said}Make the change there, or say more in {PLAN}. Then resume."
        raise BrainError(f"There is no change in {job.checkout.folder}.", mend)


def _stopped(job: CodeJob, ctx: ConductorContext, why: str, **told: object) -> CodeDecision:
    again = f"The work is in {job.checkout.folder}\nTo go on: {ctx.command('resume', ctx.run)}"
    return messages.decision(job, ctx, status="blocked", message=f"{why}\n{again}", **told)
