"""What delivering and merging share: the settings, the remote as it stands, and the worktrees."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Literal

from pydantic import Field, field_validator

from organism.disk.files import full_path
from organism.errors import InputError
from organism.git.github import GitHub
from organism.git.repository import Repository
from organism.git.worktree import Worktree
from organism.packs.writing.delivery.protocol import Receipt
from organism.packs.writing.targets.git.generators import Generator, is_draft
from organism.packs.writing.targets.options import Options
from organism.text.slug import slugify

_BUILT = ("public", "resources", ".hugo_build.lock", "_site", ".jekyll-cache", ".sass-cache")


class GitOptions(Options):
    repository: str = Field(min_length=1)
    remote: str = Field("origin", pattern=r"^\w[\w./-]*$")
    branch: str | None = None
    generator: Generator | None = None
    folder: str | None = None
    pull_request: bool = True
    merge: Literal["squash", "merge", "rebase"] = "squash"
    timeout_seconds: float = Field(120, gt=0)

    @field_validator("folder")
    @classmethod
    def _inside(cls, folder: str) -> str:
        path = PurePosixPath(folder)
        if path.is_absolute() or not path.parts or {"..", ".git"} & set(path.parts):
            raise ValueError("it must be a folder inside the repository, such as content/posts")
        return str(path)


@dataclass(frozen=True)
class BranchState:
    """Where a delivery's branch stands."""

    state: Literal["open", "merged", "gone"]
    head: str
    base: str
    """The commit at the tip of the branch that it merges into."""


@dataclass(frozen=True)
class Branch:
    """Where a post's next commit goes."""

    round: int
    """A merged or closed branch is never used again: the next delivery is the next round."""
    name: str
    base: str
    merged: str
    """The commit at the tip of the base."""
    start: str
    """The commit to build on: the branch's if it exists, else the base's."""
    fresh: bool


class GitBlog:
    def __init__(self, name: str, options: GitOptions, workspace: Path) -> None:
        root = full_path(options.repository, workspace)
        self.options = options
        self.repository = Repository(root, options.remote, options.timeout_seconds)
        self.github = GitHub(self.repository)
        self._worktrees = workspace / ".brain" / "worktrees" / slugify(name)

    @cached_property
    def has_pull_requests(self) -> bool:
        return self.options.pull_request and bool(shutil.which("gh")) and self.github.serves()

    def branches(self) -> tuple[dict[str, str], str]:
        """The remote's branches, and the one that posts are merged into."""
        heads, default = self.repository.branches()
        usual = (name for name in (default, "main", "master") if name in heads)
        base = self.options.branch or next(usual, None) or "main"
        if base not in heads:
            cause = f"The remote {self.options.remote} has no branch {base}."
            raise InputError(cause, "Push it, or set the target's `branch` in brain.toml.")
        return heads, base

    def branch(self, post: str, slug: str, previous: Receipt | None) -> Branch:
        repository, memo = self.repository, previous.memo if previous else {}
        pushed_before = previous if "branch" in memo else None
        ended = "merged" in memo or (pushed_before and self.standing(pushed_before).state != "open")
        number = int(memo.get("round", 1)) + bool(ended)
        heads, base = self.branches()
        # The id keeps two articles of one name apart.
        ending = f"-{sha256(post.encode()).hexdigest()[:6]}{f'-{number}' if number > 1 else ''}"
        pushed = (name for name in heads if name.startswith("brain/") and name.endswith(ending))
        name = next(pushed, f"brain/{slugify(slug, limit=40)}{ending}")
        merged = repository.fetch(base, heads[base])
        start = repository.fetch(name, heads[name]) if name in heads else merged
        return Branch(number, name, base, merged, start, name not in heads)

    def was_merged(self, receipt: Receipt) -> bool:
        return "merged" in receipt.memo or self.standing(receipt).state == "merged"

    def worktree(self, name: str) -> Worktree:
        return Worktree(self.repository, self._worktrees / name.rpartition("/")[2], _BUILT)

    def standing(self, receipt: Receipt) -> BranchState:
        memo, repository = receipt.memo, self.repository
        # gh first: a merge that it reports is then certain to be in the branches.
        state, merged = self.github.state(memo["pull"]) if "pull" in memo else (None, "")
        heads, name = self.branches()
        name = memo["base"] if memo["base"] in heads else name
        base, tip = repository.fetch(name, heads[name]), heads.get(memo["branch"])
        head = repository.fetch(memo["branch"], tip) if tip else memo["head"]
        if state == "MERGED":
            return BranchState("merged", merged or head, base)
        if state != "OPEN" and repository.arrived(head, base):
            return BranchState("merged", head, base)
        return BranchState("open" if tip and state != "CLOSED" else "gone", head, base)

    def merged(self, receipt: Receipt, standing: BranchState) -> Receipt:
        """The receipt of a delivery that has been merged."""
        memo = receipt.memo | {"merged": standing.head}
        text = self.repository.text(standing.base, memo["path"])
        live = text is not None and not is_draft(text, memo["generator"])
        location = memo.get("pull") or f"{self.options.remote}/{memo['base']}:{memo['path']}"
        if text is None and "withdraws" in memo:
            return Receipt(location=location, state="withdrawn", memo=memo)
        return Receipt(location=location, state="live" if live else "draft", memo=memo)
