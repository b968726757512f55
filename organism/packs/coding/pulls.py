"""The reader `code-pull`: where a pull request stands, and its checks."""

import json
from pathlib import Path

from organism import Record
from organism.git.github import GitHub
from organism.git.repository import Repository
from organism.packs.coding.job import CodeJob

READER = "code-pull"


class Pull(Record):
    state: str = ""
    """OPEN, CLOSED or MERGED. Empty if there is no pull request."""
    head: str = ""
    checks: dict[str, str] = {}

    def named(self, outcome: str) -> str:
        """A line for each check with this outcome."""
        return "".join(f"\n  {name}" for name, each in self.checks.items() if each == outcome)


def argument(job: CodeJob) -> str:
    clone, delivery = job.clone, job.delivery
    pull = delivery and not delivery.merged and delivery.pull_request
    return json.dumps([str(clone.root), clone.remote, clone.timeout, pull])


def read(argument: str) -> str:
    root, remote, timeout, address = json.loads(argument)
    pull = Pull()
    if address:
        forge = GitHub(Repository(Path(root), remote, timeout))
        # Its head before its checks: they are then those of that commit, or of a later one.
        pull.state, pull.head = forge.state(address)
        pull.checks = {**forge.checks(address)} if pull.state == "OPEN" else {}
    return pull.model_dump_json()
