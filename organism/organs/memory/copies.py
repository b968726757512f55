"""Find the files that hold a text, among the notes and among those kept out of the index."""

# ruff: noqa: PTH118, PTH122
# Paths are strings here: this runs for every file, where pathlib is slow.

import os
import sqlite3
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from organism.disk.exclusions import Exclusions
from organism.disk.roots import Roots
from organism.errors import InputError
from organism.organs.memory.discovery import (
    content_digest,
    printable,
    split_stamps,
    stamp,
    suffixes,
)
from organism.text import analysis, frontmatter
from organism.text._overlap import WordRuns
from organism.text.hidden import without_comments

HELD = 0.5
"""The share of a text that a file must have to be taken for its note."""
_MARKDOWN = (".md", ".markdown", ".mdx")
_PLAIN = (*_MARKDOWN, ".txt", ".org")
_PROBES = 12
_CANDIDATES = 8


class Copies:
    """It reads each file once, so make a new one to see the disk as it is now."""

    def __init__(self, db: sqlite3.Connection, roots: Roots, exclusions: Exclusions) -> None:
        self._db, self._roots, self._exclusions = db, roots, exclusions
        self._texts: dict[str, str] = {}
        self._by_word: dict[str, dict[str, list[str]]] = {}
        self._wordings: dict[str, WordRuns] = {}

    def source(self, path: str) -> str:
        return printable(Path(path).relative_to(self._roots.folder(Path(path))).as_posix())

    def wording(self, path: str) -> WordRuns:
        """All that the file says, in its comments too."""
        if path not in self._wordings:
            self._wordings[path] = WordRuns(self._text(path))
        return self._wordings[path]

    def holders(self, text: str, like: str, *, indexed: bool = True) -> dict[str, float]:
        """The files of the same kind as `like` that have most of the text, with their shares."""
        sought = WordRuns(text)
        if not sought.runs:
            return {}  # So few words could stand anywhere.
        having = self._unindexed_by_word(_kind(like))
        known = sorted((having[word] for word in set(sought.words) if word in having), key=len)
        votes: Counter[str] = Counter()
        for paths in known[: 4 * _PROBES]:
            votes.update(paths)
        likely = [path for path, _ in votes.most_common(_CANDIDATES)]
        likely += self._best_indexed(text) if indexed else []
        shares = {path: sought.share(self.wording(path)) for path in likely}
        return {path: share for path, share in shares.items() if share >= HELD}

    def is_commented(self, words: WordRuns, path: str) -> bool:
        """For words that the file has and its passages lack, which a heading would explain too."""
        if not path.lower().endswith(_MARKDOWN):
            return True
        lines = self._text(path).split("\n")
        first = frontmatter.split(self._text(path))[2] - 1
        pairs = [*zip(lines, without_comments(self._text(path)).split("\n"), strict=False)]
        hidden = WordRuns("\n".join(line for line, shown in pairs[first:] if line != shown))
        return words.within(hidden) or not words.runs.isdisjoint(hidden.runs)

    @cached_property
    def files(self) -> list[str]:
        """Every file under the ingested folders that is a note, or would be if it were let in."""
        found: list[str] = []
        readable = tuple(suffixes())
        for root in self._roots.outermost():
            found += [str(root.path)] if root.path.is_file() else []
            for folder, inner, names in os.walk(root.path):
                inner[:] = [n for n in inner if not self._exclusions.is_litter(f"{folder}/{n}")]
                found += [os.path.join(folder, n) for n in names if n.lower().endswith(readable)]
        return found

    @cached_property
    def by_digest(self) -> dict[str | None, list[str]]:
        """The files that are not in the index as they are now."""
        found = defaultdict(list)
        for path in self._unindexed:
            found[content_digest(Path(path))].append(path)
        return found

    @cached_property
    def _unindexed(self) -> list[str]:
        """The files that the index cannot speak for: new, changed, or kept out."""
        known = dict(self._db.execute("SELECT path, stamp FROM notes").fetchall())
        return [p for p in self.files if split_stamps(known.get(p, ""))[0] != stamp(p)]

    def _unindexed_by_word(self, kind: str) -> dict[str, list[str]]:
        if kind not in self._by_word:
            having = self._by_word[kind] = defaultdict[str, list[str]](list)
            for path in (path for path in self._unindexed if _kind(path) == kind):
                for word in set(WordRuns(self._text(path)).words):
                    having[word].append(path)
        return self._by_word[kind]

    def _best_indexed(self, text: str) -> list[str]:
        terms = set(analysis.search_terms(text, analysis.language(text)))
        rarest = sorted(terms, key=lambda term: (-len(term), term))[:_PROBES]
        if not rarest:
            return []
        found = self._db.execute(
            "SELECT path FROM (SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?) "
            "AS best JOIN passages ON passages.id = best.rowid JOIN notes ON notes.id = note",
            (" OR ".join('"{}"'.format(term.replace('"', "")) for term in rarest), _CANDIDATES),
        )
        return [path for (path,) in found if self._roots.around(path)]

    def _text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = _whole(Path(path))
        return self._texts[path]


def _kind(path: str) -> str:
    suffix = os.path.splitext(path)[1].lower()
    return ".md" if suffix in _PLAIN else suffix


def _whole(path: Path) -> str:
    from organism.organs.memory.formats import source
    from organism.organs.memory.reading import Unread, read_markdown

    if _kind(str(path)) != ".md":
        with suppress(Unread, InputError):
            return read_markdown(path, path.parent, lambda _: False)
    # Also for a notebook or a page that its reader refuses, as being marked private.
    with suppress(Unread):
        return source.text_of(source.load(path))
    return ""
