"""Which files stay out of the index, by their path alone."""

# ruff: noqa: PTH110, PTH111, PTH113, PTH114, PTH116, PTH119, PTH120, PTH208
# Paths are strings here: this runs for every file, where pathlib is slow.

import json
import os
import re
import time
import unicodedata
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from organism.disk.files import read_text
from organism.errors import InputError
from organism.workspace import OWN_FOLDERS, Workspace

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NEVER_NOTES = ("node_modules", "__pycache__", "__MACOSX")
_OLD_COPIES = (".trash", ".git", ".obsidian", ".stversions", ".history")
# What tells Logseq's folder of settings and backups from a folder of notes about Logseq.
_LOGSEQS_OWN = ("config.edn", "bak", "version-files")
_SETTLED_SECONDS = 3

_Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]
"""Each .gitignore in force, after its folder's prefix, nearest first."""
_Filter = Callable[[str], object]


class _Scope(NamedTuple):
    """The rules in force inside one folder."""

    ignores: _Ignores = ()
    filters: tuple[tuple[str, _Filter], ...] = ()
    in_repository: bool = False
    shut: bool = True
    """Outside every root, or hidden or ignored inside one."""


class Exclusions:
    """Naming a path lifts the rules of tidiness (hidden, git-ignored), never those of privacy.

    It reads each rule file once, so make a new one to see the disk as it is now.
    """

    def __init__(self, workspace: Workspace, roots: Collection[Path]) -> None:
        self._roots = {str(root) for root in roots}
        home = _prefix(os.path.realpath(workspace.root))
        own = (home + name for name in OWN_FOLDERS)
        self._own = tuple(_prefix(os.path.realpath(f) if os.path.islink(f) else f) for f in own)
        self._workspace = workspace
        self._patterns = [_tidied(pattern) for pattern in workspace.settings.notes.exclude]
        self._scopes: dict[str, _Scope] = {}

    def allows(self, path: Path | str, is_folder: bool = False) -> bool:
        path = str(path)
        scope = self._scope(os.path.dirname(path))
        if path not in self._roots and (scope.shut or _is_untidy(path, is_folder, scope.ignores)):
            return False
        if _prefix(path).startswith(self._own):
            return False
        # A folder is entered all the same: a later `!pattern` may let one of its notes in.
        return is_folder or not self.excludes(path)

    def excludes(self, path: Path | str) -> bool:
        """Whether a rule of privacy covers the file, as against one of tidiness."""
        path = str(path)
        filters = (*self._scope(os.path.dirname(path)).filters, *self._lone(path))
        return any(test(path.removeprefix(base)) for base, test in filters)

    def is_binned(self, path: Path) -> bool:
        """Whether it was deleted, and lies in an application's bin."""
        return any(part.lower().startswith(".trash") for part in path.parts)

    def is_litter(self, folder: str) -> bool:
        """Whether a program fills this folder. A copy of a note in it is not where the note is."""
        name = os.path.basename(folder).lower()
        return (
            name.startswith(_OLD_COPIES)
            or _is_a_programs(folder)
            or _prefix(folder).startswith(self._own)
            or os.path.exists(f"{folder}/pyvenv.cfg")
        )

    def _lone(self, path: str) -> tuple[tuple[str, _Filter], ...]:
        """The filter for a note that was ingested by itself."""
        if path in self._roots and self._patterns:
            folder = os.path.dirname(path)
            return ((_prefix(folder), self._excluder(folder)),)
        return ()

    def _scope(self, folder: str) -> _Scope:
        unknown: list[str] = []
        at = folder
        while at not in self._scopes and at not in unknown[-1:]:
            unknown.append(at)
            at = os.path.dirname(at)
        for at in reversed(unknown):
            self._scopes[at] = self._enter(at, self._scopes.get(os.path.dirname(at), _Scope()))
        return self._scopes[folder]

    def _enter(self, folder: str, outer: _Scope) -> _Scope:
        ignores, filters, in_repository, shut = outer
        base = _prefix(folder)
        if folder in self._roots:
            shut = False
            # If a name that no pattern could mean is ignored here, so is the folder as a whole.
            ignores = tuple(rule for rule in ignores if not _is_ignored(f"{base}\x01", (rule,)))
        else:
            shut = shut or _is_untidy(folder, True, ignores)
        if os.path.exists(f"{base}.git"):
            in_repository, ignores = True, _ignore_file(base, ".git/info/exclude")
        if in_repository or not shut:
            ignores = (*_ignore_file(base, ".gitignore"), *ignores)
        if self._patterns and (folder in self._roots or folder == str(self._workspace.root)):
            filters = (*filters, (base, self._excluder(folder)))
        filters = (*filters, *((base, test) for test in _obsidian_filters(base)))
        return _Scope(ignores, filters, in_repository, shut)

    def _excluder(self, folder: str) -> _Filter:
        """Tests a path from this folder. A pattern may start with the folder's name or path."""
        from pathspec import GitIgnoreSpec

        parts = _folded(folder).split("/")
        tails = ["/".join(parts[start:]) + "/" for start in range(len(parts))]
        lines = []
        for pattern in self._patterns:
            sign, rest = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
            lines.append(pattern)
            if f"{rest}/".startswith("/") and tails[0].startswith(_prefix(rest.rstrip("*"))):
                lines += [f"{sign}**"] if rest.strip("/*") else []
            for tail in tails:
                if f"{rest.removeprefix('**/')}/".startswith(tail):
                    lines.append(f"{sign}/{rest.removeprefix('**/')[len(tail) :] or '**'}")
        try:
            spec = GitIgnoreSpec.from_lines(lines, backend="simple")
        except (ValueError, re.error) as error:
            raise InputError(
                f"{self._workspace.settings_file}: notes.exclude: {error}.", "Correct that pattern."
            ) from error
        return lambda path: spec.match_file(_folded(path))


