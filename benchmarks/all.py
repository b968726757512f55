"""Run the benchmarks beside their peers, and sum up which met their targets.

    python benchmarks/all.py DATA [--quick | --only NAME...]

They run one at a time, each in a process of its own. Exits 1 unless all that were chosen ran and
met their targets. assistants.py and code_tasks.py need more than DATA, and are run by hand.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "examples" / "notes"
FIRST_RELEASE = "90fed37"


@dataclass(frozen=True)
class Benchmark:
    measures: str
    args: tuple[str | Path, ...] = ()
    needs: tuple[str, ...] = ()
    """The collections in DATA that it cannot run without."""
    has_target: bool = True


QUICK = ("kernel", "startup")
COMPARED = ("release", "ingest")


def benchmarks(
    data: Path, keep: Path, quick: bool, against: Path | None = None
) -> dict[str, Benchmark]:
    """By the name of each one's script."""
    rounds, indexes = ("--rounds", "5" if quick else "16"), (data, "--keep", keep)
    book, notes = data / "rust-book" / "src", ("scifact", "rust-book", "foam-docs", "clinc")
    return {
        "kernel": Benchmark("a consult, a stage and a run"),
        "startup": Benchmark("cold commands, and a whole write", (data, *rounds), ("rust-book",)),
        "release": Benchmark(
            "those two, against another install's", (against or "", data), ("rust-book",)
        ),
        "first_minute": Benchmark("from a clone to an article", (FIRST_RELEASE,)),
        "threads": Benchmark("a thread of 500 turns", (EXAMPLES,)),
        "server": Benchmark("many runs and streams at once", (EXAMPLES,)),
        "service": Benchmark("many runs in one event loop, and a call beside pydantic-ai's"),
        "kills": Benchmark("what a kill loses"),
        "code_kills": Benchmark("what a kill does to a code task"),
        "lives": Benchmark("what ordinary use leaks or loses"),
        "tracing": Benchmark("knowing a moved note", (book,), ("rust-book",), False),
        "fuzz": Benchmark("parsers on random text"),
        "growth": Benchmark("ten times the notes, the article and the runs", (EXAMPLES,)),
        "upkeep": Benchmark("a first ingest, and an edit", (data,), ("scifact",)),
        "scale": Benchmark("ingest and queries at 100,000 passages", (data,), ("scifact",)),
        "million": Benchmark("a cold search of 1,000,000 passages", indexes, ("scifact",)),
        "ingest": Benchmark(
            "a first ingest, against another install's",
            (against or "", book, data / "foam-docs" / "docs"),
            ("rust-book", "foam-docs"),
        ),
        "quality": Benchmark("ranking", indexes, ("scifact",)),
        "refusal": Benchmark("knowing what the notes do not cover", indexes, notes),
        "answers": Benchmark("citing the right paragraph", indexes, ("xquad-en",), False),
        "grounding": Benchmark("judging citations", (data,), ("wice", "expertqa")),
        "meaning": Benchmark("changed meaning, and the author's voice", (data,), ("meaning",)),
        "checking": Benchmark(
            "checking an article, and again after an edit", (data,), ("meaning", "rust-book")
        ),
        "grading": Benchmark("grading answers", (data,), ("scientsbank",)),
        "replies": Benchmark(
            "replies to the tutor", (data,), ("scientsbank", "xquad-en", "clinc"), False
        ),
        "things": Benchmark("routing requests about what exists", (), (), False),
        "intent": Benchmark("routing plain words", (data / "clinc",), ("clinc",), False),
        "questions": Benchmark("a sample of questions, to read", (book,), ("rust-book",), False),
    }


def run(name: str, benchmark: Benchmark, data: Path) -> tuple[bool, str]:
    if missing := [folder for folder in benchmark.needs if not (data / folder).is_dir()]:
        return False, f"not run: DATA has no {', '.join(missing)}"
    print(f"\n## {name}\n", flush=True)
    if subprocess.run([sys.executable, HERE / f"{name}.py", *benchmark.args]).returncode:
        return False, "MISSED a target, or failed: see above"
    return True, "met its targets" if benchmark.has_target else "ran, and has no target"


def main() -> int:
    names = [*benchmarks(HERE, HERE, False)]
    parser = argparse.ArgumentParser(description="Run the benchmarks, and sum them up.")
    parser.add_argument("data", type=Path, help="the folder that holds the collections")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--quick", action="store_true", help=f"only {' and '.join(QUICK)}, briefly")
    choice.add_argument("--only", nargs="+", choices=names, metavar="NAME", help=", ".join(names))
    parser.add_argument("--against", type=Path, help="an earlier release's .venv")
    options = parser.parse_args()
    if not options.against:
        names = [name for name in names if name not in COMPARED]
        if {*COMPARED} & {*(options.only or ())}:
            parser.error(f"{' and '.join(COMPARED)} need --against.")
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder. docs/benchmarks.md says what it holds.")

    rows, passed = [], []
    with tempfile.TemporaryDirectory() as keep:
        every = benchmarks(options.data.resolve(), Path(keep), options.quick, options.against)
        for name in options.only or (QUICK if options.quick else names):
            start = time.monotonic()
            ok, result = run(name, every[name], options.data)
            took = time.monotonic() - start
            rows.append(f"| {name} | {every[name].measures} | {result} | {took:.0f} |")
            passed.append(ok)
    print("\n## Summary\n\n| benchmark | measures | result | wall s |\n|---|---|---|---|")
    print("\n".join(rows))
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
