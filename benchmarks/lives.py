"""Does ordinary use leak or lose anything? `python benchmarks/lives.py [--sequences 1000]`

Each sequence moves, copies, hides and deletes notes and articles, and writes, publishes, withdraws,
clones and restores, at random. It ends at its first fault. `--release DIR` runs another checkout.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sequences", type=int, default=1000)
    parser.add_argument("--steps", type=int, default=12, help="in each, after its opening")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--release", type=Path, help="a checkout whose code is to be run")
    given = parser.parse_args()
    own = Path(__file__).resolve().parents[1]
    sys.path[:0] = [str(given.release or own), str(own)]
    from tests.faults.household import Fault
    from tests.faults.lives import live

    faults: Counter[str] = Counter()

    def note(fault: Fault, log: list[str]) -> None:
        faults[fault.kind] += 1
        if faults[fault.kind] <= 3:
            print("\n".join([f"FAULT {fault}", *log, ""]), flush=True)

    with tempfile.TemporaryDirectory() as folder:
        tally = live(Path(folder).resolve(), given.sequences, given.steps, given.seed, note)
    for name, times in sorted(tally.items()):
        print(f"{times:7,} {name}")
    print(f"{faults.total():7,} sequences with a fault, in {time.process_time():.0f} s of CPU")
    for kind, times in faults.most_common():
        print(f"{times:7,}   {kind}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
