"""Kernel ridge regression from a few examples a label. Fitting is one linear solve."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import log, sqrt

import numpy
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

from organism.text.analysis import terms, words

Matrix = NDArray[numpy.float32]
Features = Callable[[str], dict[str, float]]

_RIDGE = 0.1
_RIDGE_FOR_WORDS = 0.4
_SHARPNESS = 1.5
_SHARE_OF_WORDS = 0.4
_HELP_FOR_FEW = 0.15
_FADING = 0.95
_SUBJECT = 0.4


class Classifier:
    """Likeness is shared wording, weighted by BM25, and meaning too if `vectors` are given."""

    def __init__(
        self,
        examples: Sequence[tuple[str, str]],
        vectors: Matrix | None,
        features: Features | None = None,
        *,
        family: Callable[[str], str] = str,
    ) -> None:
        """Labels of one `family` are weighed as one, when those with few examples are helped."""
        counts = Counter(label for _, label in examples)
        self._labels, self._vectors = [*counts], vectors
        self._wording = _Wording([text for text, _ in examples], features or _features)
        targets = numpy.array([[own == label for label in counts] for _, own in examples])
        # A verb with two examples must stand a chance against those with thirty.
        sizes = Counter(family(label) for _, label in examples)
        usual = float(numpy.median([*sizes.values()]))
        lift = [max(usual / sizes[family(label)], 1) ** _HELP_FOR_FEW for label in counts]
        kernel = self._likeness(self._wording.among_examples(), vectors)
        ridge = _RIDGE_FOR_WORDS if vectors is None else _RIDGE
        self._weights = numpy.linalg.solve(kernel + ridge * numpy.eye(len(kernel)), targets * lift)

    def rank(self, text: str, vector: Matrix | None) -> list[tuple[str, float]]:
        """Every label, best first. A score is near 1 for an example, and near 0 for a stranger."""
        scores = self._likeness(self._wording.against(text), vector) @ self._weights
        return sorted(zip(self._labels, map(float, scores), strict=True), key=lambda s: -s[1])

    def _likeness(self, wording: Matrix, vectors: Matrix | None) -> Matrix:
        if vectors is None or self._vectors is None:
            return wording
        meaning = numpy.exp(_SHARPNESS * (vectors @ self._vectors.T - 1))
        both: Matrix = _SHARE_OF_WORDS * wording + (1 - _SHARE_OF_WORDS) * meaning
        return both


class _Wording:
    """Cosines between texts, over features that weigh what BM25 says they are worth."""

    def __init__(self, texts: Sequence[str], of: Features) -> None:
        self._features = of
        features = [of(text) for text in texts]
        self._size = len(texts)
        self._idf: dict[str, float] = BM25Okapi([[*each] for each in features]).idf
        self._postings: dict[str, tuple[list[int], list[float]]] = defaultdict(lambda: ([], []))
        for row, each in enumerate(features):
            for feature, weight in self._unit(each).items():
                self._postings[feature][0].append(row)
                self._postings[feature][1].append(weight)

    def among_examples(self) -> Matrix:
        shared = [posting for posting in self._postings.values() if len(posting[0]) > 1]
        table = numpy.zeros((len(shared), self._size), numpy.float32)
        for line, (rows, weights) in zip(table, shared, strict=True):
            line[rows] = weights
        cosines: Matrix = table.T @ table
        numpy.fill_diagonal(cosines, 1)
        return cosines

    def against(self, text: str) -> Matrix:
        cosines = numpy.zeros(self._size, numpy.float32)
        for feature, weight in self._unit(self._features(text)).items():
            if feature in self._postings:
                rows, weights = self._postings[feature]
                cosines[rows] += weight * numpy.array(weights, numpy.float32)
        return cosines

    def _unit(self, features: dict[str, float]) -> dict[str, float]:
        unseen = log(self._size)
        weights = {name: each * self._idf.get(name, unseen) for name, each in features.items()}
        length = sqrt(sum(each * each for each in weights.values())) or 1
        return {name: each / length for name, each in weights.items()}


def _features(text: str) -> dict[str, float]:
    """Small words count: they are much of what tells an order from a question."""
    features: dict[str, float] = {}
    before, in_subject = "^", False
    for place, word in enumerate(words(text)):
        # What is wanted tends to come first, and what it is about comes after.
        weight = _FADING ** min(place, 8) * (_SUBJECT if in_subject else 1)
        stem, pieces = _parts(word)
        for name, share in ((stem, 1), (f"{before} {stem}", 0.6), *pieces):
            features[name] = max(features.get(name, 0), share * weight)
        before, in_subject = stem, in_subject or word in ("about", "regarding")
    return features


@lru_cache(10_000)
def _parts(word: str) -> tuple[str, list[tuple[str, float]]]:
    """The stem, and its pieces, which survive a typo."""
    stem = next(iter(terms(word, "en")), word)
    return stem, [("~" + f"<{stem}>"[at : at + 4], 0.35) for at in range(len(stem) - 1)]
