"""Find a note by any of its names, and follow links between notes as Obsidian and Logseq do."""

import posixpath
import re
import sqlite3
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from organism.errors import InputError
from organism.organs.memory.discovery import printable
from organism.organs.memory.formats.names import SUFFIX
from organism.organs.memory.visibility import Present

if TYPE_CHECKING:
    from organism.organs.memory.reading import FileNote

_LISTED = 8


def store(
    db: sqlite3.Connection, at: int, path: str, note: "FileNote", passages: list[int]
) -> None:
    """Keep what the note is called, and what each of its passages links to."""
    db.execute("DELETE FROM names WHERE note = ?", (at,))
    db.execute("DELETE FROM links WHERE note = ?", (at,))
    # A file's name comes before another note's title, and that before an alias.
    stamped = re.findall(r"\A\d{12,14}\b", note.name)
    ranks = {_key(alias): 2 for alias in (*note.aliases, *note.ids, *stamped)} | {
        _key(note.title): 1
    }
    ranks |= {_key(note.name): 0, _key(Path(path).name): 0}
    db.executemany("INSERT INTO names VALUES (?, ?, ?)", [(k, at, n) for k, n in ranks.items()])
    cuts = zip(passages, note.passages, strict=True)
    links = [(passage, target) for passage, cut in cuts for target in cut.links]
    placed = {target for _, target in links}
    # A link in a property or a heading is in no passage, so the first stands for it.
    links += [(p, to) for p in passages[:1] for to in note.links if to not in placed]
    db.executemany(
        "INSERT INTO links VALUES (?, ?, ?, ?)",
        [(_last(_target(to)), at, passage, printable(to)) for passage, to in links],
    )


def find(db: sqlite3.Connection, present: Present, typed: str) -> sqlite3.Row:
    """The one note that a person means. Notes that may not be read are as if they were not."""
    notes = matching(db, present, typed)
    if len(notes) == 1:
        return notes[0]
    if notes:
        sources = [note["source"] for note in notes]
        names = sources if len(set(sources)) == len(notes) else [note["path"] for note in notes]
        raise InputError(
            f"{len(notes)} notes are called {typed!r}.",
            f"Give the path of one: {', '.join(names[:_LISTED])}.",
        )
    raise unknown(db, present, typed)


def matching(db: sqlite3.Connection, present: Present, typed: str) -> list[sqlite3.Row]:
    """The notes that have the best claim to a name or a path."""
    name = printable(typed).strip()
    exact = "SELECT * FROM notes WHERE source = ?1 OR path = ?1 ORDER BY path"
    if notes := list(filter(present.is_open, db.execute(exact, (name,)).fetchall())):
        return notes
    for key in dict.fromkeys([_key(name), _target(name.removeprefix("[[").removesuffix("]]"))]):
        if notes := _called(db, key, present):
            return notes
    try:
        path = str(Path(name).expanduser().resolve())
    except (OSError, RuntimeError, ValueError):
        return []
    return list(filter(present.is_open, db.execute(exact, (printable(path),)).fetchall()))


def unknown(db: sqlite3.Connection, present: Present, typed: str) -> InputError:
    from difflib import get_close_matches

    keys = [key for (key,) in db.execute("SELECT DISTINCT key FROM names")]
    wanted = _last(_key(typed[:200]))
    close = get_close_matches(wanted, keys, 3, 0.7)
    close += [key for key in keys if len(wanted) > 2 and wanted in key][:_LISTED]
    near = [*dict.fromkeys(note["source"] for key in close for note in _called(db, key, present))]
    mend = "If it is new, run brain ingest. A private or excluded note is never read."
    return InputError(
        f"There is no note called {typed[:200]!r}.",
        f"The nearest: {', '.join(near[:3])}." if near else mend,
    )


def links_from(db: sqlite3.Connection, present: Present, note: sqlite3.Row) -> list[str]:
    query = "SELECT DISTINCT target FROM links WHERE note = ? ORDER BY rowid"
    targets = db.execute(query, (note["id"],)).fetchall()
    ends = (_follow(db, present, target, note["source"]) for (target,) in targets)
    return [*dict.fromkeys(end["source"] for end in ends if end and end["id"] != note["id"])]


def links_to(db: sqlite3.Connection, present: Present, note: sqlite3.Row) -> list[sqlite3.Row]:
    """The other notes' links that lead to this one: each a note's row, with `passage`."""
    query = "SELECT key FROM names WHERE note = ?"
    keys = [key for (key,) in db.execute(query, (note["id"],))]
    return [
        link
        for link in _links(db, present, keys)
        if link["id"] != note["id"]
        and (end := _follow(db, present, link["target"], link["source"]))
        and end["id"] == note["id"]
    ]


def links_to_unwritten(db: sqlite3.Connection, present: Present, name: str) -> list[sqlite3.Row]:
    """People link to pages that they never write, to gather what mentions them."""
    key = _target(name.strip().removeprefix("[[").removesuffix("]]"))
    return [link for link in _links(db, present, [key]) if _target(link["target"]) == key]


def _links(db: sqlite3.Connection, present: Present, keys: Sequence[str]) -> list[sqlite3.Row]:
    query = "SELECT notes.*, passage, target FROM links JOIN notes ON id = note WHERE key = ?"
    found = [link for key in set(map(_last, keys)) for link in db.execute(query, (key,))]
    return sorted(filter(present.is_open, found), key=lambda link: link["path"])


def _follow(
    db: sqlite3.Connection, present: Present, target: str, source: str
) -> sqlite3.Row | None:
    """Where a link in the note `source` leads: beside it if it can, else nearest the top."""
    key = _target(target)
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(_key(source)), key))
    notes = _called(db, beside, present) if key.startswith(".") else []
    return min(
        notes or _called(db, re.sub(r"^(?:\.{0,2}/)+", "", key), present),
        key=lambda note: (_key(note["source"]) != beside, note["source"].count("/")),
        default=None,
    )


def _called(db: sqlite3.Connection, key: str, present: Present) -> list[sqlite3.Row]:
    """The notes with this name, or whose path ends in it; failing those, with this title."""
    query = (
        "SELECT notes.*, rank FROM names JOIN notes ON id = note "
        "WHERE key = ? AND (rank != 1 OR title = own_title) ORDER BY path"
    )
    notes = db.execute(query, (key,)).fetchall()
    if "/" in key:
        ends = db.execute(query, (_last(key),)).fetchall()
        notes += [note for note in ends if _key(note["path"]).endswith(f"/{key}")]
    notes = list({note["id"]: note for note in notes if present.is_open(note)}.values())
    best = min((note["rank"] for note in notes), default=0)
    return [note for note in notes if note["rank"] == best]


def _target(link: str) -> str:
    """The key of the note that a link names, without the heading or block that it points at."""
    return _key(re.split(r"\||#(?=.)", link)[0].removeprefix("id:"))


def _key(name: str) -> str:
    folded = unicodedata.normalize("NFKC", printable(unquote(name))).casefold()
    folded = folded.replace("___", "/")  # as Logseq writes it in a file's name
    return SUFFIX.sub("", " ".join(folded.split()))


def _last(key: str) -> str:
    return key.rstrip("/").rpartition("/")[2]
