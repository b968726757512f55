"""Does cost grow faster than the job? `python benchmarks/growth.py NOTES`

Each command runs without a model or embeddings, at a usual size and at ten times that: the notes
copied, an article's paragraphs repeated, the history of runs copied. Figures are CPU time, the best
of three, in one warm process.
"""

import os
import resource
import shutil
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.faults.processes import here

FACTOR, LIMIT = 10, 13  # A little over the factor, for noise and for sorting.
NOTES, WORDS, RUNS = 50, 1000, 1000
PUBLISH = ("--to", "site", "--accept-yellow")
Costs = Iterator[tuple[str, float]]


def spent() -> float:
    """With the processes that a large ingest starts."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def cost(*args: object, before: Callable[[], object] = lambda: None) -> float:
    seconds = []
    for _ in range(3):
        before()
        start = spent()
        outcome = here(*args)
        seconds.append(spent() - start)
        if outcome.code not in (0, 1, 3) or '"error"' in outcome.out:
            sys.exit(f"{args}: {outcome.err}")
    return min(seconds)


def more_notes(files: list[Path], home: Path, times: int) -> Costs:
    for copy in range(times):
        (home / "notes" / str(copy)).mkdir(parents=True)
        for number, file in enumerate(files):
            shutil.copy(file, home / "notes" / str(copy) / f"{number}-{file.name}")
    topic, notes = subject(files), home / "notes"
    yield "first ingest", cost("ingest", notes, before=lambda: shutil.rmtree(home / "brain", True))
    yield "ingest, unchanged", cost("ingest")
    yield "ask", cost("ask", topic)
    yield "write", cost("write", topic, "--auto", "--json")


def longer_article(files: list[Path], home: Path, times: int) -> Costs:
    here("ingest", *files)
    written = here("write", subject(files), "--auto", "--json").json
    article = Path(written["article"])
    head, mark, rest = article.read_text().partition("\n## ")
    body, references, tail = (mark + rest).partition("\n## References")
    copies = times * -(-WORDS // len(body.split()))
    article.write_text(head + body * copies + references + tail)

    def unseen() -> None:
        """A text that was parsed before would come from a cache."""
        article.write_text(article.read_text().replace("\n## ", "\n\n## ", 1))

    for verb, *flags in (["grounding"], ["style"], ["vitals"], ["publish", *PUBLISH]):
        yield verb, cost(verb, article, *flags, "--json", before=unseen)


def longer_history(files: list[Path], home: Path, times: int) -> Costs:
    here("ingest", *files)
    here("write", subject(files), "--auto")
    with closing(sqlite3.connect(home / "brain" / ".brain" / "state.db")) as db, db:
        for table, key in (("runs", "id"), ("events", "run")):
            db.execute(f"CREATE TEMP TABLE copied_{table} AS SELECT * FROM {table}")
            names = [row[1] for row in db.execute(f"PRAGMA main.table_info({table})")]
            row = ", ".join(f"{n} || ?" if n == key else "NULL" if n == "id" else n for n in names)
            copies = [(f"-{number}",) for number in range(times * RUNS // 2)]
            db.executemany(f"INSERT INTO {table} SELECT {row} FROM copied_{table}", copies)
    yield "runs", cost("runs")
    yield "vitals", cost("vitals")
    yield "journey", cost("journey", "--thread", "t", "--say", "topics", "--json")
    yield "write", cost("write", subject(files), "--auto", "--json")


def subject(files: list[Path]) -> str:
    """The first heading of the longest note."""
    lines = max(files, key=lambda file: file.stat().st_size).read_text().splitlines()
    return next(line for line in lines if line.startswith("#")).strip("# ")


def main(notes: Path) -> None:
    files, worst = sorted(notes.resolve().rglob("*.md"))[:NOTES], 0.0
    for job in (more_notes, longer_article, longer_history):
        costs = []
        for times in (1, FACTOR):
            with tempfile.TemporaryDirectory() as folder:
                home = Path(folder).resolve()
                plain = {"BRAIN_MODEL": "none", "BRAIN_EMBEDDER": "none"}
                os.environ.update(plain, BRAIN_WORKSPACE=str(home / "brain"))
                costs.append(dict(job(files, home, times)))
        for name, usual in costs[0].items():
            worst = max(worst, ratio := costs[1][name] / usual)
            print(f"{job.__name__:15} {name:18} {usual * 1000:6.0f} ms  x{ratio:.1f}", flush=True)
    sys.exit(worst > LIMIT)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
