"""Start-up and kernel cost against an earlier release's, with five packs installed here.

    .venv/bin/python benchmarks/release.py ITS_VENV [DATA] [--rounds N]

The two releases take turns at each case of startup.py and kernel.py, in workspaces of their own.
A figure is median CPU time. Exits 1 if one is more than a tenth over the earlier release's.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

import startup

LIMIT = 1.1
REGISTRY = """
[agents.NAME]
path = "agents/faculties/NAME"
summary = "Has no opinion"
organs = ["mind"]

[agents.NAME-act]
path = "agents/conductors/act"
summary = "Does nothing"
consults = ["NAME", "vitals"]
organs = ["mind", "hands"]

[settings]
NAME = { path = "hooks.py:Options" }
[stores]
NAME = { path = "hooks.py:Data" }
[checks]
NAME = { path = "hooks.py", applies_to = ["effect:NAME"] }
[effects]
NAME = { path = "hooks.py" }
"""


def install_packs(folder: Path) -> None:
    """As pip lays them out. Their code is left out: none that is not used may be imported."""
    for name in ("alpha", "beta", "gamma", "delta", "epsilon"):
        for path, text in {
            f"{name}-1.0.dist-info/entry_points.txt": f"[organism.packs]\n{name} = pack_{name}\n",
            f"pack_{name}/__init__.py": "raise SystemExit('imported')",
            f"pack_{name}/registry.toml": REGISTRY.replace("NAME", name),
        }.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text)


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare CPU time with an earlier release's.")
    parser.add_argument("venv", type=Path, help="an environment with the earlier release")
    parser.add_argument("data", type=Path, nargs="?", help="the folder that holds rust-book")
    parser.add_argument("--rounds", type=int, default=15, help="runs of each case")
    options = parser.parse_args()
    venvs = {"earlier": options.venv.resolve(), "this": Path(sys.prefix)}
    commands = ["brain --help", *(case.command for case in startup.ON_NOTES if options.data)]
    kernel = [str(Path(__file__).with_name("kernel.py")), "--calls", "200", "--json"]
    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as scratch:
        install_packs(Path(scratch))
        os.environ["PYTHONPATH"] = scratch
        for turn in range(-1, options.rounds):  # The first only fills the caches.
            for name in sorted(venvs, reverse=turn % 2 == 1):
                startup.PROGRAMS["brain"] = venvs[name] / "bin" / "brain"
                (home := Path(scratch, name)).mkdir(exist_ok=True)
                if turn < 0 and options.data:
                    notes = shlex.quote(str(options.data.resolve() / "rust-book" / "src"))
                    startup.cpu_seconds(f"brain ingest {notes}", str(home))
                topic = startup.TOPICS[turn % len(startup.TOPICS)]
                took = {f"`{c}`": startup.measure(c, topic, str(home)) * 1000 for c in commands}
                python = venvs[name] / "bin" / "python"
                took |= json.loads(subprocess.check_output([python, *kernel], cwd=home))
                for case, each in took.items() if turn >= 0 else ():
                    samples[case][name].append(each)

    print("| case | ms | earlier, ms | ratio |\n|---|---|---|---|")
    ratios = []
    for case, both in samples.items():
        own, earlier = median(both["this"]), median(both["earlier"])
        ratios.append(own / earlier)
        print(f"| {case} | {own:.2f} | {earlier:.2f} | {ratios[-1]:.2f} |")
    return int(max(ratios) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
