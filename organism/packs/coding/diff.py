"""What changed between two commits, or between a commit and the files on disk."""

import codecs
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from organism import InputError
from organism.git.repository import Repository

LARGE_BYTES = 1_000_000
_MOST_FILES, _MOST_BYTES = 3_000, 60_000_000
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
_SUBMODULE = "160000"


@dataclass
class FileDiff:
    path: str
    before: str | None
    """Its path before the change. None if it is new."""
    size: int | None
    """None if it was deleted."""
    old_size: int = 0
    hunks: list[str] = field(default_factory=list)
    """The lines of its patch. None for a file that is binary or large."""

    def lines(self, signs: str) -> Iterator[tuple[int, str]]:
        """Those with one of these signs, by number: the old one for `-`, else the new."""
        old = new = 0
        for line in self.hunks:
            if found := _HUNK.match(line):
                old, new = int(found[1]), int(found[2])
            elif (sign := line[:1] or " ") in "+- ":
                if sign in signs:
                    yield old if sign == "-" else new, line[1:]
                old, new = old + (sign != "+"), new + (sign != "-")

    @property
    def added(self) -> str:
        return "\n".join(text for _, text in self.lines("+"))

    @property
    def large(self) -> bool:
        return max(self.size or 0, self.old_size) > LARGE_BYTES


def between(repository: Repository, old: str, new: str | None) -> list[FileDiff]:
    """With no `new`, up to the files on disk, untracked ones included.

    Plumbing only, which neither refreshes the index nor runs a configured diff program.
    """
    command = ["diff-tree", "-r", "-M", old, new] if new else ["diff-index", "-M", old]
    files = _listed(repository, command, on_disk=not new)
    others = [] if new else _untracked(repository)
    read = [each for each in (*files.values(), *others) if not each.large]
    if len(read) > _MOST_FILES or sum(each.size or each.old_size for each in read) > _MOST_BYTES:
        cause = f"The change is too large to review: {len(read):,} files."
        limits = f"{_MOST_FILES:,} files and {_MOST_BYTES // 10**6} MB"
        raise InputError(cause, f"The limits are {limits}. Check the base, and .gitignore.")
    skipped = {path for each in files.values() if each.large for path in (each.path, each.before)}
    # With --text, no attribute can keep a file's lines from being searched for secrets.
    patch = [*command, "-p", "--text", "--", *(f":(exclude,literal){p}" for p in skipped if p)]
    text = repository.attempt(*patch).checked().data.decode(errors="replace")
    seen = set()
    for part in f"\n{text}".split("\ndiff --git ")[1:]:
        head, at, body = part.partition("\n@@ ")
        seen.add(path := _path(head))
        if at and path in files and "\0" not in body:
            files[path].hunks += f"@@ {body}".rstrip("\n").replace("\r\n", "\n").split("\n")
    for each in others:
        data = b"" if each.large else (repository.root / each.path).read_bytes()
        if data and b"\0" not in data:
            rows = (
                data.decode(errors="replace").replace("\r\n", "\n").removesuffix("\n").split("\n")
            )
            each.hunks = [f"@@ -0,0 +1,{len(rows)} @@", *(f"+{row}" for row in rows)]
    # A file that was only touched is listed, and has no patch.
    changed = [each for each in files.values() if each.path in seen or each.large]
    return sorted([*changed, *others], key=lambda each: each.path)


def _listed(repository: Repository, command: list[str], *, on_disk: bool) -> dict[str, FileDiff]:
    words = iter(repository.git(*command, "--raw", "-z").split("\0")[:-1])
    rows = []
    for word in words:
        _, mode, old, new, status = word.split()
        before = next(words)
        rows.append(
            (mode, old, new, status[0], before, next(words) if status[0] == "R" else before)
        )
    asked = "".join(f"{blob}\n" for row in rows for blob in row[1:3]).encode()
    answers = repository.git("cat-file", "--batch-check=%(objectname) %(objectsize)", stdin=asked)
    sizes = {name: int(size) for name, size in re.findall(r"(?m)^(\w+) (\d+)$", answers)}
    files = {}
    for mode, old, new, status, before, path in rows:
        size = (
            _size(repository.root / path) if on_disk and mode != _SUBMODULE else sizes.get(new, 0)
        )
        was = None if status == "A" else before
        files[path] = FileDiff(path, was, None if status == "D" else size, sizes.get(old, 0))
    return files


def _untracked(repository: Repository) -> list[FileDiff]:
    names = repository.attempt("ls-files", "-z", "--others", "--exclude-standard").checked().data
    found = {name: repository.root / name for name in os.fsdecode(names).split("\0") if name}
    return [
        FileDiff(name, None, _size(file))
        for name, file in found.items()
        if file.is_file() and not file.is_symlink()
    ]


def _size(file: Path) -> int:
    return file.lstat().st_size if os.path.lexists(file) else 0


def _path(head: str) -> str:
    """From the lines above a file's hunks. Unless it was renamed, the first names it twice."""
    first = head.partition("\n")[0]
    renamed = re.search(r"(?m)^rename to (.*)", head)
    name = renamed[1] if renamed else first[len(first) // 2 + 1 :]
    if name.startswith('"'):
        raw = codecs.decode(name[1:-1].encode(), "unicode_escape").encode("latin-1")
        name = raw.decode(errors="replace")
    return name if renamed else name.removeprefix("b/")
