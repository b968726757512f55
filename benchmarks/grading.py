"""How often the no-model grader commits to a verdict on a free answer, and how often it is right.

    python benchmarks/grading.py DATA [--fit]

Reads DATA/scientsbank/*.jsonl: rows of question, reference, answer and correct. The questions of
dev.jsonl are cut in two by a hash. `--fit` prints weights and thresholds from the first half.
Exits 1 if a whole file misses a target, with the embedder or without.
"""

import argparse
import os
import sys
import zlib
from pathlib import Path
from typing import Any

import numpy
from corpora import rows, scratch
from organism.agents.faculties.mastery import free
from organism.agents.faculties.mastery.contract import MasteryRequest

from organism.kernel.brain import Brain
from organism.kernel.consulting import FacultyContext
from organism.workspace import Workspace

COMMITS, RIGHT = 0.30, 0.80
CALLED_WRONG, CALLED_RIGHT = 0.20, 0.155
"""The shares of the fitting half that lie beyond each threshold."""

Row = dict[str, Any]


def request(row: Row) -> MasteryRequest:
    return MasteryRequest(**{name: row[name] for name in ("question", "reference", "answer")})


def fitted_on(row: Row) -> bool:
    return zlib.crc32(row["question"].encode()) % 2 == 0


def fit(brain: Brain, data: list[Row]) -> None:
    """Logistic regression by Newton's method, with a unit ridge."""
    ctx = FacultyContext(brain, brain.registry.agent("mastery"), None)
    found = [free.features(request(row), ctx.similarities) for row in data]
    names = list(max(found, key=len))
    usable = [n for n, each in enumerate(found) if len(each) == len(names)]
    x = numpy.array([list(found[n].values()) for n in usable])
    y = numpy.array([data[n]["correct"] for n in usable])
    weights = numpy.zeros(len(names))
    for _ in range(20):
        chance = 1 / (1 + numpy.exp(-x @ weights))
        curvature = (x.T * chance * (1 - chance)) @ x + numpy.eye(len(names))
        weights += numpy.linalg.solve(curvature, x.T @ (y - chance) - weights)
    ends = numpy.quantile(chance, [CALLED_WRONG, 1 - CALLED_RIGHT]).round(3).tolist()
    print(dict(zip(names, weights.round(2).tolist(), strict=True)), ends)


def report(name: str, graded: list[tuple[Row, bool | None]]) -> bool:
    hits = {v: [row["correct"] == v for row, said in graded if said is v] for v in (True, False)}
    both = hits[True] + hits[False]
    commits, right = len(both) / len(graded), sum(both) / max(len(both), 1)
    each = ", ".join(f"{v}: {sum(hit)}/{len(hit)}" for v, hit in hits.items())
    print(f"{name:38} {len(graded):5} answers  commits {commits:.1%}  right {right:.1%}  ({each})")
    return commits >= COMMITS and right >= RIGHT and all(hits.values())


def measure(brain: Brain, file: Path, label: str) -> bool:
    graded = [(row, brain.consult(request(row)).correct) for row in rows(file)]
    met = report(f"{file.stem}, {label}", graded)
    if file.stem == "dev":
        report("  questions not fitted on", [each for each in graded if not fitted_on(each[0])])
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds scientsbank/")
    parser.add_argument("--fit", action="store_true", help="print the numbers for free.py")
    args = parser.parse_args()
    folder = args.data / "scientsbank"
    if not (folder / "dev.jsonl").exists():
        sys.exit(f"{folder} has no dev.jsonl. See docs/cards.md.")
    met = []
    for label, override in (("words alone", "none"), ("with the embedder", "")):
        os.environ["BRAIN_EMBEDDER"] = override
        with scratch(None) as home, Brain(Workspace(home), model="none") as brain:
            if embedder := brain.views.embedder:
                embedder.documents(["Fetch the model, which a faculty never does."])
            if args.fit:
                fit(brain, list(filter(fitted_on, rows(folder / "dev.jsonl"))))
            else:
                met += [measure(brain, file, label) for file in sorted(folder.glob("*.jsonl"))]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
