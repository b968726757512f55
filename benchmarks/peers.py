"""Other BM25 libraries, each used as its own README shows."""

from collections.abc import Callable, Sequence

import bm25s
import numpy
import Stemmer
from rank_bm25 import BM25Okapi

Ranker = Callable[[str], list[int]]
"""From a query to the numbers of the ten best texts."""


def with_rank_bm25(texts: Sequence[str]) -> Ranker:
    index = BM25Okapi([text.lower().split() for text in texts])

    def rank(query: str) -> list[int]:
        scores = index.get_scores(query.lower().split())
        return [int(at) for at in numpy.argsort(-scores)[:10]]

    return rank


def with_bm25s(texts: Sequence[str]) -> Ranker:
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(list(texts), **options), show_progress=False)

    def rank(query: str) -> list[int]:
        best, _ = index.retrieve(bm25s.tokenize(query, **options), k=10, show_progress=False)
        return [int(at) for at in best[0]]

    return rank


PEERS = {"rank-bm25": with_rank_bm25, "bm25s": with_bm25s}
