"""Pull requests, their checks and issues, through `gh`."""

import json
import re
from typing import Any, Literal
from urllib.parse import urlsplit

from organism.errors import BrainError
from organism.git.programs import Ran, run
from organism.git.repository import Repository

_NOT_SIGNED_IN = 4
_SIGN_IN = "Run `gh auth login`, or set `pull_request = false` in brain.toml. Then resume."
_ON_GITHUB = re.compile(r"github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")
_OUTCOMES: dict[str, Literal["pass", "fail", "pending"]] = {
    "pass": "pass",
    "fail": "fail",
    "cancel": "fail",
}


class GitHub:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def serves(self) -> bool:
        """Whether gh can open a pull request here. Raises if it should be able to, and cannot."""
        listed = self._gh("pr", "list", "--limit", "1", "--json", "number")
        elsewhere = listed.code == _NOT_SIGNED_IN and "github" not in self._repository.url
        if elsewhere or "known GitHub host" in listed.said:
            return False
        listed.checked(_SIGN_IN)
        return True

    def propose(self, branch: str, base: str, title: str, body: str, issue: str | None) -> str:
        """The address of the branch's one open pull request. A body that is there is kept."""
        listing = ("--head", branch, "--state", "open", "--json", "url,number,title,body")
        found: dict[str, str] = next(iter(self._json("pr", "list", *listing)), {})
        title, body = title[:250], found.get("body", body)
        if issue and not re.search(rf"Closes #{issue}\b", body):
            body += f"\n\nCloses #{issue}"
        if not found:
            words = ("--title", title, "--body", body)
            created = self._gh("pr", "create", "--head", branch, "--base", base, *words).checked()
            return created.text.rpartition("\n")[2]
        if (title, body) != (found.get("title"), found.get("body")):
            # `pr edit` fails in 2.45 and 2.46. With -f, unlike -F, a leading @ names no file.
            pull, host = f"repos/{{owner}}/{{repo}}/pulls/{found['number']}", urlsplit(found["url"])
            fields = ("-f", f"title={title}", "-f", f"body={body}")
            self._gh("api", pull, "--hostname", host.netloc, "-X", "PATCH", *fields).checked()
        return str(found["url"])

    def state(self, pull: str) -> tuple[str, str]:
        """OPEN, CLOSED or MERGED, and its head commit."""
        found = self._json("pr", "view", pull, "--json", "state,mergedAt,headRefOid")
        return found["state"], found.get("headRefOid", "")

    def checks(self, pull: str) -> dict[str, Literal["pass", "fail", "pending"]]:
        """By name and link. The exit code says little: with --json, a failing check exits 0."""
        ran = self._gh("pr", "checks", pull, "--json", "name,bucket,link")
        if old := "unknown flag" in ran.said:
            ran = self._gh("pr", "checks", pull)
        if "no checks reported" in ran.said:
            return {}
        if old and ran.text:
            rows = [[*line.split("\t"), "", "", ""] for line in ran.text.splitlines()]
            found = [{"name": row[0], "bucket": row[1], "link": row[3]} for row in rows]
        else:
            found = _parsed(ran)
        # The worst comes last, so that it stands for two checks of one name.
        found.sort(key=lambda check: check["bucket"] != "pass")
        return {
            f"{check['name']} {check.get('link', '')}".strip(): _OUTCOMES.get(bucket, "pending")
            for check in found
            if (bucket := check["bucket"]) != "skipping"
        }

    def merge(self, pull: str, method: str, head: str) -> None:
        self._gh("pr", "merge", pull, f"--{method}", "--match-head-commit", head).checked()

    def close_issue(self, issue: str, comment: str) -> None:
        self._gh("issue", "close", issue, "--reason", "completed", "--comment", comment).checked()

    def _json(self, *args: str) -> Any:
        return _parsed(self._gh(*args))

    def _gh(self, *args: str) -> Ran:
        # In a fork, gh would otherwise choose the upstream repository.
        named = _ON_GITHUB.search(self._repository.url)
        env = {"GH_REPO": f"github.com/{named[1]}"} if named else {}
        return run(["gh", *args], self._repository.root, self._repository.timeout, env=env)


def _parsed(ran: Ran) -> Any:
    try:
        return json.loads(
            (ran.checked(_SIGN_IN) if ran.code == _NOT_SIGNED_IN else ran.checked()).text
        )
    except ValueError:
        raise BrainError(f"`{ran.name}` did not print JSON.", "Update gh, then resume.") from None


def promise(issue: str, *, can_close: bool) -> str:
    """What a person is told of the linked issue before a merge."""
    if can_close:
        return f"Issue #{issue} will be closed."
    return f"Issue #{issue} is left for you to close: that takes gh and a GitHub remote."
