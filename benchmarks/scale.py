"""Ingest and query cost at 10,000 and 100,000 passages, beside the peers.

    python benchmarks/scale.py DATA [--passages N]

Notes are random draws of the sentences in the largest collection, and queries are its own, each
asked once. Passage vectors are random stand-ins, since a scan costs the same whatever they hold;
queries are embedded for real. Each step has a process of its own. Exits 1 if a target is missed.
"""

import multiprocessing
import random
import resource
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy
from corpora import Collection, collections, parser, scratch

from organism.kernel.embedding.choose import embedder
from organism.organs.memory.organ import MemoryOrgan
from organism.workspace import Workspace

PER_NOTE, SENTENCES, QUERIES = 20, 4, 40
LINEAR = 1.15
"""How much the cost of a passage may seem to grow, since timings vary between runs."""


class StandIn:
    """The real embedder's name and width, without its cost."""

    batch = 4096

    def __init__(self, home: Path) -> None:
        real = embedder(Workspace(home)) or sys.exit("This needs the embedding model.")
        self.name, self.suits, self._width = real.name, real.suits, real.documents(["a"]).shape[1]
        self._random = numpy.random.default_rng(0)

    def documents(self, texts: Sequence[str], progress: object = None) -> Any:
        vectors = self._random.standard_normal((len(texts), self._width), numpy.float32)
        return vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)


def sentences_of(source: Collection) -> list[str]:
    return [part for _, text in source.documents for part in text.split(". ") if part.strip()]


def write_notes(folder: Path, sentences: list[str], passages: int) -> None:
    draw = random.Random(0)
    folder.mkdir(parents=True, exist_ok=True)
    for note in range(passages // PER_NOTE):
        bodies = (". ".join(draw.choices(sentences, k=SENTENCES)) for _ in range(PER_NOTE))
        text = "".join(f"## {' '.join(body.split()[:3])}\n\n{body}.\n\n" for body in bodies)
        (folder / f"{note}.md").write_text(text, encoding="utf-8")


def megabytes() -> float:
    """This process's peak. Linux carries `ru_maxrss` over from the parent, so it is not asked."""
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def ingest(notes: Path, home: Path) -> tuple[int, float, float]:
    start = time.process_time()
    report = MemoryOrgan(Workspace(home), readonly=False).ingest([notes])
    cost = report.passages, time.process_time() - start, megabytes()
    MemoryOrgan(Workspace(home), readonly=False, embedder=StandIn(home)).ingest()
    return cost


def milliseconds(ask: Callable[[str], object], queries: list[str]) -> float:
    """The median CPU time of a query, after one other has warmed the process."""
    times = []
    for query in queries:
        start = time.process_time()
        ask(query)
        times.append(time.process_time() - start)
    return statistics.median(times[1:]) * 1000


def query_brain(home: Path, mode: Any, queries: list[str]) -> tuple[float, float]:
    memory = MemoryOrgan(Workspace(home), readonly=True, embedder=embedder(Workspace(home)))

    def ask(query: str) -> None:
        if (search := memory.search(query, k=10, mode=mode)).mode != mode:
            raise RuntimeError(search.notice)

    return milliseconds(ask, queries), megabytes()


def query_peer(notes: Path, peer: str, queries: list[str]) -> tuple[float, float]:
    from peers import PEERS

    files = (path.read_text(encoding="utf-8") for path in notes.iterdir())
    rank = PEERS[peer]([passage for text in files for passage in text.split("## ")[1:]])
    return milliseconds(rank, queries), megabytes()


def apart(step: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(step, *arguments).result()


def main() -> int:
    arguments = parser("Measure ingest and queries at scale.")
    arguments.add_argument("--passages", type=int, default=100_000, help="the larger size")
    options = arguments.parse_args()
    source = max(collections(options.data), key=lambda each: len(each.documents))
    sentences = sentences_of(source)
    queries = random.Random(0).sample(list(source.queries.values()), QUERIES + 1)
    costs = []
    print("| passages | step | CPU time | peak MB | times faster than rank-bm25 |")
    print("|---|---|---|---|---|")
    with scratch(options.keep) as folder:
        for size in (options.passages // 10, options.passages):
            notes, home = folder / f"notes-{size}", folder / f"home-{size}-{time.time_ns()}"
            write_notes(notes, sentences, size)
            count, seconds, peak = apart(ingest, notes, home)
            costs.append((seconds / count, peak / count))
            print(f"| {count:,} | ingest | {seconds:.1f} s | {peak:.0f} | |", flush=True)
            runs = {p: apart(query_peer, notes, p, queries) for p in ("rank-bm25", "bm25s")}
            runs |= {m: apart(query_brain, home, m, queries) for m in ("lexical", "hybrid")}
            speed = {name: runs["rank-bm25"][0] / ms for name, (ms, _) in runs.items()}
            for name, (ms, peak) in runs.items():
                print(
                    f"| {count:,} | query, {name} | {ms:.1f} ms | {peak:.0f} | {speed[name]:.1f} |"
                )
    linear = all(large <= LINEAR * small for small, large in zip(*costs, strict=True))
    fast = speed["lexical"] >= 100 and speed["hybrid"] >= 5
    return int(not (linear and fast and max(runs["lexical"][1], runs["hybrid"][1]) < 500))


if __name__ == "__main__":
    sys.exit(main())
