"""Find the block that a Logseq `((reference))` names."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from organism.disk.files import MAX_TEXT_BYTES
from organism.text.note import parse

ID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
_DECLARED = re.compile(rf"id:: ({ID})".encode())
_BULLET = re.compile(r"[ \t]*[-*+](?: |$)")

# By folder and file: when it was read, and its ids. Each note of a graph looks in the same files.
_seen: dict[Path, dict[str, tuple[int, frozenset[str]]]] = {}


def files_with(block_id: str, root: Path) -> Iterator[Path]:
    """The files that may declare the id: first as last seen, then as the folder is now."""
    known = _seen.setdefault(root, {})
    yield from _holders(known, block_id)
    for folder, folders, files in os.walk(root):
        # Logseq keeps old copies of pages, with the same ids, in a folder of its name.
        folders[:] = [n for n in folders if n[0] != "." and n not in ("node_modules", "logseq")]
        for path in (f"{folder}/{name}" for name in files if name.endswith(".md")):
            with suppress(OSError):
                status = os.stat(path)  # noqa: PTH116  For every file, where pathlib is slow.
                changed = known.get(path, (0,))[0] != status.st_mtime_ns
                if changed and 0 < status.st_size <= MAX_TEXT_BYTES:
                    ids = frozenset(map(bytes.decode, _DECLARED.findall(Path(path).read_bytes())))
                    known[path] = status.st_mtime_ns, ids
    yield from _holders(known, block_id)


def _holders(known: dict[str, tuple[int, frozenset[str]]], block_id: str) -> list[Path]:
    return sorted(Path(path) for path, (_, ids) in known.items() if block_id in ids)


def block(lines: list[str], block_id: str) -> list[str]:
    """The lines of the block with this id and of those nested under it, moved to the margin."""
    at = next((n for n, line in enumerate(lines) if line.strip() == f"id:: {block_id}"), None)
    if at is None:
        return []
    # A heading at the top level has no bullet.
    starts = (n for n in range(at, -1, -1) if _BULLET.match(lines[n]) or lines[n][:1] == "#")
    first = next(starts, 0)
    margin = lines[first][: len(lines[first]) - len(lines[first].lstrip())]
    inside = (f"{margin} ", f"{margin}\t")
    ends = (n for n in range(at + 1, len(lines)) if lines[n] and not lines[n].startswith(inside))
    return [line.removeprefix(margin) for line in lines[first : next(ends, len(lines))]]


def words(lines: list[str]) -> str:
    """What a reference shows of a block: its first line, as Markdown. A task stays a task."""
    node = next(iter(parse("\n".join(lines)).nodes), None)
    if not node or node.kind in ("code", "maths") or node.task == "cancelled":
        return ""
    return f"TODO: {node.markdown}" if node.task == "open" else node.markdown
