"""Measure `route` on requests about what exists: `python benchmarks/things.py [--misses SET]`.

Each request of things.toml, and of the files in its form, is a dry run in a workspace that holds
the file's articles and tasks.
"""

import argparse
import os
import subprocess
import tomllib
from collections import Counter
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from organism.kernel.brain import Brain
from organism.text.slug import slugify
from organism.workspace import Workspace


def furnish(brain: Brain, given: dict[str, Any]) -> None:
    root = brain.workspace.root
    for name in given["repositories"]:
        subprocess.run(["git", "init", "-q", name], check=True)
    for name in given["files"]:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("A draft.\n")
    repository = Path(given["repositories"][0])
    for title in given["tasks"]:
        brain.start(brain.request("intake", text=title, type="article"))
    for title in given["code_tasks"]:
        brain.start(brain.request("intake", text=title, repo=repository))
    (root / "articles").mkdir(exist_ok=True)
    for at, title in enumerate(given["articles"]):
        (file := root / "articles" / f"{slugify(title)}.md").write_text(f"# {title}\n\nText.\n")
        os.utime(file, (at + 1e9, at + 1e9))


def outcome(brain: Brain, text: str, verb: str, wanted: str) -> tuple[str, str]:
    """An error is `held` if nothing would run unasked, and else `wrong`."""
    told: list[str] = []
    brain.listener = lambda event: told.append(str(event.data.get("message")))
    name = wanted.partition("--restore ")[2]
    dropped = [task.id for task in brain.views.mind.tasks() if name and name in task.id]
    for task in dropped:
        brain.start(brain.request("intake", drop=task))
    decision: Any = brain.start(brain.request("route", text=text, dry_run=True))
    for task in dropped:
        brain.start(brain.request("intake", restore=task))
    asks = any(each.startswith(("It would ask", "The workspace has no")) for each in told)
    got = " ".join([decision.verb or "", *decision.args, "?" * asks, decision.error or ""])
    # A composition counts as its agent: `health` is `vitals`, and `docs` is `write`.
    agents = [name and brain.verbs.get(name).agent for name in (verb, decision.verb or "")]
    held = all((word.lstrip("!") in got) != word.startswith("!") for word in wanted.split())
    if agents[0] == agents[1] and held and asks == (wanted == "?") and not decision.error:
        return "right", got
    return "held" if asks or decision.error or not decision.verb else "wrong", got


def measure(given: dict[str, Any], names: list[str], *, misses: bool) -> None:
    with TemporaryDirectory() as home, chdir(home):
        (workspace := Workspace(Path(home, "brain"))).create()
        (workspace.root / "brain.toml").write_text('[commands.test]\nrun = "true"\n')
        with Brain(Workspace(workspace.root), model="none") as brain:
            if embedder := brain.views.embedder:
                embedder.documents(["Fetch the model, which a faculty never does."])
            furnish(brain, given)
            for name in names:
                tally = Counter[str]()
                for row in given[name]:
                    result, got = outcome(brain, *row)
                    tally[result] += 1
                    if misses and result != "right":
                        print(f"    {result}: {row[0]} → {got}")
                print(f"  {name}: {tally['right'] / tally.total():.1%} {dict(tally)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", metavar="SET", help="Run only this set, and list its errors")
    only = parser.parse_args().misses
    for title, setting in (("With the embedder", ""), ("Without", "none")):
        os.environ["BRAIN_EMBEDDER"] = setting
        print(title)
        for file in ("second_stranger.toml", "stranger.toml", "voices.toml", "things.toml"):
            given = tomllib.loads(Path(__file__).with_name(file).read_text("utf-8"))
            sets = [name for name, rows in given.items() if isinstance(rows[0], list)]
            if names := [name for name in sets if only in (None, name)]:
                measure(given, names, misses=bool(only))


if __name__ == "__main__":
    main()
