"""Read files as `ingest` would, under the same exclusions, without indexing them."""

from collections.abc import Sequence
from pathlib import Path

from organism.disk.exclusions import Exclusions
from organism.errors import InputError
from organism.organs.memory.discovery import list_notes
from organism.organs.memory.protocol import Texts
from organism.organs.memory.reading import Unread, read_markdown
from organism.workspace import Workspace


def sample(workspace: Workspace, paths: Sequence[Path], limit: int) -> Texts:
    starts = [path.expanduser().resolve() for path in paths]
    for start in starts:
        if not start.exists():
            raise InputError(f"There is no file or folder at {start}.", "Check the path.")
    exclusions = Exclusions(workspace, starts)
    listing = list_notes(starts, exclusions)
    found = sorted(map(Path, listing.stamps))
    count = min(limit, len(found))
    texts = {}
    for path in (found[n * len(found) // count] for n in range(count)):
        root = next((start for start in starts if start in path.parents), path.parent)
        try:
            texts[str(path)] = read_markdown(path, root, exclusions.allows)
        except Unread as reason:
            listing.skip(path, str(reason))
    return Texts(texts=texts, skipped=listing.skipped, unread=len(found) - count)
