"""The cost of keeping 1,000 notes indexed, through the `brain` command.

    python benchmarks/upkeep.py DATA

These are wall times, so run it on an idle machine. Exits 1 if a target is missed.
"""

import dataclasses
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from corpora import collections, parser, scratch

NOTES, EDITS = 1000, 5
EDIT_SECONDS, CORES_BUSY = 2, 1.5


def ingest(notes: Path, home: Path) -> tuple[float, float]:
    """Wall and CPU seconds."""
    command = [Path(sys.executable).with_name("brain"), "ingest", notes]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    env = {**os.environ, "BRAIN_WORKSPACE": str(home)}
    subprocess.run(command, env=env, check=True, capture_output=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    options = parser("Measure a first ingest and an edit.").parse_args()
    source = max(collections(options.data), key=lambda each: len(each.documents))
    source = dataclasses.replace(source, documents=source.documents[:NOTES])
    with scratch(None) as folder:
        notes, home = source.save(folder / "notes"), folder / "home"
        wall, cpu = ingest(notes, home)
        edits = []
        for number in range(EDITS):
            with (notes / f"{number}.md").open("a", encoding="utf-8") as note:
                note.write("\nA later study did not find the same.\n")
            edits.append(ingest(notes, home))
    edit_wall, edit_cpu = map(statistics.median, zip(*edits, strict=True))
    print("| ingest | wall s | CPU s | cores busy |\n|---|---|---|---|")
    print(f"| {len(source.documents):,} new notes | {wall:.1f} | {cpu:.1f} | {cpu / wall:.2f} |")
    print(f"| one of them edited | {edit_wall:.2f} | {edit_cpu:.2f} | |")
    return int(edit_wall >= EDIT_SECONDS or cpu / wall < CORES_BUSY)


if __name__ == "__main__":
    sys.exit(main())
