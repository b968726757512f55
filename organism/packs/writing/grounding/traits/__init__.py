"""What kind of sentence it is, by linear classifiers on the entailment model's features.

Each is fitted on the examples in the text file of its name. `bin/fit_traits.py` keeps the weights
for the default model. For another they are fitted on first use.
"""

import json
import random
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, get_args

from organism.entailment import Entailment
from organism.packs.writing.grounding.qualifiers import holds_back

Trait = Literal["voice", "guarded", "causal"]

WEIGHTS = Path(__file__).with_name("weights.json")
_RIDGE = 500


def scores(trait: Trait, sentences: Sequence[str], model: Entailment) -> list[float]:
    """About 1 for a sentence that has the trait, and -1 for one that lacks it."""
    if not sentences:
        return []
    *weights, bias = _kept()[trait] if _kept()["model"] == model.name else fit(trait, model)
    return [float(score) for score in model.features(sentences) @ weights + bias]


def fit(trait: Trait, model: Entailment) -> list[float]:
    """Ridge regression on standardised features. The last weight is the bias."""
    import numpy

    yes, no = examples(trait)
    if trait == "voice":
        # Or length would pass for voice. A remark does not excuse the claim that it is joined to.
        yes, no = [*yes, *_joined(yes, yes)], [*no, *_joined(no, no), *_joined(yes, no)]
    if trait == "guarded":
        # Most sentences are plain, and in more ways than its own examples show.
        others = [*examples("causal")[0], *examples("causal")[1], *examples("voice")[1]]
        plain = [sentence for sentence in others if not holds_back(sentence)]
        yes, no = [*yes, *yes, *_joined(yes, yes)], [*no, *plain[::2]]
    features = model.features([*yes, *no]).astype(float)
    wanted = numpy.array([1.0] * len(yes) + [-1.0] * len(no))
    mean, spread = features.mean(0), features.std(0) + 1e-6
    rows = (features - mean) / spread
    weights = rows.T @ numpy.linalg.solve(rows @ rows.T + _RIDGE * numpy.eye(len(rows)), wanted)
    return [*map(float, weights / spread), float(-(weights / spread) @ mean)]


def examples(trait: Trait) -> tuple[list[str], list[str]]:
    text = WEIGHTS.with_name(f"{trait}.txt").read_text("utf-8")
    yes, _, no = text.partition("[yes]")[2].partition("[no]")
    return yes.strip().splitlines(), no.strip().splitlines()


def _joined(firsts: list[str], seconds: list[str]) -> list[str]:
    chance = random.Random(0)
    pairs = (chance.sample([chance.choice(firsts), chance.choice(seconds)], 2) for _ in range(80))
    return [f"{a[:-1]}, and {b[0].lower() if b[1].islower() else b[0]}{b[1:]}" for a, b in pairs]


def stamp() -> str:
    """Of the examples, to tell whether the kept weights are stale."""
    return sha256(json.dumps([examples(t) for t in get_args(Trait)]).encode()).hexdigest()[:16]


@cache
def _kept() -> dict[str, Any]:
    kept: dict[str, Any] = json.loads(WEIGHTS.read_bytes())
    return kept
