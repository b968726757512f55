"""What follows a delivery: its review, its merge, its issue, and clearing up."""

import shutil

from organism.errors import BrainError
from organism.packs.writing.delivery.proposal import Review
from organism.packs.writing.delivery.protocol import Receipt
from organism.packs.writing.targets.git.blog import BranchState, GitBlog
from organism.packs.writing.targets.git.generators import as_live, is_draft


class Merging:
    def __init__(self, blog: GitBlog, issue: int | None) -> None:
        self._issue = str(issue) if issue else None
        self._blog = blog
        self._repository = blog.repository

    def review(self, receipt: Receipt) -> Review:
        memo, standing = receipt.memo, self._standing(receipt)
        if standing.state == "merged":
            return Review(head=standing.head, merged=self._blog.merged(receipt, standing))
        text = self._repository.text(standing.head, memo["path"])
        withdraws = text is None and "withdraws" in memo
        stat = ("diff", "--stat=100", "--no-color", f"{standing.base}...{standing.head}")
        return Review(
            head=standing.head,
            into=memo["base"],
            issue=(issue := self._issue or memo.get("issue")),
            closes_issue=bool(issue) and self._has_forge(receipt),
            changes=self._repository.git(*stat, env={"LC_ALL": "C"}),
            draft=not withdraws and (text is None or is_draft(text, memo["generator"])),
            withdraws=withdraws,
            checks=self._blog.github.checks(memo["pull"]) if "pull" in memo else {},
        )

    def clear_draft(self, receipt: Receipt, head: str) -> str | None:
        memo, repository = receipt.memo, self._repository
        now = self._standing(receipt)
        if now.state == "merged":
            return now.head
        text = as_live(repository.text(head, memo["path"]) or "", memo["generator"])
        if not text or is_draft(text, memo["generator"]):
            raise BrainError(
                f"{memo['path']} has no draft flag to clear.", "Edit it on the branch."
            )
        live = repository.commit(head, {memo["path"]: text.encode()}, "Clear the draft flag\n")
        if now.head == head:
            repository.push(live, memo["branch"])
            return live
        # An earlier try may have pushed this very change, and no other.
        return None if repository.attempt("diff", "--quiet", live, now.head).code else now.head

    def merge(self, receipt: Receipt, head: str) -> Receipt:
        blog, memo = self._blog, receipt.memo
        standing = self._standing(receipt)
        if standing.state == "open":
            if standing.head != head:
                raise BrainError("The branch has changed since you saw it.", "Resume to see it.")
            if "pull" in memo:
                blog.github.merge(memo["pull"], blog.options.merge, head)
            else:
                issue = self._issue or memo.get("issue")
                closes = f"\n\nCloses #{issue}" if issue else ""
                message = f"Merge {memo['branch']}{closes}"
                scratch = blog.worktree(f"{memo['branch']}.merge")
                self._repository.push(scratch.merge(standing.base, head, message), memo["base"])
            standing = self._standing(receipt)
        if standing.state != "merged":
            cause = f"The merge of {receipt.location} was accepted, but has not happened yet."
            raise BrainError(cause, "It may be in a queue. Resume once it is through.")
        return blog.merged(receipt, standing)

    def close_issue(self, receipt: Receipt) -> str | None:
        linked = _once_merged(receipt).get("issue")
        if not (issue := self._issue or linked):
            return None
        if not self._has_forge(receipt):
            return f"Issue #{issue} could not be closed without gh. Close it if it is still open."
        self._blog.github.close_issue(issue, f"Merged: {receipt.location}")
        return f"Closed issue #{issue}."

    def clean_up(self, receipt: Receipt) -> list[str]:
        memo, said = _once_merged(receipt), []
        branch, worktree = memo["branch"], self._blog.worktree(memo["branch"])
        if worktree.edited():
            said.append(f"Kept the worktree {worktree.folder}, which holds edits of yours.")
        else:
            worktree.remove()
            said.append("Removed the worktree.")
        tip = self._repository.branches()[0].get(branch)
        if tip == memo["merged"]:
            self._repository.delete(branch, tip)
            said.append(f"Removed the branch {branch}.")
        elif tip:
            said.append(f"Kept the branch {branch}, which has commits that were not merged.")
        return said

    def _has_forge(self, receipt: Receipt) -> bool:
        return "pull" in receipt.memo or self._blog.has_pull_requests

    def _standing(self, receipt: Receipt) -> BranchState:
        if "pull" in receipt.memo and not shutil.which("gh"):
            cause = f"{receipt.location} is a pull request, and gh is not on PATH."
            raise BrainError(cause, "Install gh, then resume.")
        standing = self._blog.standing(receipt)
        if standing.state == "gone":
            cause = f"{receipt.location} was closed or deleted without a merge."
            raise BrainError(cause, "Reopen it and resume, or publish the article again.")
        return standing


def _once_merged(receipt: Receipt) -> dict[str, str]:
    if "merged" not in receipt.memo:
        raise BrainError(f"{receipt.location} has not been merged.", "Run `brain prm` first.")
    return receipt.memo
