"""Grade a free answer without a model: a small logistic score, which commits only at its ends."""

import math
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import Literal

from organism.packs.learning.edits import is_respelling, tokens
from organism.packs.learning.signs import operators
from organism.packs.writing.grounding.polarity import negators, reversals
from organism.text.analysis import language, terms

from .contract import MasteryRequest
from .short import figures

Similarities = Callable[[str, Sequence[str]], list[float] | None]

# Weights, then the chances at which it says wrong and right. From `benchmarks/grading.py --fit`.
_BY_WORDS = (
    {"bias": -1.87, "covered": 2.05, "point": 1.85, "length": 0.75, "apt": 0.6},
    0.224,
    0.74,
)
_BY_MEANING = (
    {"bias": -2.52, "covered": 0.39, "point": 2.11, "length": 0.79, "apt": 0.51, "meaning": 2.05},
    0.214,
    0.747,
)
_LONGEST_COMPARED = 2000
_NEAR_COPY = 0.75


def grade(request: MasteryRequest, similarities: Similarities | None) -> bool | None:
    code = language(f"{request.question} {request.reference}")
    doubt = _doubt(request, code)
    if doubt == "wrong":
        return False
    found = features(request, similarities)
    weights, wrong, right = _BY_MEANING if "meaning" in found else _BY_WORDS
    chance = 1 / (1 + math.exp(-sum(weights[name] * value for name, value in found.items())))
    if chance <= wrong:
        return False
    return True if chance >= right and not doubt else None


def features(request: MasteryRequest, similarities: Similarities | None) -> dict[str, float]:
    code = language(f"{request.question} {request.reference}")
    wanted, asked = set(terms(request.reference, code)), set(terms(request.question, code))
    said = set(_mended(terms(request.answer, code), wanted, asked))
    # What the question gives away shows no knowledge.
    point = wanted - asked or wanted
    found = {
        "bias": 1.0,
        "covered": len(said & wanted) / max(len(wanted), 1),
        "point": len(said & point) / max(len(point), 1),
        "length": min(len(said) / max(len(wanted), 1), 1),
        "apt": len(said & point) / max(len(said - asked), 1),
    }
    if similarities and (cosines := similarities(request.answer, [request.reference])):
        found["meaning"] = cosines[0]
    return found


def _mended(said: Sequence[str], wanted: set[str], asked: set[str]) -> list[str]:
    """The terms, with the reference's spelling for each one that is a typo of it."""
    long = [term for term in sorted(wanted) if len(term) > 4]
    return [
        term
        if term in wanted or term in asked
        else next((each for each in long if is_respelling(term, each)), term)
        for term in said
    ]


def _denies(text: str, code: str) -> bool:
    return not set(negators(code)).isdisjoint(tokens(text))


def _doubt(request: MasteryRequest, code: str) -> Literal["wrong", "suspect"] | None:
    """An answer can have the right words and still say something else."""
    answer, reference = request.answer[:_LONGEST_COMPARED], request.reference[:_LONGEST_COMPARED]
    said, wanted = tokens(answer), tokens(reference)
    near_copy = SequenceMatcher(None, said, wanted, autojunk=False).ratio() >= _NEAR_COPY
    ours, theirs = set(figures(answer)), set(figures(reference))
    if reversals(answer, reference, code) or (ours - theirs and theirs - ours):
        return "wrong" if near_copy else "suspect"
    signed = near_copy and operators(answer) != operators(reference)
    if signed or _denies(answer, code) != _denies(reference, code):
        return "suspect"
    goal = terms(reference, code)
    stems = _mended(terms(answer, code), set(goal), set())
    replaced = near_copy and set(stems) - set(goal) and set(goal) - set(stems)
    # The same words in the same frame, in other places: `the sea pulls the Moon`.
    swapped = stems != goal and sorted(said) == sorted(wanted)
    return "suspect" if replaced or swapped else None
