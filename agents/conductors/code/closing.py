"""`code --close`: checks, a person's yes, the merge, the issue, the task, the clean-up."""

import shlex
from typing import Any, Literal

from organism import Ask, Checkpoint, ConductorContext, InputError, Next, Order, Record, Step, Wait
from organism.packs.coding import pulls
from organism.packs.coding.actions import Coding, Conflict
from organism.packs.coding.commands import watched
from organism.packs.coding.job import CodeJob
from organism.packs.coding.records import TARGET, Delivery

from . import messages
from .contract import CodeDecision, CodeRequest


class Closing(Record):
    task: str
    issue: str | None = None
    offered: str = ""
    approved: str = ""
    """The commit that a person has said yes to."""
    joined: tuple[str, str, str] = ("", "", "")
    """A base, a commit, and the commit that merges them."""
    verdict: Literal["GREEN", "YELLOW", "RED"] | None = None
    said: list[str] = []


def begin_closing(request: CodeRequest, job: CodeJob, ctx: ConductorContext) -> Step:
    if not job.delivery:
        mend = f"To deliver it: {ctx.command('code', '--task', job.task.id)}"
        raise InputError(
            f"{job.task.id} has not been delivered, so there is nothing to merge.", mend
        )
    ctx.work_on(job.task.id)
    issue = str(request.issue) if request.issue else job.issue
    return Next(inspect_merge, Closing(task=job.task.id, issue=issue))


def inspect_merge(state: Closing, ctx: ConductorContext) -> Step:
    """All is read afresh each time, before the question and again after the yes."""
    job, delivery = _job(state, ctx)
    clone, change, commit = job.clone, job.change, delivery.commit
    if ctx.answer and ctx.answer.text == "no":
        return _stopped(job, ctx)
    # The forge first: a merge that it reports is then certain to be in the branches.
    asking = pulls.argument(job)
    pull = pulls.Pull.model_validate_json(ctx.senses.read(pulls.READER, asking, fresh=True))
    base, pushed = clone.tips(change.base, change.branch)
    if merged := delivery.merged or _merged(job, pull, base, commit):
        delivery.merged = merged
        delivery.write(ctx.mind, state.task)
        state.said += ["It had been merged already."] * (not state.approved)
        return Next(close_issue, state)

    again = f"`{ctx.command('code', '--task', state.task)}`"
    if pull.state == "CLOSED" or not pushed:
        cause = f"{delivery.location} was closed or deleted without a merge."
        return _stopped(job, ctx, cause, f"Reopen it, or deliver it again with {again}.")
    if {pushed, clone.own_tip(change.branch) or commit} != {commit}:
        cause = f"{change.branch} has new commits since {commit[:12]} passed the gate."
        return _stopped(job, ctx, cause, f"Have them reviewed and tested with {again}.")
    if failed := pull.named("fail"):
        mend = f"Mend that in {job.checkout.folder}, and deliver it with {again}."
        return _stopped(job, ctx, f"Checks failed on {commit[:12]}:{failed}", mend, verdict="RED")
    # Just after a push, the forge may still tell of the commit before.
    if pull.named("pending") or pull.head not in ("", commit):
        waits = f"Checks are still pending on {delivery.location}:{pull.named('pending')}"
        message = f"{waits}\nNothing was merged. Resume once they have run."
        return Wait(pulls.READER, asking, inspect_merge, state, message)

    moved = not clone.contains(commit, base)
    try:
        joins = moved or not delivery.pull_request
        result = _join(state, job, base, commit, ctx) if joins else commit
    except Conflict as conflict:
        mend = f"Run `git merge {base[:12]}` in {job.checkout.folder}, resolve it, and run {again}."
        return _stopped(job, ctx, conflict.cause, mend)
    if moved:
        ctx.status(f"{change.base} has moved, so the two are tested together")
    workflows = any(path.startswith(".github/workflows/") for path in clone.files(commit))
    unchecked = bool(delivery.pull_request and workflows and not pull.checks)
    shipment = job.shipment(commit, base=base, result=result, unchecked=unchecked)
    with watched(ctx.stop_if_cancelled):
        gate = ctx.gate(Order(action="merge", target=TARGET, payload=shipment))
    state.verdict, told = gate.verdict, {"verdict": gate.verdict, "reasons": gate.reasons}
    ctx.report(messages.decision(job, ctx, commit=commit, **told))
    if gate.verdict == "RED":
        merge = f"run `git merge {base[:12]}`, " * moved
        mend = f"In {job.checkout.folder}, {merge}mend it, and run {again}."
        return _stopped(job, ctx, gate.show(), mend, **told)
    if gate.question:
        return Ask(gate.question, inspect_merge, state)

    # With no remote, the base can move only with the checkout that is on it.
    if own := None if clone.remote else clone.checked_out(change.base):
        cause = f"It is ready, but {change.base} is checked out in {own}, which is never touched."
        forward = shlex.join(["git", "-C", str(own), "merge", "--ff-only", result[:12]])
        mend = f"Run `{forward}`, or switch branches there. Then: {ctx.command('resume', ctx.run)}"
        return _stopped(job, ctx, cause, mend)
    if state.approved != commit:
        state.offered = commit
        lines = [
            f"Merge {delivery.location} at {commit[:12]} into {change.base}?",
            clone.summary(change.fork, commit),
            *messages.tests(job, result),
            f"{change.base} has moved, and the two were tested together." * moved,
            f"Checks passed: {len(pull.checks)}." * bool(pull.checks),
            gate.show() * (gate.verdict == "YELLOW"),
            job.clone.issue_after_merge(state.issue) if state.issue else "",
        ]
        question = Checkpoint(
            name="merge", policy="person", question="\n".join(filter(None, lines))
        )
        return Ask(question, take_merge_answer, state)

    if clone.tips(change.base, change.branch) != (base, pushed):  # while the tests ran
        return Next(inspect_merge, state)
    ctx.hands.open(Coding).merge(gate.clearance, job)
    pull = pulls.Pull.model_validate_json(ctx.senses.read(pulls.READER, asking, fresh=True))
    if pull.state == "OPEN":
        message = f"The merge of {delivery.location} is in a queue. Resume once it is through."
        return Wait(pulls.READER, asking, inspect_merge, state, message)
    return Next(inspect_merge, state)


