"""Ranking quality on every collection in a folder, beside the peers.

    python benchmarks/quality.py DATA [--keep DIR]

A document ranks where its best passage does. Exits 1 if a collection misses its target, or if
the default search is worse than the lexical one.
"""

import math
import statistics
import sys
from functools import partial
from pathlib import Path

from corpora import Collection, collections, ingested, parser, scratch
from peers import PEERS, Ranker

from organism.organs.memory.organ import MemoryOrgan

TARGETS = {"scifact": 0.72, "xquad-en": 0.97, "xquad-es": 0.95, "xquad-zh": 0.95}


def measures(ranking: list[int], grades: dict[int, int]) -> tuple[float, float, float]:
    """nDCG, recall and reciprocal rank, each over the first ten."""

    def gain(values: list[int]) -> float:
        return sum(value / math.log2(at + 2) for at, value in enumerate(values[:10]))

    got = [grades.get(document, 0) for document in ranking[:10]]
    first = next((1 / (at + 1) for at, grade in enumerate(got) if grade), 0)
    ideal = sorted(grades.values(), reverse=True)
    return gain(got) / gain(ideal), sum(map(bool, got)) / len(grades), first


def averages(collection: Collection, rank: Ranker) -> list[float]:
    each = [measures(rank(text), collection.relevant[q]) for q, text in collection.queries.items()]
    return [statistics.mean(column) for column in zip(*each, strict=True)]


def documents(memory: MemoryOrgan, mode: str, query: str) -> list[int]:
    for k in (10, 100):
        passages = memory.search(query, k=k, mode=mode).passages
        ranking = list(dict.fromkeys(int(Path(passage.source).stem) for passage in passages))
        if len(ranking) >= 10 or len(passages) < k:
            break
    return ranking


def main() -> int:
    options = parser("Measure ranking quality.").parse_args()
    print("| collection | system | nDCG@10 | recall@10 | MRR@10 |\n|---|---|---|---|---|")
    missed = False
    with scratch(options.keep) as folder:
        for collection in collections(options.data):
            name = collection.name
            memory = ingested(collection.save(folder / "notes" / name), folder / name)
            texts = [f"{title} {text}" for title, text in collection.documents]
            systems = {peer: build(texts) for peer, build in PEERS.items()}
            systems["brain, lexical"] = partial(documents, memory, "lexical")
            systems["brain"] = partial(documents, memory, "auto")
            ndcg = {}
            for system, rank in systems.items():
                ndcg[system], *_ = figures = averages(collection, rank)
                cells = " | ".join(f"{figure:.3f}" for figure in figures)
                print(f"| {name} | {system} | {cells} |", flush=True)
            missed |= ndcg["brain"] < max(TARGETS.get(name, 0), ndcg["brain, lexical"])
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
