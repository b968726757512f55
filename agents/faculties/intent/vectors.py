"""The examples' vectors. The built-in ones ship ready made, since a faculty keeps no cache.

`bin/embed_examples.py` renews the file. An example that it lacks is embedded on each call.
"""

from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path

import numpy

from organism.text._classifier import Matrix

FILE = Path(__file__).with_name("vectors.npz")
_SAME_MODEL = 0.98


def shipped(texts: Sequence[str]) -> dict[str, Matrix]:
    with numpy.load(FILE) as stored:
        keys, rows = stored["keys"].tolist(), stored["rows"].astype(numpy.float32)
    known = dict(zip(keys, rows / numpy.linalg.norm(rows, axis=1, keepdims=True), strict=True))
    return {text: known[_key(text)] for text in texts if _key(text) in known}


def of(texts: Sequence[str], embed: Callable[[Sequence[str]], Matrix | None]) -> Matrix | None:
    known = shipped(texts)
    # One is made afresh, to tell whether the workspace's model is the one that made the file.
    if probe := next(iter(known), None):
        fresh, kept = embed([probe]), known[probe]
        if fresh is None or fresh[0].shape != kept.shape or fresh[0] @ kept < _SAME_MODEL:
            known = {}
    if missing := [text for text in texts if text not in known]:
        if (made := embed(missing)) is None:
            return None
        known |= dict(zip(missing, made, strict=True))
    return numpy.array([known[text] for text in texts])


def save(texts: Sequence[str], vectors: Matrix) -> None:
    rows = numpy.rint(vectors * 127 / abs(vectors).max(axis=1, keepdims=True)).astype(numpy.int8)
    numpy.savez_compressed(FILE, keys=numpy.array([*map(_key, texts)], numpy.int64), rows=rows)


def _key(text: str) -> int:
    return int.from_bytes(sha256(text.encode(errors="replace")).digest()[:7])