def take_merge_answer(state: Closing, ctx: ConductorContext) -> Step:
    if not (ctx.answer and ctx.answer.yes):
        return _stopped(_job(state, ctx)[0], ctx)
    state.approved = state.offered
    return Next(inspect_merge, state)


def close_issue(state: Closing, ctx: ConductorContext) -> Step:
    if state.issue:
        state.said.append(ctx.hands.open(Coding).close_issue(_job(state, ctx)[0], state.issue))
    return Next(complete_task, state)


def complete_task(state: Closing, ctx: ConductorContext) -> Step:
    for other in ctx.mind.runs(unfinished=True, limit=10_000):
        if other.task == state.task and other.checkpoint and other.id != ctx.run:
            ctx.cancel(other.id)  # Its question no longer has a point.
    ctx.hands.sweep(state.task)
    ctx.mind.move(state.task, "complete")
    ctx.report(decision := _outcome(state, ctx))
    question = f"{decision.message}\nRemove its worktree and its branch?"
    return Ask(Checkpoint(name="clean-up", policy="routine", question=question), clean_up, state)


def clean_up(state: Closing, ctx: ConductorContext) -> Step:
    if ctx.answer and ctx.answer.yes:
        state.said += ctx.hands.open(Coding).clean_up(_job(state, ctx)[0])
    else:
        state.said.append("Kept the worktree and the branch.")
    if _job(state, ctx)[0].clone.remote:
        state.said.append("Your own checkout is as you left it: pull to get the change.")
    return _outcome(state, ctx)


def _job(state: Closing, ctx: ConductorContext) -> tuple[CodeJob, Delivery]:
    job = CodeJob(ctx.mind, ctx.settings, state.task)
    if not (delivery := job.delivery):
        raise InputError(f"{Delivery.file} of {state.task} is gone.", "Deliver the task again.")
    if job.checkout.exists:
        ctx.hands.open(Coding).open_worktree(job)
    ctx.report(messages.decision(job, ctx, verdict=state.verdict))
    return job, delivery


def _merged(job: CodeJob, pull: pulls.Pull, base: str, commit: str) -> str | None:
    """The last commit of the branch that is in the base, by this run or by anyone."""
    if pull.state == "MERGED":
        return pull.head or commit
    if pull.state == "OPEN" or not job.clone.arrived(commit, base):
        return None
    tip = job.clone.own_tip(job.change.branch)
    return tip if tip and job.clone.arrived(tip, base) else commit


def _join(state: Closing, job: CodeJob, base: str, commit: str, ctx: ConductorContext) -> str:
    """Made once for each pair, so that a yes to a YELLOW still holds in the next stage."""
    if state.joined[:2] != (base, commit) or not job.clone.has(state.joined[2]):
        state.joined = base, commit, ctx.hands.open(Coding).join(job, base, commit, state.issue)
    return state.joined[2]


def _outcome(state: Closing, ctx: ConductorContext) -> CodeDecision:
    job, delivery = _job(state, ctx)
    where = f": {delivery.pull_request}" if delivery.pull_request else "."
    lines = [
        f"Merged “{job.task.title}” into {job.clone.named(job.change.base)}{where}",
        *state.said,
    ]
    told = {"commit": delivery.merged, "verdict": state.verdict}
    return messages.decision(job, ctx, message="\n".join(lines), **told)


def _stopped(
    job: CodeJob, ctx: ConductorContext, cause: str = "", mend: str = "", **told: Any
) -> Step:
    message = "\n".join(filter(None, [cause, f"Nothing was merged. {mend}".strip()]))
    return messages.decision(job, ctx, status="blocked", message=message, **told)
