"""The CPU time of a first ingest, against another install's in the same run.

    python benchmarks/ingest.py ITS_VENV NOTES... [--rounds N]

The two take turns on each folder of notes, with no embedding, which would hide the difference.
Exits 1 if the median ratio for a folder is over the limit.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

LIMIT = 1.3


def ingest(brain: Path, notes: Path, compiled: str) -> float:
    """CPU seconds, with those of the processes that it starts."""
    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "BRAIN_WORKSPACE": home, "BRAIN_EMBEDDER": "none"}
        # Or an install without bytecode would be timed compiling itself.
        env |= {"PYTHONPYCACHEPREFIX": compiled, "PYTHONDONTWRITEBYTECODE": ""}
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([brain, "ingest", notes], env=env, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure ingest against another install's.")
    parser.add_argument("venv", type=Path, help="the other install's virtual environment")
    parser.add_argument("notes", type=Path, nargs="+", help="folders of notes")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    brains = Path(sys.executable).with_name("brain"), options.venv / "bin" / "brain"
    if not brains[1].is_file():
        parser.error(f"There is no {brains[1]}.")
    print("| notes | CPU s | the other's | ratio |\n|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as compiled:
        for brain in brains:
            ingest(brain, options.notes[0], compiled)
        for notes in options.notes:
            rounds = [[ingest(b, notes, compiled) for b in brains] for _ in range(options.rounds)]
            ours, theirs = map(median, zip(*rounds, strict=True))
            ratio = median(own / other for own, other in rounds)
            missed |= ratio > LIMIT
            name = "/".join(notes.resolve().parts[-2:])
            print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ratio:.2f} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
