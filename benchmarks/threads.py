"""Does a long thread slow down? `python benchmarks/threads.py NOTES`

The same ten replies go round in two workspaces, without a model. Turns 21 to 70 of one are timed
against turns 471 to 520 of the other, taken by turns so that the machine's load falls on both.
Each turn opens its workspace afresh, as a process would.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

from organism.kernel.brain import Brain
from organism.workspace import Workspace

LIMIT = 1.2
ROUND = ("topics", "1", "1", "learn", "a", "a", "skip", "what is the point?", "progress", "back")


def turn(workspace: Workspace, number: int) -> float:
    start = time.process_time()
    with Brain(workspace, model="none") as brain:
        said = ROUND[number % len(ROUND)]
        decision = brain.start(brain.request("journey", thread="long", say=said))
    if decision.status != "done":
        sys.exit(decision.error)
    return time.process_time() - start


def after(turns: int, folder: Path, notes: Path) -> Workspace:
    workspace = Workspace(folder.resolve())
    with Brain(workspace) as brain:
        brain.start(brain.request("ingest", paths=[notes]))
    for number in range(turns):
        turn(workspace, number)
    return workspace


def main(notes: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        young, old = (after(turns, Path(folder, str(turns)), notes) for turns in (20, 470))
        pairs = [(turn(young, number), turn(old, number)) for number in range(50)]
    early, late = map(fmean, zip(*pairs, strict=True))
    print(f"around turn 50: {early * 1000:.1f} ms; around turn 500: {late * 1000:.1f} ms")
    print(f"ratio: {late / early:.2f} (limit {LIMIT})")
    sys.exit(late > LIMIT * early)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
