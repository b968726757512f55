"""Does a kill harm a code task? `python benchmarks/code_kills.py [--kills 150] [--seed 1] [WAY...]`

Each kill is a SIGKILL just before a random SQL write, file change or subprocess, anywhere from
`intake` to the clean-up. The task must still end with one pull request and one merge, and no
branch or worktree left.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.faults.code_kills import WAYS, world


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="*", default=WAYS, help=", ".join(WAYS))
    parser.add_argument("--kills", type=int, default=150, help="in all")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    os.environ["BRAIN_EMBEDDER"] = "none"  # The embedder's threads would not survive a fork.
    failed = 0
    for way in given.ways:
        random, kills, faulty = Random(f"{given.seed} {way}"), 0, 0
        with tempfile.TemporaryDirectory() as folder, world(Path(folder).resolve(), way) as place:
            steps = place.rehearse()
            points = [(step, effect + 1) for step in steps for effect in range(step[2])]
            for step, effect in random.sample(points, given.kills // len(given.ways)):
                faults = place.kill(step, effect)
                kills, faulty = kills + (faults is not None), faulty + bool(faults)
                for fault in faults or ():
                    print(f"  {way} {steps.index(step)}, effect {effect}: {fault}", flush=True)
        print(f"{way}: {kills} kills among {len(points)} points, {faulty} with a fault", flush=True)
        failed += faulty
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
