"""Replace this machine's paths with short names in everything sent to a remote caller."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import organism
from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.workspace import Workspace

T = TypeVar("T")
# Every machine has these, and notes speak of them.
_COMMON = {"/", "/usr", "/usr/local"}


class Scrubber:
    """Folders get the names that ids have: `workspace:`, `task:` and `/site`."""

    def __init__(self, names: dict[str, str]) -> None:
        self._names = names
        paths = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<![\w.])({paths})(?:(/)|(?![\w-]|\.\w))")
        self._longest = max(map(len, names))

    def text(self, text: str) -> str:
        return self._pattern.sub(self._name, text) if "/" in text else text

    def data(self, value: T) -> T:
        found: Any = value
        if isinstance(found, str):
            found = self.text(found)
        elif isinstance(found, dict):
            found = {self.data(name): self.data(each) for name, each in found.items()}
        elif isinstance(found, list | tuple):
            found = [self.data(each) for each in found]
        return cast(T, found)

    def may_go_on(self, text: str) -> bool:
        """Whether the text ends within a path, whose rest the next chunk may bring."""
        tail = text[-self._longest - 1 :]
        ends = (tail[found.start() :] for found in re.finditer("/", tail))
        return any(f"{path}/".startswith(end) for end in ends for path in self._names)

    def _name(self, found: re.Match[str]) -> str:
        name = self._names[found[1]]
        return name if name.endswith(":") else name + (found[2] or "")


class Scrubbers:
    """Gives the scrubber for the settings and the ingested folders as they are now."""

    def __init__(self, brain: Brain) -> None:
        self._brain = brain
        self._names: dict[str, str] = {}
        self._latest: tuple[object, Scrubber] | None = None

    def __call__(self) -> Scrubber:
        notes: list[Path] = []
        with suppress(BrainError):
            notes = self._brain.views.memory.roots()
        stamps = notes, _stamp(self._brain.workspace.settings_file)
        if not self._latest or self._latest[0] != stamps:
            # Earlier names stay, since the log still speaks of a folder that was forgotten.
            self._names = self._names | self._folders(notes)
            self._latest = stamps, Scrubber(self._names)
        return self._latest[1]

    def _folders(self, notes: list[Path]) -> dict[str, str]:
        workspace = self._brain.workspace.reread()
        root = workspace.root
        names = {Path(sys.prefix): "python:", Path(organism.__file__).parents[1]: "package:"}
        names |= {path: f"notes:{path.name}" for path in notes}
        with suppress(BrainError):
            settings = workspace.settings
            named = [each.folder for each in settings.commands.values()]
            for table in settings.targets.values():
                named += [table.get(key, "") for key in ("path", "folder", "repository")]
            for folder in (_within(root, name) for name in named):
                if not folder.is_relative_to(root):
                    names[folder] = f"folder:{folder.name}"
            names[site_folder(workspace)] = "/site"
        names |= {Path.home(): "~", root: "workspace:", workspace.articles: "workspace:articles"}
        names |= {workspace.mind / state: "task:" for state in ("draft", "active", "complete")}
        both = {path.resolve(): name for path, name in names.items()} | names
        return {str(path): name for path, name in both.items() if str(path) not in _COMMON}


def site_folder(workspace: Workspace) -> Path:
    return _within(workspace.root, workspace.settings.targets.get("site", {}).get("folder", "site"))


def _within(root: Path, name: object) -> Path:
    try:
        return (root / Path(str(name)).expanduser()).resolve()
    except (OSError, RuntimeError, ValueError):  # The target that it belongs to says so.
        return root


def _stamp(file: Path) -> int:
    try:
        return file.stat().st_mtime_ns
    except OSError:
        return 0
