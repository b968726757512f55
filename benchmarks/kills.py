"""Does a kill lose anything? `python benchmarks/kills.py [--kills 200] [--seed 1] [VERB...]`

Each kill is a SIGKILL just before a random SQL write, file change, subprocess or connection. The
command is then resumed, and all that it leaves is compared with a run that was never killed.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.faults.kills import VERBS, draw, world


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verbs", nargs="*", default=VERBS, help=", ".join(VERBS))
    parser.add_argument("--kills", type=int, default=200, help="in all")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    # The local models' threads would not survive a fork.
    os.environ.update(BRAIN_EMBEDDER="none", BRAIN_ENTAILMENT="none")
    kills, failed = given.kills // len(given.verbs), 0
    for verb in given.verbs:
        random, faulty, repeated = Random(f"{given.seed} {verb}"), 0, 0
        with tempfile.TemporaryDirectory() as folder, world(Path(folder).resolve()) as place:
            steps = place.rehearse(verb)
            for _ in range(kills):
                step, effect, way = draw(steps, random)
                faults, again = place.kill(step, effect, way)
                faulty, repeated = faulty + bool(faults), repeated + again
                for fault in faults:
                    print(f"  {verb} {steps.index(step)}, effect {effect}, {way}: {fault}")
        points = sum(step.effects for step in steps)
        print(
            f"{verb}: {kills} kills among {points} points, {faulty} with a fault; "
            f"{repeated} replies were still arriving, and were asked for again",
            flush=True,
        )
        failed += faulty
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
