"""Run the converted model: tokens in, the odds or a sentence's features out."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

MOST_TOKENS = 384
_MOST_CHARACTERS = MOST_TOKENS * 20
_MOST_THREADS = 4

Row = NDArray[numpy.float32]


class EntailmentNetwork:
    def __init__(self, folder: Path, graph: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._labels = {label.lower(): int(n) for n, label in self._config["id2label"].items()}
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        # Each thread takes a whole text, which scales better than threads sharing one.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            str(graph), options, providers=["CPUExecutionProvider"]
        )

    def read(self, inputs: Sequence[tuple[str, ...]]) -> list[Row]:
        """The odds of each pair, or the features of each text that stands alone."""
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            return list(pool.map(self._one, inputs))

    def _one(self, texts: tuple[str, ...]) -> Row:
        texts = tuple(t[:_MOST_CHARACTERS].encode(errors="replace").decode() for t in texts)
        if len(texts) == 1:
            return self._run("features", self._tokenizer.encode(texts[0]).ids)
        logits = self._run("logits", self._tokenizer.encode((texts[0], texts[1])).ids)
        chances = numpy.exp(logits - logits.max())
        shares = {label: chances[n] / chances.sum() for label, n in self._labels.items()}
        return numpy.array([shares["entailment"], shares.get("contradiction", 0)], numpy.float32)

    def _run(self, output: str, ids: Sequence[int]) -> Row:
        buckets = self._buckets(len(ids))
        given = {
            "ids": numpy.array(ids, numpy.int64),
            # A short text needs few of the table's distances.
            "rows": numpy.arange(buckets.min(), buckets.max() + 1, dtype=numpy.int64),
            "buckets": numpy.repeat(
                (buckets - buckets.min())[None], self._config["num_attention_heads"], 0
            ),
        }
        options = onnxruntime.RunOptions()
        options.only_execute_path_to_fetches = True
        row: Row = self._session.run([output], given, options)[0][0]
        return row

    def _buckets(self, length: int) -> NDArray[numpy.int64]:
        """For each pair of tokens, their distance's row: exact when near, logarithmic when far."""
        span, longest = self._config["position_buckets"], self._config["max_position_embeddings"]
        near = span // 2
        apart = numpy.subtract.outer(numpy.arange(length), numpy.arange(length))
        far = numpy.log(numpy.maximum(abs(apart), near) / near) / numpy.log((longest - 1) / near)
        size = numpy.minimum(abs(apart), near) + numpy.ceil(far * (near - 1))
        rows: NDArray[numpy.int64] = numpy.clip(numpy.sign(apart) * size + span, 0, 2 * span - 1)
        return rows.astype(numpy.int64)
