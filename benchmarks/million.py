"""A hybrid search from a new process at a million passages, against one at a thousand.

    python benchmarks/million.py DATA [--keep DIR] [--rounds N]

A tenth of the notes are ingested as in scale.py. Their files and rows are then copied, each
passage with a random vector of its own, and an ingest packs the whole. That takes minutes and 4 GB
of disk. Random vectors say nothing of accuracy, so that is measured on the real vectors of the
largest collection. Exits 1 if a target is missed.
"""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

import numpy
from corpora import Collection, collections, ingested, parser, scratch
from scale import StandIn, apart, ingest, sentences_of, write_notes

from organism.kernel.embedding.choose import embedder
from organism.organs.memory import vectors
from organism.organs.memory.discovery import stamp
from organism.workspace import Workspace

FEW, TENTH = 1000, 100_000
RATIO, MEGABYTES, AGREEMENT = 2, 400, 0.99


def tenfold(notes: Path, home: Path) -> None:
    for copy in range(1, 10):
        shutil.copytree(notes, notes / f"copy{copy}", ignore=shutil.ignore_patterns("copy*"))
    with closing(sqlite3.connect(home / ".brain/index/notes.db")) as db, db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000000")
        db.execute("INSERT INTO words (words, rank) VALUES ('hashsize', 50000000)")
        db.create_function("stamp", 1, stamp)
        [(files, count)] = db.execute("SELECT max(note), max(id) FROM passages")

        def again(table: str, last: int, **changed: str) -> None:
            names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            names = list(dict.fromkeys([*changed, *names]))
            values = ", ".join(changed.get(name, name) for name in names)
            rows = f"SELECT {values} FROM {table} WHERE rowid <= {last}"
            db.execute(f"INSERT INTO {table} ({', '.join(names)}) {rows}")

        for copy in range(1, 10):
            note, passage = f"+ {copy * files}", f"+ {copy * count}"
            source = f"'copy{copy}/' || source"
            path = f"substr(path, 1, length(path) - length(source)) || {source}"
            again("notes", files, id=f"id {note}", source=source, path=path, stamp=f"stamp({path})")
            again("passages", count, id=f"id {passage}", note=f"note {note}")
            again("words", count, rowid=f"rowid {passage}")
            again("indexed", count, passage=f"passage {passage}", content="randomblob(16)")
        db.execute("INSERT INTO words (words, rank) VALUES ('hashsize', 1048576)")
        new = db.execute("SELECT content FROM indexed WHERE passage > ? ORDER BY 1", (count,))
        model = StandIn(home)
        while keys := [content for (content,) in new.fetchmany(10_000)]:
            made = map(numpy.ndarray.tobytes, model.documents(keys).astype("<f2"))
            db.executemany("INSERT INTO vectors VALUES (?, ?)", zip(keys, made, strict=True))


def workspace(folder: Path, sentences: list[str], passages: int) -> Path:
    notes, home = folder / f"million-notes-{passages}", folder / f"million-{passages}"
    if not (done := home / "made").exists():
        for part in (notes, home):
            shutil.rmtree(part, ignore_errors=True)
        write_notes(notes, sentences, min(passages, TENTH))
        apart(ingest, notes, home)
        if passages > TENTH:
            apart(tenfold, notes, home)
        done.touch()
    cost(home, "ingest")
    return home


def cost(home: Path, *words: str) -> tuple[float, float]:
    """A command's CPU seconds and peak MB, which is at least this process's."""
    env = {**os.environ, "BRAIN_WORKSPACE": str(home), "PYTHONDONTWRITEBYTECODE": ""}
    command = [Path(sys.executable).with_name("brain"), *words, "--json"]
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=env, text=True, **quiet) as process:
        said = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) > 1 or (words[-1] == "hybrid" and '"hybrid"' not in said):
        sys.exit(f"{words} failed: {said}")
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return used.ru_utime + used.ru_stime, megabytes


def agreement(source: Collection, folder: Path) -> list[tuple[int, int, float]]:
    """Passages, how many are rescored, and the share of the exact top ten that is found."""
    home = Workspace(folder / source.name)
    ingested(source.save(folder / "notes" / source.name), home.root).close()
    queries = embedder(home).queries(list(source.queries.values()))
    with closing(sqlite3.connect(home.index / "notes.db")) as db:
        db.row_factory = sqlite3.Row
        rows = db.execute("SELECT passage, vector FROM indexed JOIN vectors USING (content)")
        ids, stored = zip(*rows, strict=True)
        matrix = numpy.array([numpy.frombuffer(each, "<f2") for each in stored], numpy.float32)
        exact = [{ids[at] for at in numpy.argsort(-row)[:10]} for row in queries @ matrix.T]
        index, found = vectors.VectorIndex(db, ["en"]), []
        for rescored in (vectors._RESCORED, 100, 40):
            with patch.object(vectors, "_RESCORED", rescored):
                tens = [dict(index.compare(db, query, 10, None, [])) for query in queries]
            same = mean(len(best & ten.keys()) / 10 for best, ten in zip(exact, tens, strict=True))
            found.append((len(ids), rescored, same))
    return found


def main() -> int:
    arguments = parser("Measure a cold search of a million passages.")
    arguments.add_argument("--rounds", type=int, default=11, help="queries, each asked once")
    options = arguments.parse_args()
    source = max(collections(options.data), key=lambda each: len(each.documents))
    queries = random.Random(0).sample(list(source.queries.values()), options.rounds)
    with scratch(options.keep) as folder:
        homes = [workspace(folder, sentences_of(source), size) for size in (FEW, 10 * TENTH)]
        print("| command | CPU s at 1,000 | at 1,000,000 | ratio | peak MB at 1,000,000 |")
        print("|---|---|---|---|---|")
        for name, commands in {
            "ingest, with nothing changed": [["ingest"]] * 3,
            "lexical search": [["retrieval", query, "--mode", "lexical"] for query in queries],
            "hybrid search": [["retrieval", query, "--mode", "hybrid"] for query in queries],
        }.items():
            rounds = [[cost(home, *words) for home in homes] for words in commands]
            few, many = (median(each[at][0] for each in rounds) for at in (0, 1))
            ratio = median(large[0] / small[0] for small, large in rounds)
            peak = max(large[1] for _, large in rounds)
            print(f"| {name} | {few:.2f} | {many:.2f} | {ratio:.2f} | {peak:.0f} |", flush=True)
        found = agreement(source, folder)
    print("\n| real vectors | rescored | of the exact top ten |\n|---|---|---|")
    for passages, rescored, same in found:
        print(f"| {passages:,} | {rescored} | {same:.1%} |")
    return int(ratio > RATIO or peak >= MEGABYTES or found[0][2] < AGREEMENT)


if __name__ == "__main__":
    sys.exit(main())
