"""Put a note together from its passages, with its links."""

import json
import sqlite3

from organism.organs.memory import linking
from organism.organs.memory.protocol import Note, Passage
from organism.organs.memory.visibility import Present, date_of


def note(
    db: sqlite3.Connection, present: Present, row: sqlite3.Row, part: list[Passage] | None = None
) -> Note:
    """The note of this row: all of it, or only the passages in `part`."""
    query = "SELECT id FROM passages WHERE note = ? ORDER BY first_line, id"
    passages = part or present.passages([at for (at,) in db.execute(query, (row["id"],))])
    return Note(
        source=row["source"],
        title=row["title"],
        aliases=json.loads(row["aliases"]),
        tags=json.loads(row["note_tags"]),
        date=date_of(row),
        properties=json.loads(row["properties"]),
        outdated=row["outdated"],
        text=_markdown(part) if part else present.markdown(row),
        passages=[
            # So that a caller who overlooks `stale` cannot quote it.
            passage.model_copy(update={"text": ""}) if passage.stale else passage
            for passage in passages
            if passage.text.strip()
        ],
        whole=not part,
        links=linking.links_from(db, present, row),
        backlinks=[*dict.fromkeys(link["source"] for link in linking.links_to(db, present, row))],
    )


def _markdown(passages: list[Passage]) -> str:
    parts: list[str] = []
    above: list[str] = []
    for passage in passages:
        for depth, heading in enumerate(passage.headings, 1):
            if passage.headings[:depth] != above[:depth]:
                parts.append(f"{'#' * min(depth, 6)} {heading}")
        above = passage.headings
        parts.append(passage.text.strip("\n"))
    return "\n\n".join(filter(None, parts))
