"""Run the ONNX model: tokens in, one pooled unit vector out."""

import json
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from organism.errors import BrainError
from organism.kernel.embedding.model_files import ModelFiles

MOST_TOKENS = 256
_MOST_CHARACTERS = MOST_TOKENS * 20
_MOST_THREADS = 8
_loading = threading.Lock()


def shared(files: ModelFiles) -> "EmbeddingNetwork":
    """One network for all of a process's threads, loaded again only if its files change."""
    stats = [file.stat() for file in files if file.exists()]
    with _loading:
        return _load(files, tuple((stat.st_size, stat.st_mtime_ns) for stat in stats))


@lru_cache(maxsize=2)
def _load(files: ModelFiles, _edition: object) -> "EmbeddingNetwork":
    return EmbeddingNetwork(files)


class EmbeddingNetwork:
    def __init__(self, files: ModelFiles) -> None:
        self._files = files
        options = onnxruntime.SessionOptions()
        # Each thread takes a whole text, which scales better than threads sharing one.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
            tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                str(files.weights), options, providers=["CPUExecutionProvider"]
            )
            pooling = json.loads(files.pooling.read_bytes()) if files.pooling.exists() else {}
        except Exception as error:  # Both libraries raise plain Exception.
            raise self._failure(error) from error
        self._first_token = bool(pooling.get("pooling_mode_cls_token"))
        self._inputs = [each.name for each in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> NDArray[numpy.float32]:
        try:
            if len(texts) < 2:
                rows = [self._one(text) for text in texts]
            else:
                with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
                    rows = list(pool.map(self._one, texts))
        except Exception as error:
            raise self._failure(error) from error
        return numpy.array(rows, numpy.float32)

    def _one(self, text: str) -> NDArray[numpy.float32]:
        # Alone, not in a batch: int8 scales are set per call, so neighbours would alter a vector.
        text = text[:_MOST_CHARACTERS].encode(errors="replace").decode()
        ids = numpy.array([self._tokenizer.encode(text).ids], numpy.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        if output.ndim == 2:
            output = output[0] if self._first_token else output.mean(axis=0)
        vector: NDArray[numpy.float32] = output / (numpy.linalg.norm(output) or 1)
        return vector

    def _failure(self, error: Exception) -> BrainError:
        cause = f"The embedding model {self._files.weights} failed: {str(error)[:200]}."
        return BrainError(cause, "Check that it is a whole sentence-embedding model, or delete it.")
