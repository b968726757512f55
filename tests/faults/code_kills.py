"""Kill a code task's commands at a random effect, and go on as a person would."""

import os
import shutil
import signal
from contextlib import contextmanager
from unittest.mock import patch

from tests.agents.code.shop import GIT, RIGHT, Shop
from tests.faults.fuse import Fuse
from tests.faults.processes import Fork, here
from tests.servers.gh import Gh

WAYS = ("forge", "remote", "implement")
"""A declared agent with a forge, and with a plain remote; and the checkpoint, with a forge."""
_MOST_COMMANDS = 20


@contextmanager
def world(folder, way):
    (programs := folder / "live" / "bin").mkdir(parents=True)
    (programs / "git").symlink_to(shutil.which("git"))
    own = {"BRAIN_WORKSPACE": str(folder / "live" / "brain"), "PATH": str(programs)}
    with patch.dict(os.environ, GIT | own | {"BRAIN_MODEL": "none"}):
        yield World(folder, way)


class World:
    def __init__(self, folder, way):
        self._folder, self._live = folder, folder / "live"
        self._shop = shop = Shop(self._live, self._live / "brain", here).make()
        self._gh = Gh(self._live / "bin", shop.remote) if way != "remote" else None
        shop.configure(agent=None if way == "implement" else RIGHT)
        (shop.clone / "AGENTS.md").write_text("Uncommitted.\n")

    def rehearse(self):
        """Take it through unharmed. Returns each command: its arguments, its start, its effects."""
        steps = []
        while args := self._next():
            before = self._folder / f"before-{len(steps)}"
            shutil.copytree(self._live, before, symlinks=True)
            here(*args)  # This leaves the forks warm.
            self._restore(before)
            fuse = Fuse()
            assert Fork(*args, prepare=fuse.light).wait().code in (0, 3)
            steps.append((args, before, fuse.effects))
        assert self.faults() == []
        return steps

    def before_answering(self, checkpoint):
        """The command that says yes there, as a step to kill."""
        while checkpoint not in [run["checkpoint"] for run in self._shop.do("runs")["runs"]]:
            assert here(*self._next()).code in (0, 3)
        shutil.copytree(self._live, self._folder / checkpoint, symlinks=True)
        return self._next(), self._folder / checkpoint, None

    def kill(self, step, effect):
        """What is wrong once the task has been taken to its end. None if no kill fell."""
        args, before, _ = step
        self._restore(before)
        if Fork(*args, prepare=Fuse(effect).light).wait().code != -signal.SIGKILL:
            return None
        for _ in range(_MOST_COMMANDS):
            if not (args := self._next()):
                return self.faults()
            if (outcome := here(*args)).code not in (0, 3):
                return [f"{args}: exit {outcome.code}: {outcome.err}{outcome.out}"]
        return ["it does not end"]

    def faults(self):
        shop, forge = self._shop, self._gh
        found = {
            "tasks": (shop.states(), ["complete"]),
            "the base": (shop.total(), "total=90"),
            # The first, and a squash; or the first, the change and its merge.
            "commits": (shop.git("rev-list", "--count", "trunk"), "2" if forge else "3"),
            "branches": (shop.branches() + shop.branches(shop.clone), []),
            "worktrees": (shop.worktrees(), []),
            "known worktrees": (shop.git("worktree", "list", at=shop.clone).count("\n"), 0),
            "the checkout": (shop.git("status", "-sb", at=shop.clone), "## trunk\n M AGENTS.md"),
        }
        if forge:
            found["pull requests"] = ([each["state"] for each in forge["pulls"]], ["MERGED"])
            found["issues"] = ([*forge["closed"]], ["7"])
        return [
            f"{name}: {now}, not {right}" for name, (now, right) in found.items() if now != right
        ]

    def _next(self):
        """What a person would type now, having done what the last question asked."""
        shop = self._shop
        waiting = [run for run in shop.do("runs")["runs"] if run["status"] != "done"]
        if waiting:
            asked = [run["checkpoint"] for run in waiting if run["status"] == "parked"]
            if "implement" in asked:
                (shop.worktrees()[0] / "prices.sh").write_text("total=90\n")
            answers = len(asked) == len(waiting) and any(asked)
            return ("resume", waiting[-1]["run"], *["--answer", "yes"] * answers)
        if not shop.states():
            return ("intake", "Give a discount", "--repo", shop.clone, "--issue", "7")
        return {"draft": ("feature",), "active": ("prm",)}.get(shop.states()[0])

    def _restore(self, before):
        shutil.rmtree(self._live)
        shutil.copytree(before, self._live, symlinks=True)
