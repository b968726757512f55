"""Start-up cost of commands, as a ratio of CPU time to a peer in the same run.

    .venv/bin/python benchmarks/startup.py [DATA] [--rounds N]

Each round runs every command once, in a shuffled order, so that drift in the machine's speed
falls on all alike. A figure is the median of user plus system time, children included.
With a data folder, searches of its rust-book are measured too, and a whole `write` with no model,
on topics in turn.
Exits 1 if a ratio is over its limit.
"""

import argparse
import os
import random
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = {
    "python": Path(sys.executable),
    "brain": Path(sys.executable).with_name("brain"),
    "bin/brain": ROOT / "bin" / "brain",
}


@dataclass(frozen=True)
class Case:
    command: str
    peer: str
    limit: float | None = None


TYPER = 'python -c "import typer"'
CASES = [
    Case("brain --help", TYPER, limit=2),
    Case("bin/brain --help", TYPER, limit=2),
]
QUERY = "how do I share state between threads"
ON_NOTES = [
    Case(f'brain retrieval "{QUERY}" --mode lexical', TYPER, limit=4.5),
    Case(f'brain retrieval "{QUERY}" --mode hybrid', TYPER, limit=11),
    Case("brain write TOPIC --no-model --auto", 'python -c "import anthropic"', limit=1),
]
TOPICS = (
    "ownership and borrowing",
    "error handling",
    "smart pointers",
    "traits and generics",
    "closures",
    "pattern matching",
    "lifetimes",
    "writing tests",
)


def cpu_seconds(command: str, workspace: str) -> float:
    program, *arguments = shlex.split(command)
    env = {**os.environ, "BRAIN_WORKSPACE": workspace}
    # Otherwise a checkout's source is compiled on every run, while the peer's is not.
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(
        [PROGRAMS[program], *arguments],
        cwd=workspace,
        env=env,
        capture_output=True,
        text=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if "search was lexical" in " ".join(f"{result.stdout} {result.stderr}".split()):
        sys.exit(f"`{command}` did not use the embedding model.")
    if result.returncode:
        sys.exit(f"`{command}` failed:\n{result.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(command: str, topic: str, workspace: str) -> float:
    seconds = cpu_seconds(command.replace("TOPIC", shlex.quote(topic)), workspace)
    if "TOPIC" in command:
        if not any(Path(workspace, "articles").glob("*.md")):
            sys.exit(f"`{command}` wrote no article on {topic}.")
        for written in ("articles", "mind"):  # Or a topic's second turn would find its work done.
            shutil.rmtree(Path(workspace, written))
    return seconds


def medians(commands: list[str], rounds: int, notes: Path | None) -> dict[str, float]:
    samples: dict[str, list[float]] = {command: [] for command in commands}
    order = random.Random(0)
    with tempfile.TemporaryDirectory() as workspace:
        if notes:
            cpu_seconds(f"brain ingest {shlex.quote(str(notes))}", workspace)
        for command in commands:
            measure(command, TOPICS[-1], workspace)  # Fills the bytecode and file caches.
        for topic in islice(cycle(TOPICS), rounds):
            for command in order.sample(commands, len(commands)):
                samples[command].append(measure(command, topic, workspace))
    return {command: statistics.median(times) for command, times in samples.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure start-up CPU time against a peer.")
    parser.add_argument("--rounds", type=int, default=31, help="runs of each command")
    parser.add_argument("data", type=Path, nargs="?", help="the folder that holds rust-book")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    # The launcher always runs .venv, so it compares fairly only with a peer from there.
    in_venv = Path(sys.prefix).resolve() == ROOT / ".venv"
    cases = [case for case in CASES if in_venv or not case.command.startswith("bin/")]
    if cases != CASES:
        print("Leaving out bin/brain: run this with .venv/bin/python to measure it.\n")
    notes = options.data.resolve() / "rust-book" / "src" if options.data else None
    cases += ON_NOTES if notes else []
    commands = sorted({name for case in cases for name in (case.command, case.peer)})
    times = medians(commands, options.rounds, notes)

    print("| command | ms | peer | ms | ratio | limit |\n|---|---|---|---|---|---|")
    over = False
    for case in cases:
        own, peer = times[case.command], times[case.peer]
        over |= case.limit is not None and own / peer > case.limit
        print(
            f"| `{case.command}` | {own * 1000:.0f} | `{case.peer}` | {peer * 1000:.0f} "
            f"| {own / peer:.2f} | {case.limit or 'none'} |"
        )
    return int(over)


if __name__ == "__main__":
    sys.exit(main())
