"""Take a post back: propose its removal if it was merged, and else remove its branch."""

import json

from organism.packs.writing.delivery.protocol import Edition, Receipt
from organism.packs.writing.targets.git.blog import Branch
from organism.packs.writing.targets.git.merging import Merging

_HISTORY = "Its text stays in the repository's history, and in any pull request that showed it."


class Withdrawing(Merging):
    def would_withdraw(self, edition: Edition, previous: Receipt | None) -> dict[str, bytes]:
        branch, repository = self._blog.branch(edition.id, edition.slug, previous), self._repository
        held = {
            path: content
            for commit in (branch.merged, branch.start)
            for path in _paths(previous)
            if (content := repository.read(commit, path)) is not None
        }
        if not self._is_merged(branch, previous):
            # The branch is about to go, with whatever others have added to it.
            for name, tip in self._unmerged(branch, previous).items():
                patches = ("format-patch", "--stdout", "--binary", f"{branch.merged}..{tip}")
                held[f"{name}.patch"] = repository.attempt(*patches).checked().data
        return held

    def withdraw(self, edition: Edition, previous: Receipt | None) -> Receipt:
        blog, repository = self._blog, self._repository
        branch, before = blog.branch(edition.id, edition.slug, previous), previous and previous.memo
        if not (before and self._is_merged(branch, previous)):
            for name, tip in self._unmerged(branch, previous).items():
                if not blog.worktree(name).edited():
                    blog.worktree(name).remove()
                repository.delete(name, tip)
            notices = [f"Its branch is gone from {blog.options.remote}.", _HISTORY]
            memo = before or {}
            location = f"{blog.options.remote}/{memo.get('branch', branch.name)}"
            return Receipt(location=location, state="withdrawn", memo=memo, notices=notices)
        title = f"Withdraw post: {edition.slug}"
        head = repository.commit(branch.start, dict.fromkeys(_paths(previous)), f"{title}\n")
        if head != branch.start:
            repository.push(head, branch.name)
        memo = {name: before[name] for name in ("generator", "path", "text", "pictures")}
        memo |= {"round": str(branch.round), "branch": branch.name, "base": branch.base}
        memo |= {"head": head, "withdraws": "yes"}
        if blog.has_pull_requests:
            body = f"Removes `{memo['path']}`."
            memo["pull"] = blog.github.propose(branch.name, branch.base, title, body, None)
        location = memo.get("pull") or f"{blog.options.remote}/{branch.name}"
        return Receipt(location=location, state="review", memo=memo, notices=[_HISTORY])

    def _is_merged(self, branch: Branch, previous: Receipt | None) -> bool:
        """Whether the post is in the base. A namesake that a yes was to replace is not ours."""
        memo = previous.memo if previous else {}
        if "path" not in memo or self._repository.read(branch.merged, memo["path"]) is None:
            return False
        assert previous
        return "namesake" not in memo or self._blog.was_merged(previous)

    def _unmerged(self, branch: Branch, previous: Receipt | None) -> dict[str, str]:
        """With that of a pull request that was closed, which still holds the post."""
        repository, (heads, _) = self._repository, self._blog.branches()
        names = {branch.name, previous.memo.get("branch", "") if previous else ""}
        tips = {name: repository.fetch(name, heads[name]) for name in sorted(names & heads.keys())}
        return {n: tip for n, tip in tips.items() if not repository.arrived(tip, branch.merged)}


def _paths(previous: Receipt | None) -> list[str]:
    memo = previous.memo if previous else {}
    return [memo["path"], *json.loads(memo.get("pictures", "{}"))] if "path" in memo else []
