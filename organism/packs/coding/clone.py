"""The person's repository: its remote, its base branch and its forge. All of this only reads."""

import shutil
from functools import cached_property
from pathlib import Path

from organism import InputError
from organism.git.github import GitHub, promise
from organism.git.repository import Repository
from organism.packs.coding.settings import RepositorySettings


class Clone(Repository):
    """`remote` is empty if it has none. Its own branches then stand for the remote's."""

    def __init__(self, root: Path, settings: RepositorySettings) -> None:
        super().__init__(root, "", settings.timeout_seconds)
        self.settings = settings
        if not (root / ".git").exists():
            cause = f"{root} is not the top folder of a git repository."
            raise InputError(cause, "Correct `Repository:` in the task's task.md.")
        remotes = self.git("remote").split()
        self.remote = settings.remote or ("origin" if "origin" in remotes else " ".join(remotes))
        if remotes and self.remote not in remotes:
            mend = f"Set `remote` under [coding] in brain.toml to one of: {', '.join(remotes)}."
            raise InputError(f"{root} has no remote called {settings.remote or 'origin'}.", mend)
        self.remote = self.remote if remotes else ""

    @cached_property
    def forge(self) -> GitHub | None:
        wanted = self.remote and self.settings.pull_request and shutil.which("gh")
        return github if wanted and (github := GitHub(self)).serves() else None

    def issue_after_merge(self, issue: str) -> str:
        return promise(issue, can_close=bool(self.forge))

    def base(self) -> str:
        """The name of the branch that new work starts from."""
        heads, default = self.branches() if self.remote else (self._own(), None)
        here = self.attempt("symbolic-ref", "--quiet", "--short", "HEAD").text
        usual = (name for name in (default, "main", "master", here) if name in heads)
        return self.settings.base or next(usual, None) or here or "main"

    def tips(self, base: str, branch: str) -> tuple[str, str | None]:
        """The two branches' commits at the remote now, fetched. The base must be there."""
        heads = self.branches()[0] if self.remote else self._own()
        if base not in heads:
            where = f"The remote {self.remote}" if self.remote else str(self.root)
            first = "Push it" if self.remote else "Make a first commit on it"
            mend = f"{first}, or set `base` under [coding] in brain.toml."
            raise InputError(f"{where} has no branch {base}.", mend)
        tip = heads.get(branch)
        return self.fetch(base, heads[base]), tip and self.fetch(branch, tip)

    def own_tip(self, branch: str) -> str | None:
        return self.attempt("rev-parse", "--quiet", "--verify", f"refs/heads/{branch}").text or None

    def named(self, branch: str) -> str:
        return f"{self.remote}/{branch}" if self.remote else branch

    def checked_out(self, branch: str) -> Path | None:
        """The checkout that is on this branch, if one is."""
        for entry in self.git("worktree", "list", "--porcelain").split("\n\n"):
            if f"branch refs/heads/{branch}" in (lines := entry.split("\n")):
                return Path(lines[0].removeprefix("worktree "))
        return None

    def tree(self, commit: str) -> str:
        return self.git("rev-parse", f"{commit}^{{tree}}")

    def summary(self, fork: str, commit: str) -> str:
        stat = ("diff-tree", "-r", "-M", "--stat=100", "--stat-count=30", fork, commit)
        return " " + self.git("-c", "core.quotePath=false", *stat, env={"LC_ALL": "C"})

    def _own(self) -> dict[str, str]:
        listed = self.git(
            "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"
        )
        return {name: tip for name, _, tip in (row.partition(" ") for row in listed.splitlines())}
