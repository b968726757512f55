"""What must not leave: credentials, and the paths of this user's own folders."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from organism.errors import InputError
from organism.organs.heart.protocol import Reason
from organism.text.credentials import credentials, secret_variables
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.organs.memory.protocol import MemoryView

_ABSOLUTE = re.compile(r"/[^/\n]{1,255}/|:\\")
_IN_ANOTHER_PATH = re.compile(r"(?:/(?!file\Z)[\w.:-]+|[.~}])\Z")
_REST = r"(?![\w-]|\.\w)(?:[/\\][^\s\"'`<>()\[\]]*)?"


@dataclass(frozen=True)
class Leaks:
    """Texts go by the name to give them in a finding. For the name "", it gives the line."""

    workspace: Workspace
    memory: Callable[[], "MemoryView"]
    remove: str = "Remove it"

    def secrets(self, texts: Mapping[str, str]) -> Iterator[Reason]:
        known = secret_variables(os.environ)
        for place, text in texts.items():
            for found in credentials(text, known):
                name = _name("secret", text[found.start : found.end])
                if self._allowed(name):
                    continue
                level, holds = (
                    (Reason.red, "holds") if found.certain else (Reason.yellow, "seems to hold")
                )
                message = f"{_where(place, text, found.start)} {holds} {found.kind} ({name})."
                mend = f"{self.remove}, and revoke it if it was shared. If it is none, "
                yield level("secrets", message, mend + _allow(name))

    def paths(self, texts: Mapping[str, str]) -> Iterator[Reason]:
        if not any(map(_ABSOLUTE.search, texts.values())):
            return  # Listing the notes' folders walks them all.
        seen: set[tuple[str, int]] = set()
        for whose, folder in self._own_folders():
            for place, text in texts.items():
                for found in _mentions(folder, text):
                    path = found[0].rstrip(".,;:")
                    name = _name("path", path)
                    if (place, found.start()) not in seen and not self._allowed(name):
                        seen.add((place, found.start()))
                        message = f"{_where(place, text, found.start())} names {whose}: {path}"
                        mend = f"{self.remove}. If it may be public, {_allow(name)}"
                        yield Reason.red("paths", message, mend)

    def _own_folders(self) -> Iterator[tuple[str, Path]]:
        """Memory last, so that an index that will not open hides neither of the others."""
        yield "your workspace", self.workspace.root
        for home in {Path.home(), Path.home().resolve()}:
            yield "your home folder", home
        for folder in self.memory().folders():
            yield "your notes", folder.path

    def _allowed(self, name: str) -> bool:
        try:
            return name in self.workspace.settings.vitals.allow
        except InputError:
            return False  # Broken settings are another check's finding, and must not hide this one.


def _mentions(folder: Path, text: str) -> Iterator[re.Match[str]]:
    if len(folder.parts) < 2:
        return
    spellings = {str(folder), folder.as_posix(), quote(folder.as_posix(), safe="/:")}
    spellings.add(str(folder).replace("\\", "\\\\").replace(" ", "\\ "))
    start = f"(?:{'|'.join(map(re.escape, sorted(spellings)))})"
    if len(folder.parts) == 2:  # On its own, /root or /app is a word that any article may use.
        start = rf"(?<!\w){start}(?=[/\\][\w.])"
    for found in re.finditer(start + _REST, text):
        if not _IN_ANOTHER_PATH.search(text[max(0, found.start() - 100) : found.start()]):
            yield found


def _where(place: str, text: str, offset: int) -> str:
    line = text.count("\n", 0, offset) + 1
    return place or f"Line {line}"


def _name(kind: str, match: str) -> str:
    """Names the match without repeating it, so that brain.toml can be shared."""
    return f"{kind}-{sha256(match.encode(errors='replace')).hexdigest()[:10]}"


def _allow(name: str) -> str:
    return f'add "{name}" to `allow` under [vitals] in brain.toml.'