def _prefix(folder: str) -> str:
    return f"{folder.rstrip('/')}/"


def _folded(text: str) -> str:
    """A rule of privacy must not miss a note over its case, Unicode form or kind of space."""
    return unicodedata.normalize("NFC", text).lower().replace("\xa0", " ").replace("\u202f", " ")


def _tidied(pattern: str) -> str:
    pattern = re.sub(r"\\(?=\w)", "/", pattern.strip())
    return _folded(os.path.expanduser(re.sub(r"^\./", "/", pattern)))


def _is_untidy(path: str, is_folder: bool, ignores: _Ignores) -> bool:
    if os.path.basename(path).startswith((".", "~$")) or _is_a_programs(path):
        return True
    return _is_ignored(_prefix(path) if is_folder else path, ignores)


def _is_a_programs(path: str) -> bool:
    above, name = os.path.split(path)
    if name == "logseq":
        return any(os.path.exists(f"{path}/{own}") for own in _LOGSEQS_OWN)
    # Another workspace, such as the one that this was restored from.
    return name in _NEVER_NOTES or (name in OWN_FOLDERS and Workspace(Path(above)).exists)


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    for base, spec in ignores:
        inside = unicodedata.normalize("NFC", path.removeprefix(base))
        if (verdict := spec.check_file(inside).include) is not None:
            return verdict
    return False


def _ignore_file(base: str, name: str) -> _Ignores:
    if not os.path.isfile(base + name):
        return ()
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in unicodedata.normalize("NFC", read_text(Path(base + name))).split("\n"):
        with suppress(ValueError, re.error):  # Git passes over a line that it cannot read.
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    return ((base, GitIgnoreSpec(patterns, backend="simple")),)


def _obsidian_filters(base: str) -> Iterable[_Filter]:
    """A vault's "Excluded files": each is the start of a path, or a /regular expression/."""
    # Each device may have a folder of settings of its own, under any name that starts with a dot.
    try:
        status = os.stat(base)
        # A folder's time is coarse, so one that has only just changed may change again unseen.
        settled = time.time() - status.st_ctime > _SETTLED_SECONDS
        names = _dot_names(base, (status.st_ino, status.st_ctime_ns) if settled else object())
    except (OSError, ValueError):
        return []
    files = filter(os.path.lexists, (f"{base}{name}/app.json" for name in names))
    return [test for file in files for test in _filters_in(file)]


@lru_cache(maxsize=1024)
def _dot_names(folder: str, state: object) -> list[str]:
    """Kept while the folder is in this state, or each search would list every note beside a hit."""
    return sorted(name for name in os.listdir(folder) if name.startswith("."))


def _filters_in(file: str) -> Iterable[_Filter]:
    try:
        text = read_text(Path(file))
        if "/.obsidian" not in file and "userIgnoreFilters" not in text:
            return []  # Another program's.
        entries = json.loads(text.strip() or "{}").get("userIgnoreFilters") or []
        return [_obsidian_filter(entry.strip()) for entry in entries if entry.strip()]
    except (ValueError, AttributeError, TypeError, RecursionError, re.error) as error:
        raise InputError(
            f"Cannot tell from {file} which notes are excluded: {error}.",
            "Correct that file, or set Excluded files again in Obsidian.",
        ) from error


def _obsidian_filter(entry: str) -> _Filter:
    if len(entry) > 2 and entry[0] == entry[-1] == "/":
        expression = re.compile(unicodedata.normalize("NFC", entry[1:-1]), re.IGNORECASE)
        return lambda path: expression.search(_folded(path))
    return lambda path: _folded(path).startswith(_folded(entry))
