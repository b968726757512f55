"""A checkout of our own, on a detached HEAD, so that the clone gains no branch."""

from collections.abc import Sequence
from pathlib import Path

from organism.errors import BrainError
from organism.git.programs import Ran
from organism.git.repository import Repository

NO_HOOKS = {
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "core.hooksPath",
    "GIT_CONFIG_VALUE_0": "/dev/null",
}


class Conflict(BrainError):
    """A branch does not merge cleanly."""


class Worktree:
    def __init__(self, repository: Repository, folder: Path, built: Sequence[str] = ()) -> None:
        self._repository = repository
        self.folder = folder
        self._built = built
        # Names the commit that we checked out. It is written last, so a half-made one has none.
        self._mark = folder.with_name(f"{folder.name}.commit")

    def edited(self) -> bool:
        """Whether a person has changed or committed anything here, other than what is `built`."""
        if not (self._mark.exists() and (self.folder / ".git").exists()):
            return False
        built = (f":(exclude){name}" for name in self._built)
        status = self._git("status", "--porcelain", "--", ".", *built)
        head = self._git("rev-parse", "HEAD").text
        return bool(status.code or status.text) or head != self._mark.read_text()

    def show(self, commit: str) -> None:
        """Check the commit out, whatever was here."""
        self.remove()
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        add = ("worktree", "add", "--force", "--force", "--detach", str(self.folder), commit)
        self._repository.git(*add, env=NO_HOOKS)
        self._mark.write_text(commit)

    def remove(self) -> None:
        self._mark.unlink(missing_ok=True)
        self._repository.remove_worktree(self.folder)

    def merge(self, base: str, head: str, message: str) -> str:
        """The commit that merges `head` into `base`."""
        try:
            self.show(base)
            merged = self._git("merge", "--no-ff", "--no-edit", "-m", message, head)
            if merged.code:
                files = self._git("diff", "-z", "--name-only", "--diff-filter=U").text.strip("\0")
                why = "conflicts in " + files.replace("\0", ", ") if files else merged.said
                cause = f"The branch does not merge cleanly: {why}."
                raise Conflict(cause, "Resolve that on the branch, push it, then resume.")
            return self._git("rev-parse", "HEAD").checked().text
        finally:
            self.remove()

    def _git(self, *args: str) -> Ran:
        env = NO_HOOKS | self._repository.identity
        return self._repository.attempt(*args, at=self.folder, env=env)
