"""What a run tells the person, and the pull request's own text."""

from typing import Any

from organism import ConductorContext
from organism.packs.coding.clone import Clone
from organism.packs.coding.job import CodeJob
from organism.packs.coding.records import Reviewed
from organism.text.counts import counted

from .contract import CodeDecision

_SHOWN = 8


def decision(job: CodeJob, ctx: ConductorContext, **outcome: Any) -> CodeDecision:
    task, delivery = ctx.mind.task(job.task.id), job.delivery
    return CodeDecision(
        task=task.folder if task else None,
        branch=job.change.branch,
        worktree=job.checkout.folder if job.checkout.exists else None,
        location=delivery.location if delivery else None,
        pull_request=delivery.pull_request if delivery else None,
        **outcome,
    )


def pull_request(job: CodeJob) -> str:
    """Only the task's own words: the plan quotes the notes."""
    return job.public(f"{job.task.title}\n\n{job.goal}")


def shortened(feedback: str) -> str:
    first, *rest = feedback.split("\n")
    return "\n".join([first, *["    …"] * (len(rest) > _SHOWN), *rest[-_SHOWN:]])


def manifest(job: CodeJob, commit: str, review: Reviewed) -> str:
    """All that a person needs in order to let the commit go."""
    lines = [job.clone.summary(job.change.fork, commit)]
    lines.append(f"Review: {counted(len(review.issues), 'issue')}. {review.notice or ''}".strip())
    lines += [f"  {each.show()}" for each in review.issues if each.severity != "high"][:_SHOWN]
    return "\n".join(lines)


def tests(job: CodeJob, commit: str) -> list[str]:
    if not (run := job.test_run) or job.clone.tree(run.commit) != job.clone.tree(commit):
        return []
    left = ", ".join([*run.litter][:_SHOWN]) + ", …" * (len(run.litter) > _SHOWN)
    lines = [f"Tests: `{run.command}` passed."] * (run.outcome == "passed")
    return lines + [f"Left out, since they appeared while the tests ran: {left}"] * bool(left)


def destination(clone: Clone, branch: str, *, first: bool) -> str:
    if not clone.remote:
        return f"Deliver {branch}, which stays on this machine"
    return f"Push {branch} to {clone.remote}" + ", and open a pull request" * bool(
        first and clone.forge
    )
