from pathlib import Path
from typing import Literal

from pydantic import Field

from organism import Table
from organism.disk.files import full_path


class RepositorySettings(Table):
    agent: str | None = Field(None, min_length=1)
    """A shell command that makes the change. It runs in the worktree, with the brief on stdin."""
    agent_seconds: float = Field(1800, gt=0)
    """How long the agent has for one round."""
    rounds: int = Field(3, ge=1, le=20)
    """How many tries the work gets in one run, the first included."""
    test: str | None = None
    """A shell command that runs the tests, in the worktree. By default it is detected."""
    test_seconds: float = Field(900, gt=0)
    """After this the tests are stopped, and their result is unknown."""
    remote: str | None = Field(None, pattern=r"^\w[\w./-]*$")
    """By default `origin`, or the only one."""
    base: str | None = Field(None, pattern=r"^\w[\w./+@-]*$")
    """The branch that work starts from and is merged into. By default, the remote's default."""
    pull_request: bool = True
    """Whether to open one where `gh` can."""
    merge: Literal["squash", "merge", "rebase"] = "squash"
    """How a pull request is merged. Without one, git makes a merge commit."""
    timeout_seconds: float = Field(120, gt=0)
    """For one call of git or gh."""


class CodingSettings(RepositorySettings):
    repositories: dict[str, RepositorySettings] = {}
    """By a repository's folder, those of the settings above that differ for it."""

    def of(self, repository: Path, workspace: Path) -> RepositorySettings:
        for folder, own in self.repositories.items():
            if full_path(folder, workspace) == repository:
                return self.model_copy(update=own.model_dump(exclude_unset=True))
        return self
