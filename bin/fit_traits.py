"""Fit the checker's sentence classifiers for the default entailment model, and keep the weights."""

import json
from pathlib import Path
from typing import get_args

from organism.kernel.entailment.local import LocalEntailment
from organism.packs.writing.grounding import traits
from organism.settings import EntailmentSettings


def main() -> None:
    model = LocalEntailment(EntailmentSettings().model, Path())
    model.fetch(print)
    kept: dict[str, object] = {"model": model.name, "examples": traits.stamp()}
    for trait in get_args(traits.Trait):
        kept[trait] = [float(f"{weight:.4g}") for weight in traits.fit(trait, model)]
    traits.WEIGHTS.write_text(json.dumps(kept, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
