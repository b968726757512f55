"""A small repository with a remote, and the commands that a person would type at it."""

import json
import os
import subprocess
from pathlib import Path

FILES = {
    "AGENTS.md": "Prices are whole cents.\n",
    "prices.sh": "total=100\n",
    "checkout.sh": ". ./prices.sh\n# The checkout gives no discount yet.\n",
    "tests/total.sh": '. ./checkout.sh\necho "total is $total"\n[ "$total" -le 100 ]\n',
    "run-tests": "for each in tests/*.sh; do /bin/sh $each || exit 1; done\n",
}
RIGHT = "echo total=90 > prices.sh"
WRONG = "echo total=200 > prices.sh"
GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class Shop:
    def __init__(self, folder, workspace, brain):
        self.folder, self.workspace, self.brain = folder, workspace, brain
        self.remote, self.clone = folder / "remote.git", folder / "my shop"

    def make(self):
        for place in (["--bare", self.remote], [self.clone]):
            self.git("init", "--template=", "-b", "trunk", *place, at=self.folder)
        self.git("remote", "add", "origin", "../remote.git", at=self.clone)
        self.commit(self.clone, FILES)
        self.git("push", "origin", "trunk", at=self.clone)
        return self

    def git(self, *args, at=None):
        who = ["-c", "user.name=Owner", "-c", "user.email=owner@example.org"]
        done = subprocess.run(["git", *who, *args], cwd=at or self.remote, capture_output=True)
        assert not done.returncode, done.stderr
        return done.stdout.decode().strip()

    def commit(self, checkout, files):
        for name, text in files.items():
            Path(checkout, name).parent.mkdir(parents=True, exist_ok=True)
            Path(checkout, name).write_text(text)
        self.git("add", ".", at=checkout)
        self.git("commit", "-m", "Edit", at=checkout)

    def push(self, branch, files):
        """As a colleague."""
        other = self.folder / f"colleague-{len([*self.folder.iterdir()])}"
        self.git("clone", "--template=", "-b", branch, self.remote, other)
        self.commit(other, files)
        self.git("push", "origin", branch, at=other)

    def configure(self, **settings):
        table = {"test": "/bin/sh run-tests"} | settings
        rows = [f"{key} = {json.dumps(value)}" for key, value in table.items() if value is not None]
        self.workspace.mkdir(exist_ok=True)
        (self.workspace / "brain.toml").write_text("\n".join(["[coding]", *rows, ""]))

    def file(self, text="Give a discount at checkout", *flags):
        filed = self.do("intake", "--repo", self.clone, *flags, "--", text)
        return Path(filed["task"]).name

    def deliver(self, agent=RIGHT, *flags, text="Give a discount at checkout", **settings):
        """Returns the decision of the run that drove the task."""
        self.configure(agent=agent, **settings)
        self.task = self.file(text, *flags)
        return self.do("code", "--task", self.task, "--auto")

    def do(self, verb, *args):
        return self.brain(verb, "--json", *args).json

    def answer(self, decision, text):
        return self.do("resume", decision["run"], "--answer", text)

    def branches(self, at=None):
        return self.git(
            "for-each-ref", "--format=%(refname:short)", "refs/heads/brain", at=at
        ).split()

    def worktrees(self):
        return [path for path in self.workspace.glob(".brain/worktrees/*/*") if path.is_dir()]

    def states(self):
        return sorted(file.parts[-3] for file in self.workspace.glob("mind/*/*/task.md"))

    def total(self, branch="trunk"):
        return self.git("show", f"{branch}:prices.sh")
