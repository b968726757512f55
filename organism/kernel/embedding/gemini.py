"""Embeddings from Google's Gemini API. Every passage and query is sent there."""

from collections.abc import Callable, Sequence
from time import sleep
from typing import TYPE_CHECKING

from organism.errors import BrainError
from organism.gemini import GeminiError, gemini
from organism.settings import EmbeddingSettings

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

DEFAULT_MODEL = "gemini-embedding-001"
DIMENSIONS = 768
_TRIES = 4
_LONGEST_WAIT_SECONDS = 90
_MOST_CHARACTERS = 6000


class GeminiEmbedder:
    batch = 50
    """Half of the free tier's texts for a minute, so that one query does not make it miss."""

    def __init__(self, settings: EmbeddingSettings) -> None:
        self._model = settings.model or DEFAULT_MODEL
        self._languages = settings.languages

    @property
    def name(self) -> str:
        return f"gemini:{self._model}:{DIMENSIONS}"

    def suits(self, language: str) -> bool:
        return self._languages is None or language in self._languages

    def documents(
        self, texts: Sequence[str], progress: Callable[[str], None] | None = None
    ) -> "NDArray[numpy.float32]":
        tried = 0
        while True:
            try:
                return self._embed(texts, "RETRIEVAL_DOCUMENT", "title: none | text: ", 60)
            except GeminiError as error:
                tried += 1
                if error.wait is None or error.wait > _LONGEST_WAIT_SECONDS or tried == _TRIES:
                    raise
                if progress:
                    progress(f"Gemini cannot take more yet. Trying again in {error.wait:.0f} s.")
                sleep(error.wait)

    def queries(self, texts: Sequence[str]) -> "NDArray[numpy.float32]":
        # Someone is waiting, and the search has BM25 to fall back on.
        return self._embed(texts, "RETRIEVAL_QUERY", "task: search result | query: ", 10)

    def _embed(
        self, texts: Sequence[str], task: str, prefix: str, seconds: float
    ) -> "NDArray[numpy.float32]":
        import numpy
        from google.genai import types

        # The first model takes the task as a parameter. Later ones ignore that, and read a prefix.
        by_parameter = self._model.endswith("-001")
        config = types.EmbedContentConfig(
            task_type=task if by_parameter else None, output_dimensionality=DIMENSIONS
        )
        prefix = "" if by_parameter else prefix
        rows: list[list[float]] = []
        with gemini(seconds) as client:
            for start in range(0, len(texts), self.batch):
                # One Content a text: the SDK would merge a list of strings into a single input.
                contents: list[types.ContentUnion] = [
                    types.Content(
                        parts=[types.Part(text=prefix + (text[:_MOST_CHARACTERS] or " "))]
                    )
                    for text in texts[start : start + self.batch]
                ]
                reply = client.models.embed_content(
                    model=self._model, contents=contents, config=config
                )
                rows += [each.values or [] for each in reply.embeddings or []]
        if len(rows) != len(texts) or any(len(row) != DIMENSIONS for row in rows):
            cause = f"{self._model} returned vectors that do not match the request."
            raise BrainError(cause, "Check `model` under [embedding] in brain.toml.")
        vectors = numpy.array(rows, numpy.float32).reshape(len(texts), DIMENSIONS)
        vectors /= numpy.maximum(numpy.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return vectors
