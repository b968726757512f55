"""One code task: its repository, its worktree, and the files in its folder."""

import os
import re
from contextlib import AbstractContextManager
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from organism import InputError, MindView
from organism.disk.files import full_path
from organism.disk.locks import hold
from organism.packs.coding.checkout import Checkout
from organism.packs.coding.clone import Clone
from organism.packs.coding.records import Change, Delivery, Shipment, TestRun
from organism.packs.coding.settings import RepositorySettings
from organism.text.credentials import redact, secret_variables
from organism.text.slug import slugify


class CodeJob:
    def __init__(self, mind: MindView, settings: Any, task: str) -> None:
        if not (found := mind.task(task)):
            raise InputError(f"There is no task {task!r}.", "Use a name from mind/draft/.")
        if not (named := found.headers.get("repository", "").strip("`\"'")):
            mend = f"Add a line `Repository: FOLDER` to {found.folder / 'task.md'}."
            raise InputError(f"The task {task} names no repository.", mend)
        self._mind = mind
        self.task = found
        self.workspace = mind.locate("workspace:")
        root = full_path(named, self.workspace)
        self.settings: RepositorySettings = settings.coding.of(root, self.workspace)
        self.clone = Clone(root, self.settings)
        # Only letters, digits and hyphens of a task's own text reach git.
        plain = slugify(task, 60)
        self.name = plain if plain == task else f"{plain}-{_digest(task)[:6]}"

    @cached_property
    def change(self) -> Change:
        if change := Change.read(self._mind, self.task.id):
            return change
        cause = f"No work has begun on {self.task.id}."
        raise InputError(cause, f"Start it with `brain feature --task {self.task.id}`.")

    @cached_property
    def checkout(self) -> Checkout:
        return Checkout(self.clone, self.worktrees / self.name, self.change.branch)

    @property
    def worktrees(self) -> Path:
        return self.workspace / ".brain" / "worktrees" / "code"

    @property
    def delivery(self) -> Delivery | None:
        return Delivery.read(self._mind, self.task.id)

    @property
    def test_run(self) -> TestRun | None:
        return TestRun.read(self._mind, self.task.id)

    @property
    def litter(self) -> dict[str, str]:
        return run.litter if (run := self.test_run) else {}

    @property
    def issue(self) -> str | None:
        found = re.fullmatch(r"#?([0-9]+)", self.task.headers.get("issue", ""))
        return found[1] if found else None

    @property
    def goal(self) -> str:
        """The task in the person's words, with all that they wrote under its headers."""
        text = self._mind.read(self.task.id, "task.md") or ""
        below = re.search(r"(?ms)^##\s.*", text)
        said = self.task.headers.get("instructions") or self.task.title
        if not below:
            return said
        # A text of several lines is kept twice: on one line, and below as it was typed.
        repeated = said in " ".join(below[0].split())
        return below[0].removeprefix("## In full").strip() if repeated else f"{said}\n\n{below[0]}"

    def public(self, text: str) -> str:
        """The task's words for a commit or a pull request. A pasted traceback has one's paths."""
        for folder, short in ((self.clone.root, ""), (self.workspace, "…/"), (Path.home(), "~/")):
            text = re.sub(rf"(?<![\w.]){re.escape(str(folder))}/", short, text)
        return redact(text, secret_variables(os.environ))

    @property
    def terms(self) -> str:
        where = self.clone.url if self.clone.remote else ""
        return _digest(self.clone.root, where, self.change.base, self.settings.test)

    def edits(self) -> dict[str, str]:
        """What is uncommitted in the worktree. Tests that were cut off left no list of litter."""
        last = self.test_run
        return self.checkout.edits(self.litter, new=not (last and last.outcome == "running"))

    def locked(self) -> AbstractContextManager[None]:
        """Git cannot add or remove two worktrees of one repository at the same moment."""
        file = self.workspace / ".brain" / "locks" / f"repository-{_digest(self.clone.root)}"
        return hold(file, patience=3 * self.settings.timeout_seconds)

    def shipment(self, commit: str, **more: Any) -> Shipment:
        own: dict[str, Any] = {
            "task": self.task.id,
            "branch": self.change.branch,
            "fork": self.change.fork,
        }
        return Shipment(commit=commit, terms=self.terms, **own, **more)


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode(errors="replace")).hexdigest()[:16]
