"""Bring the index up to date with the disk, a batch of notes to a transaction."""

import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from organism.disk.database import transaction
from organism.disk.exclusions import Exclusions
from organism.disk.roots import Roots
from organism.organs.memory import indexing, maintenance, moves, removals, rows
from organism.organs.memory.copies import Copies
from organism.organs.memory.discovery import content_digest, digest, join_stamps, split_stamps
from organism.organs.memory.protocol import IngestReport
from organism.organs.memory.schema import AT_OR_UNDER, bounds
from organism.organs.memory.survey import Survey, survey
from organism.workspace import Workspace


def ingest(
    db: sqlite3.Connection,
    workspace: Workspace,
    roots: Roots,
    paths: Sequence[Path],
    progress: Callable[[str], None],
) -> IngestReport:
    """Refresh these roots; with none, all. The caller holds the lock."""
    # Before any reading: a folder made private is private even if this run is killed.
    maintenance.place(db, roots)
    exclusions = Exclusions(workspace, roots.paths())
    named = set(paths) or {root.path for root in roots.outermost()}
    # Searches would otherwise read those again each time, in memory.
    named |= {roots.around(path)[-1].path for path in rows.read_by_an_earlier_release(db)}
    targets = sorted(path for path in named if named.isdisjoint(path.parents))
    found = survey(db, roots, targets, exclusions)
    counts = Counter(removed=len(found.gone), unchanged=len(found.listing.stamps) - len(found.due))

    if found.gone or found.touched:
        with transaction(db):
            counts["added"] += _tidy(db, roots, found, Copies(db, roots, exclusions))
            indexing.settle(db)
    if found.due:
        from organism.organs.memory.readers import read_all  # most refreshes read nothing

        refused = dict(db.execute("SELECT path, stamp FROM refused").fetchall())
        # A file that was refused is read again only to say why, which is no news.
        is_news = any(refused.get(digest(at)) != found.listing.stamps[at] for at in found.due)
        done = 0
        for batch in read_all(found.due, workspace, roots, exclusions):
            done += len(batch)
            if is_news:
                progress(f"Reading notes: {done} of {len(found.due)}")
            with transaction(db):
                for path, stamp, note, refusal in batch:
                    if note:
                        removals.edited(db, path, note)
                        rows.store(db, roots, path, stamp, note)
                        counts["updated" if path in found.known else "added"] += 1
                        maintenance.owe(db, "order")
                    else:
                        found.listing.skip(path, refusal)
                        db.execute("REPLACE INTO refused VALUES (?, ?)", (digest(path), stamp))
                        if path in found.known:
                            rows.erase(db, path)
                            counts["removed"] += 1
                indexing.settle(db)
    if not paths:
        _drop_old_refusals(db, found)
    _drop_deleted_roots(roots, targets, found)
    maintenance.finish(db, roots)

    total = f"SELECT coalesce(sum(passages), 0) FROM notes WHERE {AT_OR_UNDER}"
    passages = sum(db.execute(total, bounds(target)).fetchone()[0] for target in targets)
    return IngestReport(
        added=counts["added"],
        updated=counts["updated"],
        removed=counts["removed"],
        unchanged=counts["unchanged"],
        passages=passages,
        skipped=found.listing.skipped,
        unread=dict(found.listing.unread.most_common()),
    )


def purge(db: sqlite3.Connection, workspace: Workspace, roots: Roots) -> None:
    """Take out all that an ingest would, and put in no new note."""
    from organism.organs.memory.readers import read

    maintenance.place(db, roots)
    exclusions = Exclusions(workspace, roots.paths())
    found = survey(db, roots, [root.path for root in roots.outermost()], exclusions)
    with transaction(db):
        _tidy(db, roots, found, Copies(db, roots, exclusions))
        for path in (path for path in found.due if path in found.known):
            _, stamp, note, _ = read(path, roots, exclusions)
            if note:
                removals.edited(db, path, note)
                rows.store(db, roots, path, stamp, note)
            else:
                rows.erase(db, path)
            maintenance.owe(db, "order")
    maintenance.finish(db, roots)


def _tidy(db: sqlite3.Connection, roots: Roots, found: Survey, copies: Copies) -> int:
    """Make the changes that need no note parsed. Returns how many notes were only moved."""
    for path in found.touched:
        stamp = join_stamps(found.listing.stamps[path], split_stamps(found.known[path]["stamp"])[1])
        db.execute("UPDATE notes SET stamp = ? WHERE path = ?", (stamp, path))
    renames = _renames(found)
    left = [path for path in found.gone if path not in renames and not os.path.lexists(path)]
    moves.record(db, copies, left)
    for path in found.gone:
        if new := renames.get(path):
            moves.add(db, copies.source(path), copies.source(new))
            rows.move(db, roots, path, new, found.listing.stamps[new])
        else:
            rows.erase(db, path)
        maintenance.owe(db, "order")
    moved = set(renames.values())
    found.due = [path for path in found.due if path not in moved]
    return len(moved)


def _renames(found: Survey) -> dict[str, str]:
    """Each note that has gone, with the new file that would be read exactly as it was."""
    vanished = defaultdict(list)
    for path in found.gone:
        note = found.known[path]
        if note["reader"] == rows.READER and not split_stamps(note["stamp"])[1]:
            vanished[note["digest"]].append(Path(path))
    renames = {}
    for new in (Path(path) for path in found.due if vanished and path not in found.known):
        twins = vanished.get(content_digest(new), [])
        if twins and twins[-1].name == new.name:
            renames[str(twins.pop())] = str(new)
    return renames


def _drop_old_refusals(db: sqlite3.Connection, found: Survey) -> None:
    still = {digest(skipped.path) for skipped in found.listing.skipped}
    old = [(path,) for (path,) in db.execute("SELECT path FROM refused") if path not in still]
    db.executemany("DELETE FROM refused WHERE path = ?", old)


def _drop_deleted_roots(roots: Roots, targets: list[Path], found: Survey) -> None:
    """Forget a deleted root, unless it holds a setting that should apply if it comes back."""
    for root in [root for target in targets for root in roots.under(target)]:
        inner = len(roots.around(root.path)) > 1
        has_setting = inner and (root.topic is not None or root.public is not None)
        if not has_setting and found.listing.lacks(str(root.path)) and not root.path.exists():
            roots.drop(root)
    roots.save()
