"""Does any text crash a parser, or slow it down? `python benchmarks/fuzz.py [--seconds 60]`

A quarter of the time goes on random text. The rest repeats a few marks many times over, at
growing lengths: a parser whose time grows much faster than the length is named.
"""

import argparse
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.faults.fuzzing import MARKS, PARSERS, soup

SHORT, FACTOR, PATIENCE = 2000, 4, 5
SLOWER = 2.5 * FACTOR  # Quadratic time would give FACTOR squared.


def cost(parse: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    try:
        parse(text)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - start


def give_up(*_: object) -> None:
    raise TimeoutError(f"over {PATIENCE} s")


def slows(parse: Callable[[str], object], head: str, unit: str) -> bool:
    count = SHORT // len(unit)
    head = f"{id(parse)}\n\n{head}"  # So that no parser finds another's work in a cache.
    # Each step confirms the last at a greater length, where noise counts for less.
    before = cost(parse, head + unit * count)
    while before > 0.002:
        count *= FACTOR
        after = cost(parse, head + unit * count)
        if after < SLOWER * before:
            return False
        if after > 0.5:
            return True
        before = after
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    signal.signal(signal.SIGPROF, give_up)
    random, found, counts = Random(given.seed), set(), [0, 0]
    while (spent := time.process_time()) < given.seconds:
        repeated = spent > given.seconds / 4
        counts[repeated] += 1
        head = random.choice(MARKS) if repeated else soup(random)
        unit = "".join(random.choices(MARKS, k=random.randint(1, 2))) if repeated else ""
        for name, parse in PARSERS.items():
            try:
                cost(parse, head)
                fault = "slows" if unit and slows(parse, head, unit) else ""
            except Exception as error:
                fault = f"{type(error).__name__}: {error}"[:60]
            if fault and (name, fault[:12]) not in found:
                found.add((name, fault[:12]))
                print(f"{name}: {fault}, on {head!r} + {unit!r} * n", flush=True)
    print(f"{counts[0]} random and {counts[1]} repeated texts, {len(PARSERS)} parsers each")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
