"""Mind: task folders on disk, and the state store beside them."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, get_args

from pydantic import ValidationError

from organism import _released
from organism.disk.files import read_text, write_atomic, write_keeping
from organism.errors import InputError
from organism.organs.mind import pruning
from organism.organs.mind.merging import latest, merge
from organism.organs.mind.protocol import (
    LEVELS,
    KeptSource,
    RunSummary,
    S,
    Task,
    TaskState,
    Thread,
    Turn,
)
from organism.organs.mind.runs import RunStore
from organism.organs.mind.state import StateStore
from organism.organs.mind.threads import ThreadStore
from organism.text import frontmatter
from organism.text.headers import read_headers, read_title, write_headers
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.organs.mind.erasing import Eraser

_STATES: tuple[TaskState, ...] = get_args(TaskState)
_WAS = ".dropped-from"


class MindOrgan(_released.Methods):
    _protocols = ("MindView", "Mind")

    def __init__(
        self, workspace: Workspace, *, readonly: bool, named: Callable[[type], str]
    ) -> None:
        self._workspace = workspace
        self._readonly = readonly
        self._named = named
        self._stores: dict[type, Any] = {}

    @cached_property
    def store(self) -> RunStore:
        """For the kernel: no agent's protocol has it."""
        return RunStore(self._workspace, self._state)

    @cached_property
    def thread_store(self) -> ThreadStore:
        return ThreadStore(self._state, self.store)

    @cached_property
    def _state(self) -> StateStore:
        return StateStore(self._workspace, readonly=self._readonly)

    def eraser(self) -> "Eraser":
        from organism.organs.mind.erasing import Eraser

        return Eraser(self._state, self.store)

    def prune(self, days: int) -> pruning.Pruned:
        return pruning.prune(self._workspace, self._state, days)

    def prune_when_due(self) -> None:
        pruning.when_due(self._workspace, self._state, self._workspace.settings.runs.keep_days)

    def scrub(self) -> None:
        """Leave nothing of what was deleted in the store's free pages or in its log."""
        self._state.sql("VACUUM")
        self._state.sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        if "_state" in vars(self):
            self._state.close()
        for store in self._stores.values():
            store._close()

    def open(self, store: type[S]) -> S:
        if store not in self._stores:
            self._stores[store] = store(self._named(store), self._workspace, self._readonly)
        return cast(S, self._stores[store])

    def thread(self, id: str) -> Thread | None:
        return self.thread_store.get(id)

    def threads(self, limit: int = 20) -> list[Thread]:
        return self.thread_store.latest(limit)

    def turns(self, thread: str, limit: int = 20) -> list[Turn]:
        return self.thread_store.turns(thread, limit)

    def begin_turn(
        self, thread: str, run: str, said: str | None, turn: int | None = None
    ) -> Thread:
        return self.thread_store.begin(thread, run, said, turn)

    def end_turn(self, thread: str, run: str, state: str, reply: str) -> None:
        self.thread_store.end(thread, run, state, reply)

    def runs(self, *, unfinished: bool = False, limit: int = 50) -> list[RunSummary]:
        return self.store.summaries(unfinished=unfinished, limit=limit)

    def tasks(self) -> list[Task]:
        folders = (self._workspace.mind / state for state in _STATES)
        files = [file for folder in folders for file in sorted(folder.glob("*/task.md"))]
        return [_describe(f.parent) for f in files if f.parent == self._find(f.parent.name)]

    def task(self, id: str) -> Task | None:
        folder = self._find(id)
        return _describe(folder) if folder else None

    def file_task(
        self, id: str, title: str, headers: Mapping[str, str], state: TaskState = "draft"
    ) -> Task:
        if not _is_name(id):
            raise InputError(f"{id!r} cannot name a task.", "Use a plain folder name.")
        folder = self._find(id) or self._workspace.mind / state / id
        if not (folder / "task.md").exists():
            write_atomic(folder / "task.md", write_headers(title, headers))
        return _describe(folder)

    def move(self, task: str, state: TaskState) -> Task:
        target = self._workspace.mind / state / task
        folder, *twins = self._folders(task)
        for twin in twins:
            merge(twin, into=folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        return _describe(folder.rename(target))

    def drop(self, task: str) -> Path:
        target = self._workspace.mind / "dropped" / task
        folder = self.move(task, _describe(self._folder(task)).state).folder
        if target.exists():
            raise InputError(f"{target} is there already.", "Rename or delete that one first.")
        write_atomic(folder / _WAS, folder.parent.name)
        target.parent.mkdir(exist_ok=True)
        return folder.rename(target)

    def dropped(self) -> list[str]:
        return sorted(file.parent.name for file in self._workspace.mind.glob("dropped/*/task.md"))

    def restore(self, task: str) -> Task:
        folder = self._workspace.mind / "dropped" / task
        if task not in self.dropped() or self._find(task):
            cause = f"{task!r} is not among the dropped tasks, or another has its name now."
            raise InputError(cause, f"Look in {folder.parent}.")
        was = read_text(folder / _WAS) if (folder / _WAS).exists() else ""
        target = self._workspace.mind / (was if was in _STATES else "draft") / task
        target.parent.mkdir(exist_ok=True)
        (folder.rename(target) / _WAS).unlink(missing_ok=True)
        return _describe(target)

    def read(self, task: str, name: str) -> str | None:
        path = self._file(task, name)
        return read_text(path) if path.exists() else None

    def write(self, task: str, name: str, text: str, *, keep: bool = True) -> Path:
        path = self._file(task, name)
        if keep:
            write_keeping(path, text, self._folder(task) / "earlier")
        else:
            write_atomic(path, text)
        return path

    def keep_source(self, task: str, source: KeptSource) -> None:
        facts = source.model_dump(mode="json", exclude={"text"}, exclude_defaults=True)
        # The blank line keeps a source that opens with `---` apart from the front matter.
        self.write(task, f"sources/{source.id}.md", frontmatter.join(facts, "") + source.text)

    def sources(self, task: str) -> dict[str, KeptSource]:
        kept = {}
        files = (file for each in self._folders(task) for file in each.glob("sources/[!.]*.md"))
        for path in sorted(files, key=lambda file: file.name):
            try:
                facts, text, _ = frontmatter.split(read_text(path))
                source = KeptSource.model_validate({**facts, "text": text.removeprefix("\n")})
            except (InputError, ValidationError):
                continue  # Whatever cites it is reported as citing a source that is not kept.
            kept[source.id] = source
        return kept

    def refer(self, path: Path) -> str:
        """A name for the path that still holds when its task or the workspace has moved."""
        if not path.is_relative_to(self._workspace.root):
            return str(path)
        parts = path.relative_to(self._workspace.root).parts
        if len(parts) > 2 and parts[0] == "mind" and parts[1] in _STATES:
            return "task:" + "/".join(parts[2:])
        return "workspace:" + "/".join(parts)

    def locate(self, reference: str) -> Path:
        kind, _, rest = reference.partition(":")
        if kind == "workspace":
            return self._workspace.root / rest
        if kind == "task":
            task, _, name = rest.partition("/")
            return (self._find(task) or self._workspace.mind / "active" / task) / name
        return Path(reference)

    def _copies(self, task: str) -> list[Path]:
        """One folder, unless a sync tool or git has left the task in two states."""
        folders = (self._workspace.mind / state / task for state in _STATES if _is_name(task))
        found = [folder for folder in folders if folder.is_dir()]
        return sorted(found, key=lambda folder: not (folder / "task.md").exists())

    def _find(self, task: str) -> Path | None:
        return next(iter(self._copies(task)), None)

    def _folders(self, task: str) -> list[Path]:
        if folders := self._copies(task):
            return folders
        cause = f"There is no task {task!r} under {self._workspace.mind}."
        raise InputError(cause, "Check the name, or put its folder back.")

    def _folder(self, task: str) -> Path:
        return self._folders(task)[0]

    def _file(self, task: str, name: str) -> Path:
        if not all(_is_name(part) for part in name.split("/")):
            raise InputError(f"{name!r} is not inside the task's folder.", "Use a plain name.")
        return latest([folder / name for folder in self._folders(task)])


def _is_name(part: str) -> bool:
    return part not in ("", ".", "..") and not {"/", "\0"} & set(part) and len(part.encode()) < 250


def _describe(folder: Path) -> Task:
    file = folder / "task.md"
    text = read_text(file) if file.exists() else ""
    headers = read_headers(text)
    level = "-".join(headers.get("autonomy", "").lower().strip("`\"'.").replace("_", " ").split())
    return Task.model_validate(
        {
            "id": folder.name,
            "title": read_title(text) or folder.name,
            "state": folder.parent.name,
            "folder": folder,
            "type": headers.get("type", "").lower(),
            "autonomy": level if level in LEVELS else None,
            "headers": headers,
        }
    )
