"""A task's own worktree, on its own branch."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from organism import BrainError
from organism.git.programs import Ran
from organism.git.worktree import NO_HOOKS
from organism.packs.coding.clone import Clone

# What tools leave behind in a repository whose .gitignore does not mention them.
_CACHES = {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", "node_modules", ".venv"}
_CACHES |= {".DS_Store"}


class Checkout:
    def __init__(self, clone: Clone, folder: Path, branch: str) -> None:
        self._clone = clone
        self.folder = folder
        self.branch = branch

    @property
    def exists(self) -> bool:
        return (self.folder / ".git").exists()

    def attempt(self, *args: str, stdin: bytes = b"", hooks: bool = False) -> Ran:
        # The ceiling keeps git from taking a repository around the workspace for this one.
        env = {"GIT_CEILING_DIRECTORIES": str(self.folder.parent), **({} if hooks else NO_HOOKS)}
        env |= self._clone.identity
        return self._clone.attempt(*args, at=self.folder, stdin=stdin, env=env)

    def git(self, *args: str, stdin: bytes = b"") -> str:
        return self.attempt(*args, stdin=stdin).checked().text

    def make(self, start: str) -> None:
        """Afresh. The branch starts at `start`, unless it is there already."""
        self.remove()
        if not self._clone.own_tip(self.branch):
            self._clone.git("branch", "--no-track", self.branch, start, env=NO_HOOKS)
        if (held := self._clone.checked_out(self.branch)) and held.exists():
            cause = f"The branch {self.branch} is checked out in {held}."
            raise BrainError(cause, "Switch that checkout to another branch, then resume.")
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        self._clone.git("worktree", "add", "--force", str(self.folder), self.branch, env=NO_HOOKS)

    def reconnect(self) -> None:
        """After the workspace or the repository has moved."""
        self._clone.attempt("worktree", "repair", str(self.folder))

    def remove(self) -> None:
        self._clone.remove_worktree(self.folder)

    def head(self) -> str:
        return self.git("rev-parse", "HEAD")

    def edits(self, litter: Mapping[str, str], *, new: bool = True) -> dict[str, str]:
        """Each path that differs from the last commit, with its stamp. `new`: untracked too."""
        stamps = {
            row[3:]: _stamp(self.folder / row[3:])
            for row in self._status()
            if row[:2] != "??" or (new and _CACHES.isdisjoint(PurePosixPath(row[3:]).parts))
        }
        return {path: stamp for path, stamp in stamps.items() if litter.get(path) != stamp}

    def return_to_branch(self) -> None:
        """An agent may have made a branch of its own. Its commits are taken over."""
        if self.attempt("symbolic-ref", "--quiet", "HEAD").text == f"refs/heads/{self.branch}":
            return
        tip = self._clone.own_tip(self.branch)
        if tip and not self._clone.contains(self.head(), tip):
            cause = f"{self.folder} is not on its branch, {self.branch}."
            mend = "Finish what git is doing there, or switch back to that branch. Then resume."
            raise BrainError(cause, mend)
        self.git("checkout", "--quiet", "-B", self.branch)

    def commit(self, litter: Mapping[str, str], message: str, *, amend: bool) -> str | None:
        """Commit the edits, through the repository's own hooks. Returns what a refusal said."""
        refusal = None
        merging = not self.attempt("rev-parse", "--quiet", "--verify", "MERGE_HEAD").code
        for _ in range(2):  # A formatter's hook refuses once, having mended the files.
            if not ((edits := self.edits(litter)) or merging):
                return None
            # What `git rm --cached` has taken out, and .gitignore now names, stays out.
            paths = "".join(
                f"{row[3:]}\0" for row in self._status() if row[1] != " " and row[3:] in edits
            )
            add = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
            self.git(*add, stdin=paths.replace("/\0", "\0").encode(errors="surrogateescape"))
            if not (merging or self.attempt("diff-index", "--cached", "--quiet", "HEAD").code):
                return None
            how = ["--no-edit"] if merging else ["--file=-", "--allow-empty", *["--amend"] * amend]
            done = self.attempt("commit", "--quiet", *how, stdin=message.encode(), hooks=True)
            if not done.code:
                return None
            refusal = f"{done.text}\n{done.said}".strip() or f"exit {done.code}"
        return refusal

    def _status(self) -> list[str]:
        listed = self.attempt("status", "--porcelain", "-z", "--no-renames", "-uall").checked()
        return listed.data.decode(errors="surrogateescape").split("\0")[:-1]


def _stamp(file: Path) -> str:
    with suppress(OSError):
        found = file.lstat()
        return f"{found.st_size} {found.st_mtime_ns}"
    return "gone"
