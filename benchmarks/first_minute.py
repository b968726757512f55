"""From a clone to the first article, and what the install weighs, against an earlier release.

    python benchmarks/first_minute.py COMMIT [--rounds N]

The two take turns, each from a new clone with an empty HOME, so nothing is cached. PATH holds a
Python and no uv. Exits 1 if this takes over a third of COMMIT's time, or its install is larger.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
FIRST = ["write", "spring and neap tides", "--notes", "examples/notes", "--no-model", "--auto"]
NETWORK = ("PIP_", "SSL_", "HF_ENDPOINT", "REQUESTS_CA", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def first_article(commit: str, folder: Path) -> dict[str, float]:
    home, clone = folder / "home", folder / "clone"
    (tools := home / "bin").mkdir(parents=True)
    (tools / "python3").symlink_to(Path(sys.executable).resolve())
    env = {name: value for name, value in os.environ.items() if name.upper().startswith(NETWORK)}
    env |= {"HOME": str(home), "PATH": f"{tools}:{os.defpath}"}
    began, spent = time.monotonic(), cpu_seconds()
    subprocess.run(["git", "clone", "-q", "--no-checkout", ROOT, clone], check=True)
    subprocess.run(["git", "-C", clone, "checkout", "-q", commit], check=True)
    subprocess.run([clone / "bin/brain", *FIRST], cwd=clone, env=env, check=True, stdout=sys.stderr)
    figures = {"seconds": time.monotonic() - began, "CPU seconds": cpu_seconds() - spent}
    if not list(home.glob("brain/articles/*.md")):
        raise SystemExit(f"{commit} wrote no article.")
    size = subprocess.check_output(["du", "-sm", clone / ".venv"]).split()[0]
    return figures | {
        "packages": len(list(clone.glob(".venv/lib/*/site-packages/*.dist-info"))),
        "MB": int(size),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the first minute against an earlier one.")
    parser.add_argument("commit", help="the earlier release")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    head = subprocess.check_output(["git", "-C", ROOT, "rev-parse", "HEAD"], text=True).strip()
    rounds: list[list[dict[str, float]]] = [[], []]
    for _ in range(options.rounds):
        for results, commit in zip(rounds, (head, options.commit), strict=True):
            with tempfile.TemporaryDirectory() as folder:
                results.append(first_article(commit, Path(folder)))
    met = True
    print("| | now | earlier | ratio | limit |\n|---|---|---|---|---|")
    for name, limit in {"seconds": 1 / 3, "CPU seconds": 1 / 3, "packages": 1, "MB": 1}.items():
        now, earlier = (median(each[name] for each in results) for results in rounds)
        print(f"| {name} | {now:.0f} | {earlier:.0f} | {now / earlier:.2f} | {limit:.2f} |")
        met &= now <= earlier * limit
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
