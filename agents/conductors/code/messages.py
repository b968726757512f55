"""What a run tells the person, and the pull request's own text."""

from typing import Any

from organism import ConductorContext
from organism.packs.coding.job import Job
from organism.packs.coding.records import Reviewed
from organism.text.counts import counted

from .contract import CodeDecision

_SHOWN = 8


def decision(job: Job, ctx: ConductorContext, **outcome: Any) -> CodeDecision:
    task, delivery = ctx.mind.task(job.task.id), job.delivery
    return CodeDecision(
        task=task.folder if task else None,
        branch=job.change.branch,
        worktree=job.checkout.folder if job.checkout.exists else None,
        location=delivery.location if delivery else None,
        pull_request=delivery.pull_request if delivery else None,
        **outcome,
    )


def pull_request(job: Job) -> str:
    """Only the task's own words: the plan quotes the notes."""
    return f"{job.task.title}\n\n{job.goal}"


def manifest(job: Job, commit: str, review: Reviewed) -> str:
    """All that a person needs in order to let the commit go."""
    lines = [job.clone.summary(job.change.fork, commit)]
    lines.append(f"Review: {counted(len(review.issues), 'issue')}. {review.notice or ''}".strip())
    lines += [f"  {each.show()}" for each in review.issues if each.severity != "high"][:_SHOWN]
    return "\n".join(lines)


def tests(job: Job, commit: str) -> list[str]:
    if not (run := job.test_run) or job.clone.tree(run.commit) != job.clone.tree(commit):
        return []
    left = ", ".join([*run.litter][:_SHOWN]) + ", …" * (len(run.litter) > _SHOWN)
    lines = [f"Tests: `{run.command}` passed."] * (run.outcome == "passed")
    return lines + [f"Left out, since they appeared while the tests ran: {left}"] * bool(left)


def destination(job: Job) -> str:
    clone, branch = job.clone, job.change.branch
    if not clone.remote:
        return f"Deliver the branch {branch}, which stays on this machine"
    pull = " and open a pull request" * bool(clone.forge and not job.delivery)
    return f"Push {branch} to {clone.remote}{pull}"
