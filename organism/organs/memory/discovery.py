"""Find the notes under a path, and tell whether one has changed."""

import hashlib
import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from organism.disk.files import read_text
from organism.errors import InputError
from organism.organs.memory.protocol import Skipped

SUFFIXES = (".md", ".markdown", ".mdx", ".txt")
UNREAD_FORMAT = f"Only {', '.join(SUFFIXES)} files are read."
# People take these for notes, so leaving one out must not be silent.
_DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".html", ".htm", ".epub", ".org", ".rst")
_NEVER_NOTES = ("node_modules", "__pycache__", "__MACOSX")


@dataclass
class Listing:
    stamps: dict[str, str] = field(default_factory=dict)
    """Each note's absolute path, with its stamp."""
    skipped: list[Skipped] = field(default_factory=list)
    unreachable: list[Path] = field(default_factory=list)
    """Folders that could not be listed. Their notes are unknown, not deleted."""

    def skip(self, path: object, reason: str) -> None:
        entry = Skipped(path=printable(str(path)), reason=reason)
        if entry not in self.skipped[-1:]:
            self.skipped.append(entry)

    def lacks(self, path: str) -> bool:
        """Whether the note at this path is certainly gone."""
        return path not in self.stamps and not any(map(Path(path).is_relative_to, self.unreachable))


def list_notes(starts: Collection[Path], excluded: Collection[Path]) -> Listing:
    """The notes at or under each start. A start is listed even if it is hidden."""
    listing = Listing()
    waiting = sorted(starts, reverse=True)
    while waiting:
        path = waiting.pop()
        try:
            if path in excluded:
                continue
            if not path.is_symlink() and path.is_dir():
                visible = (child for child in path.iterdir() if _is_visible(child.name))
                waiting += sorted((child for child in visible if child not in starts), reverse=True)
            else:
                _list_file(path, starts, listing)
        except OSError as error:
            listing.skip(path, f"It cannot be opened: {error.strerror}.")
            listing.unreachable.append(path)
    return listing


def stamp(path: Path) -> str:
    """Changes whenever the file does. The change time catches a tool that restores the mtime."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def is_current(path: Path, known_stamp: str, known_digest: str) -> bool:
    """Whether the file still says what it said when it was ingested."""
    try:
        if stamp(path) == known_stamp:
            return True
        return path.is_file() and digest(read_text(path)) == known_digest
    except (OSError, InputError):
        return False


def printable(text: str) -> str:
    """The text without the lone surrogates that stand for a name's undecodable bytes."""
    return text.encode(errors="replace").decode()


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$")) and name not in _NEVER_NOTES


def _list_file(path: Path, starts: Collection[Path], listing: Listing) -> None:
    suffix = path.suffix.lower()
    if path.is_symlink():
        # Following a link could index a note twice, or make an outside file public.
        target = Path(os.path.realpath(path))
        if (suffix in SUFFIXES or path.is_dir()) and not any(map(target.is_relative_to, starts)):
            listing.skip(path, f"It links to {printable(str(target))}. Ingest that to read it.")
    elif suffix in _DOCUMENTS:
        listing.skip(path, UNREAD_FORMAT)
    elif suffix in SUFFIXES and path.exists():
        if printable(str(path)) != str(path):
            listing.skip(path, "Its name is not valid UTF-8. Rename it.")
        elif not path.is_file():
            listing.skip(path, "It is not a regular file.")
        else:
            listing.stamps[str(path)] = stamp(path)
