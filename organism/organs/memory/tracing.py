"""Know a quoted note again, by what it says and where it has been, and see how it is kept now."""

import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from organism.disk.exclusions import Exclusions
from organism.disk.roots import Roots
from organism.organs.memory import moves
from organism.organs.memory.copies import HELD, Copies
from organism.organs.memory.discovery import included_files, is_current, printable, split_stamps
from organism.organs.memory.protocol import Passage, Quotes, Trace
from organism.organs.memory.reading import FileNote
from organism.organs.memory.survey import is_missing
from organism.privacy import STRICTEST_FIRST, Privacy
from organism.text._overlap import WordRuns, cut


class _Kept(NamedTuple):
    """How one file is kept."""

    privacy: Privacy
    reason: str
    shown: WordRuns = WordRuns("")
    """What it says outside its comments."""
    unindexed: list[Passage] | None = None


class Tracer:
    """Judges by the disk and the settings, so it makes no difference when ingest last ran."""

    def __init__(self, db: sqlite3.Connection, roots: Roots, exclusions: Exclusions) -> None:
        self._db, self._roots, self._exclusions = db, roots, exclusions
        self._copies = Copies(db, roots, exclusions)
        self._judged: dict[str, _Kept] = {}
        self._followed: dict[str, list[str]] = {}

    def trace(self, quotes: Quotes) -> list[Trace]:
        return [self._trace(origin, text) for origin, text in quotes]

    def _trace(self, origin: str, text: str) -> Trace:
        origin, quoted = printable(origin), WordRuns(text)
        if not (found := self._find(origin, text, quoted)):
            return self._lost(origin, text)
        # Where it could be either of two, never guess in the direction that publishes.
        path = min(found, key=lambda each: (STRICTEST_FIRST.index(self._kept(each).privacy), each))
        privacy, reason, shown, unindexed = self._kept(path)
        source = self._copies.source(path)
        if privacy == "withheld":
            return Trace(privacy=privacy, reason=reason, source=source, withheld=[text])
        left, taken = cut(text, lambda sentence: self._is_taken_back(sentence, path))
        if taken and not WordRuns(left).words:
            reason = "has that passage commented out, or moved to a private note"
            return Trace(privacy="withheld", reason=reason, source=source, withheld=[text])
        _, changed = cut(left, lambda sentence: not WordRuns(sentence).within(shown))
        return Trace(
            privacy=privacy,
            reason=reason,
            source=source,
            text=left,
            withheld=taken,
            unchanged=not (taken or changed),
            unindexed=unindexed,
        )

    def _find(self, origin: str, text: str, quoted: WordRuns) -> list[str]:
        named = self._named(origin)
        if holding := [path for path in named if self._share(quoted, path) >= HELD]:
            return holding
        if origin not in self._followed:
            self._followed[origin] = moves.follow(self._db, self._copies, origin)
        known = self._tidiest([*named, *self._followed[origin]])
        if holding := [path for path in known if self._share(quoted, path) >= HELD]:
            return holding
        holders = self._copies.holders(text, origin)
        if not known:
            best = max(holders.values(), default=0)
            return self._tidiest(path for path, share in holders.items() if share > 0.9 * best)
        # Its note was rewritten, unless another note has taken the name and it stands elsewhere.
        whole = [p for p, share in holders.items() if share == 1 and self._exclusions.allows(p)]
        stranger = all(self._share(quoted, path) == 0 and self._is_open(path) for path in known)
        return whole if whole and stranger else named or known

    def _named(self, origin: str) -> list[str]:
        """The files that go by this source. Its folder may since have been put in another."""
        paths = (
            os.path.normpath(root.parent / origin if root.is_file() else root / origin)
            for root in self._roots.paths()
        )
        return [p for p in dict.fromkeys(paths) if self._roots.around(p) and os.path.isfile(p)]  # noqa: PTH113

    def _tidiest(self, paths: Iterable[str]) -> list[str]:
        """A hidden or git-ignored file may be a tool's old copy, so it counts only if alone."""
        every = list(dict.fromkeys(paths))
        rules = self._exclusions
        return [path for path in every if rules.allows(path) or rules.excludes(path)] or every

    def _share(self, quoted: WordRuns, path: str) -> float:
        if (shown := quoted.share(self._kept(path).shown)) >= HELD:
            return shown
        return max(shown, quoted.share(self._copies.wording(path)))

    def _is_open(self, path: str) -> bool:
        return self._kept(path).privacy != "withheld"

    def _is_taken_back(self, sentence: str, path: str) -> bool:
        """Whether its note now has it only in a comment, or has lost it to a private note."""
        words, shown = WordRuns(sentence), self._kept(path).shown
        if words.within(shown):
            return False
        whole = self._copies.wording(path)
        if words.within(whole) or words.share(whole) >= words.share(shown) + HELD:
            return self._copies.is_commented(words, path)
        return any(
            share == 1
            and (self._exclusions.excludes(other) or self._exclusions.allows(other))
            and not self._is_open(other)
            for other, share in self._copies.holders(sentence, path, indexed=False).items()
        )

    def _lost(self, origin: str, text: str) -> Trace:
        known = self._db.execute("SELECT path FROM notes WHERE source = ?", (origin,)).fetchall()
        paths = [path for (path,) in known if self._roots.around(path)]
        if any(map(self._exclusions.excludes, paths)):
            return Trace(privacy="withheld", reason="is excluded", withheld=[text])
        (count,) = self._db.execute("SELECT count(*) FROM notes").fetchone()
        roots = [self._roots.around(path)[-1] for path in paths]
        if not self._roots.ever_saved or any(
            is_missing(root, count) for root in (roots if count else self._roots.outermost())
        ):
            return Trace(privacy="unknown", reason="is in no folder that can be read", text=text)
        return Trace(privacy="gone", reason="is deleted or forgotten", withheld=[text])

    def _kept(self, path: str) -> _Kept:
        if path not in self._judged:
            self._judged[path] = self._judge(path)
        return self._judged[path]

    def _judge(self, path: str) -> _Kept:
        if not self._exclusions.allows(path):
            return _Kept("withheld", "is excluded")
        row = self._db.execute("SELECT * FROM notes WHERE path = ?", (path,)).fetchone()
        note = None
        if row and self._is_as_indexed(row):
            says_public, stamps = row["says_public"], row["stamp"]
            query = "SELECT text FROM passages WHERE note = ? ORDER BY first_line, id"
            texts = [text for (text,) in self._db.execute(query, (row["id"],))]
        else:
            from organism.organs.memory.readers import read

            _, stamps, note, refusal = read(path, self._roots, self._exclusions)
            if not note:
                marked = "marked private" in refusal
                return _Kept("withheld", "is marked private" if marked else "cannot be read")
            says_public, texts = note.says_public, [each.text for each in note.passages]
        public = self._roots.place(Path(path), says_public, included_files(stamps)).public
        fresh = _passages(note, self._copies.source(path), public=public) if note else None
        if public:
            return _Kept("public", "is public", WordRuns("\n".join(texts)), fresh)
        return _Kept("private", "is not public", WordRuns("\n".join(texts)), fresh)

    def _is_as_indexed(self, row: sqlite3.Row) -> bool:
        from organism.organs.memory.rows import READER

        return (
            row["reader"] == READER
            and is_current(Path(row["path"]), row["stamp"], row["digest"])
            and all(map(self._exclusions.allows, split_stamps(row["stamp"])[1]))
        )


def _passages(note: FileNote, source: str, *, public: bool) -> list[Passage]:
    return [
        Passage(
            id=f"{note.digest}-{number}",
            source=source,
            title=note.title,
            heading=each.headings[-1] if each.headings else note.title,
            headings=[*each.headings],
            lines=each.lines,
            text=each.text,
            page=each.page,
            topic="",
            position=0,
            public=public,
            parents=[*each.parents],
            date=note.date,
            dated=bool(note.date),
            properties=dict(note.properties),
            outdated=note.outdated,
        )
        for number, each in enumerate(note.passages)
    ]
