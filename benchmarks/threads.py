"""Does a long thread slow down? `python benchmarks/threads.py NOTES`

The same ten replies go round for 500 turns, without a model. Each turn opens the workspace afresh,
as a process would. The figure compares the CPU time of turns 451 to 500 with turns 21 to 70.
"""

import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from statistics import fmean

from organism.kernel.brain import Brain
from organism.workspace import Workspace

LIMIT = 1.2
ROUND = ("topics", "1", "1", "learn", "a", "a", "skip", "what is the point?", "progress", "back")


def main(notes: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder).resolve())
        with Brain(workspace) as brain:
            brain.start(brain.request("ingest", paths=[notes]))
        seconds = []
        for _, said in zip(range(500), cycle(ROUND)):
            start = time.process_time()
            with Brain(workspace, model="none") as brain:
                decision = brain.start(brain.request("journey", thread="long", say=said))
            seconds.append(time.process_time() - start)
            if decision.status != "done":
                sys.exit(decision.error)
    early, late = fmean(seconds[20:70]), fmean(seconds[450:500])
    print(f"around turn 50: {early * 1000:.1f} ms; up to turn 500: {late * 1000:.1f} ms")
    print(f"ratio: {late / early:.2f} (limit {LIMIT})")
    sys.exit(late > LIMIT * early)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
