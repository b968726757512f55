"""Compare a query with the passages by meaning, or say why that cannot be done."""

import sqlite3
from collections.abc import Collection, Mapping
from typing import NamedTuple

from organism.errors import BrainError
from organism.organs.memory.lexical import WordHit
from organism.organs.memory.protocol import Embedder
from organism.organs.memory.query import Query

_MEASURED = "all-MiniLM-L6-v2"
_LEXICAL = "so this search was lexical."
_OTHER_MODEL = "A multilingual model can be named under [embedding] in brain.toml."


class Comparison(NamedTuple):
    hits: list[WordHit]
    """Cosines, best first. None at all means that the search is lexical."""
    notice: str | None = None
    calibrated: bool = False
    """Whether the cosines can tell what the notes cover. Each model has a scale of its own."""


class Meaning:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def compare(
        self,
        db: sqlite3.Connection,
        query: Query,
        languages: Mapping[str, int],
        k: int,
        scope: Collection[int] | None,
        also: Collection[int],
    ) -> Comparison:
        """The `k` nearest passages and those in `also`. `languages` counts the notes' passages."""
        suited = [code for code in languages if self._embedder.suits(code)]
        if not suited or not self._embedder.suits(query.language):
            whose = "query's" if suited else "notes'"
            cause = f"The embedding model is not made for the {whose} language"
            return Comparison([], f"{cause}, {_LEXICAL} {_OTHER_MODEL}")
        edition = tuple(db.execute("SELECT embedder, words, vectors FROM editions").fetchone())
        if edition[0] not in (None, self._embedder.name):
            cause = "The notes were embedded by another model"
            return Comparison([], f"{cause}, {_LEXICAL} Embed them again: brain ingest.")
        index = None
        if edition[0]:
            from organism.organs.memory import vectors  # numpy: not for a lexical search

            index = vectors.shared(db, edition, suited)
        if not index:
            return Comparison([], f"The notes are not embedded, {_LEXICAL} Run brain ingest.")
        try:
            vector = self._embedder.queries([query.text])[0]
        except BrainError as error:
            return Comparison([], f"The query could not be embedded, {_LEXICAL} {error}")
        if len(vector) != index.width:
            cause = "The model's vectors no longer match the notes'"
            return Comparison([], f"{cause}, {_LEXICAL} Delete .brain/index and ingest again.")

        hits = index.compare(db, vector, k, scope, also)
        if not hits:
            return Comparison([], f"These notes are not embedded, {_LEXICAL}")
        notices = []
        if waiting := sum(languages[code] for code in suited) - len(index):
            notices.append(f"Passages not yet embedded: {waiting}. Finish them: brain ingest.")
        if others := [code for code in languages if code not in suited]:
            notices.append(
                f"Notes in other languages ({', '.join(others)}) were searched by words alone."
            )
        return Comparison(hits, " ".join(notices) or None, _MEASURED in self._embedder.name)
