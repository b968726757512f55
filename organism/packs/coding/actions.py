"""What the coding pack adds to Hands. Only a push and a merge leave the task's own branch."""

import shutil
from collections.abc import Callable
from pathlib import Path

from organism import Actions, BrainError, Clearance
from organism.git.github import GitHub
from organism.git.worktree import Conflict as Conflict
from organism.git.worktree import Worktree
from organism.packs.coding import commands, testing
from organism.packs.coding.job import CodeJob
from organism.packs.coding.records import Delivery, Shipment


class Coding(Actions):
    """Each method can be done twice, and then does nothing more."""

    def open_worktree(self, job: CodeJob) -> None:
        with job.locked():
            if job.change.opened and job.checkout.folder.exists():
                job.checkout.reconnect()
            else:
                job.checkout.make(
                    delivery.commit if (delivery := job.delivery) else job.change.fork
                )

    def run_agent(self, job: CodeJob, brief: Path, hear: Callable[[str], None]) -> commands.Ended:
        assert job.settings.agent
        folder, seconds = job.checkout.folder, job.settings.agent_seconds
        env = testing.environment(job.clone, folder) | {"BRAIN_BRIEF": str(brief)}
        # The agent itself may be written in Python, and must not import the repository's modules.
        del env["PYTHONPATH"]
        return commands.run(job.settings.agent, folder, seconds, env=env, stdin=brief, hear=hear)

    def commit(self, job: CodeJob, pushed: str | None) -> str | None:
        """Commit what was left, and take in what others pushed. Returns a hook's refusal."""
        clone, checkout, delivery = job.clone, job.checkout, job.delivery
        checkout.return_to_branch()
        head, mark = checkout.head(), f"Task: {job.name}"
        # One try replaces the last, so that what a review had removed is not in the history.
        sent = (job.change.fork, pushed if clone.remote else None, delivery and delivery.commit)
        ours = checkout.git("cat-file", "commit", head).endswith(f"\n{mark}")
        amend = ours and not any(each and clone.contains(each, head) for each in sent)
        if refusal := checkout.commit(
            job.litter, f"{job.public(job.task.title)}\n\n{mark}\n", amend=amend
        ):
            return refusal
        theirs = clone.remote and pushed and pushed != (delivery and delivery.commit)
        if theirs and pushed and checkout.attempt("merge", "--no-edit", pushed).code:
            checkout.attempt("merge", "--abort")
            cause = f"{clone.named(checkout.branch)} has commits that conflict with the worktree's."
            mend = f"Run `git merge {pushed[:12]}` in {checkout.folder}, resolve it, then resume."
            raise BrainError(cause, mend)
        return None

    def push(self, clearance: Clearance | None, job: CodeJob) -> Delivery:
        """The order's text is the pull request: its title, a blank line, and its body."""
        order = self.spend(clearance, "effect").order
        shipment, clone = _cleared(order.read(Shipment), job), job.clone
        branch, forge = shipment.branch, clone.forge
        delivery = Delivery(commit=shipment.commit, location=clone.named(branch))
        if clone.remote and (there := clone.tips(job.change.base, branch)[1]) != shipment.commit:
            ref = f"refs/heads/{branch}"
            # After a rebase it may replace its own last push, and never another's.
            own = there and job.delivery and there == job.delivery.commit
            lease = [f"--force-with-lease={ref}:{there}"] if own else []
            push = ("push", "--no-follow-tags", *lease, clone.remote, f"{shipment.commit}:{ref}")
            clone.git(*push)
        if forge:
            title, _, body = order.text.partition("\n\n")
            delivery.pull_request = forge.propose(branch, job.change.base, title, body, job.issue)
            delivery.location = delivery.pull_request
        return delivery

    def join(self, job: CodeJob, base: str, commit: str, issue: str | None) -> str:
        """The commit that merges the two. No branch moves. Raises `Conflict`."""
        message = f"Merge {job.change.branch}\n\n{job.public(job.task.title)}"
        with job.locked():
            scratch = Worktree(job.clone, job.worktrees / f"{job.name}.merge")
            return scratch.merge(base, commit, message + f"\n\nCloses #{issue}" * bool(issue))

    def merge(self, clearance: Clearance | None, job: CodeJob) -> None:
        """Git refuses if the base has moved since the test, and gh if the branch has."""
        shipment = _cleared(self.spend(clearance, "merge").order.read(Shipment), job)
        clone, base = job.clone, job.change.base
        if pull := job.delivery and job.delivery.pull_request:
            GitHub(clone).merge(pull, job.settings.merge, shipment.commit)
        elif clone.remote:
            clone.push(shipment.result, base)
        elif checkout := clone.checked_out(base):
            raise BrainError(f"{base} is now checked out in {checkout}.", "Resume the run.")
        else:
            clone.git("update-ref", f"refs/heads/{base}", shipment.result, shipment.base)

    def close_issue(self, job: CodeJob, issue: str) -> str:
        delivery = _merged(job)
        if not (forge := job.clone.forge):
            return f"Issue #{issue} could not be closed without gh. Close it if it is still open."
        forge.close_issue(issue, f"Merged: {delivery.location}")
        return f"Closed issue #{issue}."

    def clean_up(self, job: CodeJob) -> list[str]:
        """Remove what the merge has made needless, and say what is kept, and why."""
        clone, checkout, branch = job.clone, job.checkout, job.change.branch
        delivery, said = _merged(job), []

        def unmerged(tip: str) -> bool:
            return tip != delivery.merged and not clone.contains(delivery.merged or "", tip)

        if checkout.exists and (checkout.edits(job.litter) or unmerged(checkout.head())):
            said.append(f"Kept the worktree {checkout.folder}: it holds work that is not merged.")
        else:
            # A file that someone saved while the tests ran looks just like one that they left.
            for path in job.litter:
                if (left := checkout.folder / path).is_file():
                    kept = job.task.folder / "left" / path
                    kept.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(left, kept)
            with job.locked():
                checkout.remove()
            said.append("Removed the worktree.")
        if (tip := clone.own_tip(branch)) and (unmerged(tip) or clone.checked_out(branch)):
            why = "has commits that are not merged" if unmerged(tip) else "is checked out"
            said.append(f"Kept the branch {branch}, which {why}.")
        elif tip:
            clone.git("update-ref", "-d", f"refs/heads/{branch}", tip)
            said.append(f"Removed the branch {branch}.")
        if clone.remote and (tip := clone.tips(job.change.base, branch)[1]):
            if unmerged(tip):
                said.append(f"Kept {clone.named(branch)}, which has commits that are not merged.")
            else:
                clone.delete(branch, tip)
                said.append(f"Removed {clone.named(branch)}.")
        return said


def _cleared(shipment: Shipment, job: CodeJob) -> Shipment:
    if (shipment.task, shipment.terms) != (job.task.id, job.terms):
        cause = "The repository or its settings changed after the check, so the clearance is void."
        raise BrainError(cause, "Resume the run to check it again.")
    return shipment


def _merged(job: CodeJob) -> Delivery:
    if (delivery := job.delivery) and delivery.merged:
        return delivery
    raise BrainError(f"{job.change.branch} has not been merged.", "Run `brain prm` first.")
