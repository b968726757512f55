"""What the kernel adds to an agent's own work. `python benchmarks/kernel.py [--calls N]`

The agents here do nothing, so all of the time is the kernel's. The peer of a consult is the one
thing that it cannot do without: committing a row to SQLite. A figure is CPU time, the median of
five rounds. Exits 1 if a consult adds 1 ms or more.
"""

import argparse
import json
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

from organism.kernel.brain import Brain
from organism.workspace import Workspace

LIMIT_MS = 1.0
FILES = {
    "registry.toml": """
[agents.idle]
path = "agents/faculties/idle"
summary = "Has no opinion"

[agents.repeat]
path = "agents/conductors/repeat"
summary = "Consults, or goes from stage to stage"
consults = ["idle"]
""",
    "agents/faculties/idle/contract.py": """
from organism import Opinion, Request

class Nothing(Opinion): ...
class Idle(Request[Nothing]): ...
""",
    "agents/faculties/idle/agent.py": """
from .contract import Nothing

def run(request, ctx):
    return Nothing()
""",
    "agents/conductors/repeat/contract.py": """
from organism import Decision, Request

class Done(Decision): ...
class Repeat(Request[Done]):
    consults: int = 0
    stages: int = 0
""",
    "agents/conductors/repeat/agent.py": """
from organism import Next
from ...faculties.idle.contract import Idle
from .contract import Done, Repeat

def run(request: Repeat, ctx):
    for _ in range(request.consults):
        ctx.consult(Idle())
    return Next(again, Repeat(stages=request.stages)) if request.stages else Done()

def again(state: Repeat, ctx):
    return Next(again, Repeat(stages=state.stages - 1)) if state.stages > 1 else Done()
""",
}


def milliseconds(work: Callable[[], object], count: int) -> float:
    """For each of the `count` things that `work` does. The first round only warms up."""
    rounds = []
    for _ in range(6):
        start = time.process_time()
        work()
        rounds.append((time.process_time() - start) * 1000 / count)
    return median(rounds[1:])


def conduct(workspace: Workspace, **fields: int) -> None:
    with Brain(workspace, model="none") as brain:
        decision = brain.start(brain.request("repeat", **fields))
    if decision.status != "done":
        sys.exit(decision.error)


def commit_rows(file: Path, count: int) -> None:
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS log (data TEXT)"
        )
        for _ in range(count):
            db.execute("INSERT INTO log VALUES (?)", ("consulted",))


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the kernel's own CPU time.")
    parser.add_argument("--calls", type=int, default=1000, help="consults and stages in a round")
    parser.add_argument("--json", action="store_true", help="print only the milliseconds")
    options = parser.parse_args()
    if (calls := options.calls) < 1:
        parser.error("--calls must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        home = Workspace(Path(folder).resolve())
        for name, text in FILES.items():
            (home.root / name).parent.mkdir(parents=True, exist_ok=True)
            (home.root / name).write_text(text)
        peer = milliseconds(lambda: commit_rows(home.root / "peer.db", calls), calls)
        consult = milliseconds(lambda: conduct(home, consults=calls), calls)
        stage = milliseconds(lambda: conduct(home, stages=calls), calls)
        run = milliseconds(lambda: [conduct(home) for _ in range(20)], 20)

    if options.json:
        print(json.dumps({"a consult": consult, "a stage": stage, "a run": run}))
        return 0
    print(f"| step | ms | times an SQLite commit ({peer:.3f} ms) | limit, ms |\n|---|---|---|---|")
    for name, took, limit in (
        ("a consult: checked, guarded and logged", consult, LIMIT_MS),
        ("a stage: loaded, run and saved", stage, "none"),
        ("a run, with opening and closing the workspace", run, "none"),
    ):
        print(f"| {name} | {took:.2f} | {took / peer:.1f} | {limit} |")
    return int(consult >= LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main())
