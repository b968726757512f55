"""Find the notes under a path, and tell whether one has changed."""

# ruff: noqa: PTH112, PTH116, PTH118, PTH122, PTH208
# Paths are strings here: this runs for every file, where pathlib is slow.

import hashlib
import json
import os
import stat
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from organism.disk.exclusions import Exclusions
from organism.errors import InputError
from organism.organs.memory.formats.kinds import SUFFIXES
from organism.organs.memory.protocol import Skipped

_REFUSED = "refused"


@dataclass
class FileListing:
    stamps: dict[str, str] = field(default_factory=dict)
    """Each note's absolute path, with its stamp."""
    skipped: list[Skipped] = field(default_factory=list)
    unread: Counter[str] = field(default_factory=Counter)
    """How many files there are of each suffix that no reader takes."""
    unreachable: list[Path] = field(default_factory=list)
    """Folders that could not be listed. Their notes are unknown, not deleted."""

    def skip(self, path: object, reason: str) -> None:
        entry = Skipped(path=printable(str(path)), reason=reason)
        if entry not in self.skipped[-1:]:
            self.skipped.append(entry)

    def lacks(self, path: str) -> bool:
        """Whether the note at this path is certainly gone."""
        return path not in self.stamps and not any(map(Path(path).is_relative_to, self.unreachable))


def list_notes(starts: Collection[Path], exclusions: Exclusions) -> FileListing:
    """The notes at or under each start."""
    listing = FileListing()
    named = {str(start) for start in starts}
    readable = suffixes()
    waiting = sorted(named, reverse=True)
    while waiting:
        path = waiting.pop()
        try:
            status = os.lstat(path)
            if not stat.S_ISDIR(status.st_mode):
                _list_file(path, status, starts, readable, exclusions, listing)
            elif exclusions.allows(path, is_folder=True):
                children = (os.path.join(path, name) for name in os.listdir(path))
                waiting += sorted((child for child in children if child not in named), reverse=True)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            listing.skip(path, f"It cannot be opened: {error.strerror}.")
            listing.unreachable.append(Path(path))
    return listing


def suffixes() -> Collection[str]:
    return SUFFIXES


def unread_format() -> str:
    return f"Only {', '.join(suffixes())} files are read."


def stamp(path: Path | str) -> str:
    """Changes whenever the file does. The change time catches a tool that restores the mtime."""
    try:
        return _stamp(os.stat(path))
    except (OSError, ValueError):
        return "missing"


def stamp_included(path: Path | str, exclusions: Exclusions) -> str:
    """The stamp of a file that a note asks to include."""
    return stamp(path) if exclusions.allows(path) else _REFUSED


def join_stamps(own: str, included: Mapping[str, str]) -> str:
    """What the index keeps for a note: its own stamp, and those of the files that it includes."""
    return f"{own}\n{json.dumps(included, sort_keys=True)}" if included else own


def split_stamps(joined: str) -> tuple[str, dict[str, str]]:
    own, _, included = joined.partition("\n")
    return own, json.loads(included) if included else {}


def included_files(joined: str) -> list[str]:
    """The files whose text the note may hold."""
    return [
        path for path, was in split_stamps(joined)[1].items() if was not in (_REFUSED, "missing")
    ]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def content_digest(path: Path) -> str | None:
    """The digest that reading the note would give, or None if it cannot be read."""
    from organism.organs.memory.reading import Unread, fingerprint

    try:
        return fingerprint(path) if path.is_file() else None
    except (OSError, InputError, Unread):
        return None


def is_current(path: Path | str, known_stamp: str, known_digest: str) -> bool:
    """Whether the file, and each that it includes, still says what it said when it was ingested."""
    own, included = split_stamps(known_stamp)
    if any(was not in (_REFUSED, stamp(file)) for file, was in included.items()):
        return False
    return stamp(path) == own or content_digest(Path(path)) == known_digest


def printable(text: str) -> str:
    """The text without the lone surrogates that stand for a name's undecodable bytes."""
    return text.encode(errors="replace").decode()


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _list_file(
    path: str,
    status: os.stat_result,
    starts: Collection[Path],
    readable: Collection[str],
    exclusions: Exclusions,
    listing: FileListing,
) -> None:
    suffix = os.path.splitext(path)[1].lower()
    is_link = stat.S_ISLNK(status.st_mode)
    if not exclusions.allows(path):
        return
    if is_link:
        # Following a link could index a note twice, or make an outside file public.
        target = Path(os.path.realpath(path))
        inside = any(map(target.is_relative_to, starts))
        if (suffix in readable or os.path.isdir(path)) and not inside:
            listing.skip(path, f"It links to {printable(str(target))}. Ingest that to read it.")
    elif suffix not in readable:
        listing.unread[printable(suffix)] += 1
        if Path(path) in starts:
            listing.skip(path, unread_format())
    elif printable(path) != path:
        listing.skip(path, "Its name is not valid UTF-8. Rename it.")
    elif not stat.S_ISREG(status.st_mode):
        listing.skip(path, "It is not a regular file.")
    else:
        listing.stamps[path] = _stamp(status)
