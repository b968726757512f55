"""A sentence-embedding model in ONNX form, run on this machine."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from organism.errors import BrainError
from organism.kernel.embedding import model_files
from organism.settings import EmbeddingSettings

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    from organism.kernel.embedding.network import EmbeddingNetwork

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"


class LocalEmbedder:
    def __init__(self, settings: EmbeddingSettings, root: Path) -> None:
        self.model = settings.model or DEFAULT_MODEL
        self._languages = settings.languages
        folder = root / os.path.expanduser(self.model)  # noqa: PTH111 - never raises
        is_path = self.model.startswith((".", "/", "~")) or (settings.model and folder.is_dir())
        self._folder = folder if is_path else None
        self._network: EmbeddingNetwork | None = None

    @property
    def name(self) -> str:
        # Another model saved over a folder's must not pass for the one that made the vectors.
        stamp = f":{model_files.stamp(self._folder)}" if self._folder else ""
        return f"local:{self.model}{stamp}"

    @property
    def files(self) -> list[Path]:
        """None if the model is not on this machine."""
        found = (
            model_files.in_folder(self._folder) if self._folder else model_files.cached(self.model)
        )
        return [found.weights, found.tokenizer] if found else []

    def fetch(self, progress: Callable[[str], None]) -> None:
        self._loaded(download=progress)

    def suits(self, language: str) -> bool:
        if self._languages is not None:
            return language in self._languages
        return language == "en" or "multilingual" in self.model.lower()

    def documents(
        self, texts: Sequence[str], progress: Callable[[str], None] | None = None
    ) -> "NDArray[numpy.float32]":
        return self._loaded(download=progress or (lambda _: None)).embed(texts)

    def queries(self, texts: Sequence[str]) -> "NDArray[numpy.float32]":
        return self._loaded(download=None).embed(texts)

    def _loaded(self, download: Callable[[str], None] | None) -> "EmbeddingNetwork":
        if self._network:
            return self._network
        if self._folder:
            files = model_files.in_folder(self._folder)
        else:
            files = model_files.cached(self.model)
            if not files and download:
                files = model_files.download(self.model, download)
        if not files:
            if self._folder:
                cause = f"{self._folder} has no tokenizer.json with an ONNX model beside it."
                raise BrainError(cause, "Correct `model` under [embedding] in brain.toml.")
            raise BrainError(f"{self.model} is not on this machine.", "`brain ingest` fetches it.")
        from organism.kernel.embedding.network import shared

        self._network = shared(files)
        return self._network
