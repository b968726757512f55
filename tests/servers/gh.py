"""A stand-in for `gh`, run as a program. It keeps its state in a file, and really merges.

It holds gh's traps: `pr checks --json` exits 0 whatever the checks say and 1 if there are none, a
merge may only be queued, closing a closed issue exits 0, and `pr edit` fails as Debian's does.
"""

import json
import os
import sys

HOST = "https://github.example/writer/blog"


def main(file, noun, verb, *args):
    with open(file) as stored:  # noqa: PTH123  pathlib would double this program's start-up.
        state = json.load(stored)
    command, args = ("api", (verb, *args)) if noun == "api" else (f"{noun} {verb}", args)
    if not state["signed_in"]:
        print("To get started with GitHub CLI, please run:  gh auth login", file=sys.stderr)
        return 4
    if state["fail"] == command:
        sys.exit("HTTP 502: Bad Gateway")
    code = COMMANDS[command](state, args, dict(zip(args, [*args[1:], None], strict=True)))
    if lost := state["lose"] == command:
        state["lose"] = None
    with open(file, "w") as stored:  # noqa: PTH123
        json.dump(state, stored)
    return "error connecting to api.github.example" if lost else code


def git(state, *args):
    import subprocess

    command = ["git", "-c", "user.name=Forge", "-c", "user.email=forge@example.org", *args]
    return subprocess.run(
        command, cwd=state["remote"], capture_output=True, text=True
    ).stdout.strip()


def pull(state, args):
    return next(each for each in state["pulls"] if each["url"] == args[0])


def head(state, found):
    if found["state"] != "OPEN":
        return found["headRefOid"]
    with open(f"{state['remote']}/refs/heads/{found['head']}") as ref:  # noqa: PTH123
        return ref.read().strip()


def pr_list(state, args, flags):
    wanted = [
        {name: each[name] for name in flags["--json"].split(",")}
        for each in state["pulls"]
        if flags.get("--head", each["head"]) == each["head"]
        and flags.get("--state", "open").upper() in ("ALL", each["state"])
    ]
    print(json.dumps(wanted))


def pr_create(state, args, flags):
    if any(each["head"] == flags["--head"] and each["state"] == "OPEN" for each in state["pulls"]):
        sys.exit(f'a pull request for branch "{flags["--head"]}" already exists')
    number = len(state["pulls"]) + 1
    made = {name: flags[f"--{name}"] for name in ("head", "base", "title", "body")}
    made |= {"number": number, "url": f"{HOST}/pull/{number}", "state": "OPEN", "mergedAt": None}
    made["headRefOid"] = head(state, made)
    state["pulls"].append(made)
    print(made["url"])


def pr_edit(state, args, flags):
    sys.exit("GraphQL: Projects (classic) is being deprecated (repository.pullRequest)")


def api(state, args, flags):
    path, _, number = args[0].rpartition("/")
    if (path, flags.get("-X")) != ("repos/{owner}/{repo}/pulls", "PATCH"):
        sys.exit("gh: Not Found (HTTP 404)")
    fields = [value.split("=", 1) for at, value in enumerate(args[1:]) if args[at] == "-f"]
    state["pulls"][int(number) - 1].update(fields)


def pr_view(state, args, flags):
    found = pull(state, args)
    found["headRefOid"] = head(state, found)
    print(json.dumps({name: found[name] for name in flags["--json"].split(",")}))


def pr_checks(state, args, flags):
    if state["old"] and "--json" in flags:
        sys.exit("unknown flag: --json")
    if not (checks := state["checks"]):
        sys.exit(f"no checks reported on the '{pull(state, args)['head']}' branch")
    rows = [{"name": name, "bucket": each, "link": f"{HOST}/runs"} for name, each in checks.items()]
    if "--json" in flags:
        return print(json.dumps(rows))
    print("\n".join(f"{row['name']}\t{row['bucket']}\t5s\t{row['link']}" for row in rows))
    return 1 if "fail" in checks.values() else 8 if "pending" in checks.values() else 0


def pr_merge(state, args, flags):
    found = pull(state, args)
    if not {"--squash", "--merge", "--rebase"} & set(args):
        sys.exit("--merge, --rebase, or --squash required when not running interactively")
    tip = head(state, found)
    if flags.get("--match-head-commit", tip) != tip:
        sys.exit("GraphQL: Head branch was modified. Review and try the merge again.")
    state["pinned"] = flags.get("--match-head-commit")
    if state["queue"] or found["state"] == "MERGED":
        return
    tree = git(state, "merge-tree", "--write-tree", found["base"], tip)
    if "\n" in tree:
        sys.exit("Pull request is not mergeable: the merge commit cannot be cleanly created.")
    parents = ["-p", found["base"], *(["-p", tip] if "--merge" in args else [])]
    commit = git(state, "commit-tree", tree, *parents, "-m", found["title"])
    git(state, "update-ref", f"refs/heads/{found['base']}", commit)
    found.update(state="MERGED", mergedAt="2026-01-01T00:00:00Z", headRefOid=tip)


def issue_close(state, args, flags):
    if flags.get("--reason") not in (None, "completed", "not planned"):
        sys.exit("invalid argument for --reason")
    state["closed"].setdefault(args[0], flags.get("--comment"))


COMMANDS = {
    each.__name__.replace("_", " "): each
    for each in (pr_list, pr_create, pr_edit, pr_view, pr_checks, pr_merge, issue_close, api)
}


class Gh:
    """Puts the program in `folder`. Read its state by key, and change it with `set`."""

    def __init__(self, folder, remote):
        self._file = folder / "gh.json"
        state = {"remote": str(remote), "pulls": [], "closed": {}, "checks": {"build": "pass"}}
        state |= {"signed_in": True, **dict.fromkeys(("fail", "lose", "queue", "old", "pinned"))}
        self._file.write_text(json.dumps(state))
        words = (sys.executable, "-IS", __file__, self._file)
        (folder / "gh").write_text(f'#!/bin/sh\nexec {" ".join(map(_quoted, words))} "$@"\n')
        (folder / "gh").chmod(0o755)

    def __getitem__(self, name):
        return json.loads(self._file.read_text())[name]

    def set(self, **changes):
        self._file.write_text(json.dumps(json.loads(self._file.read_text()) | changes))


def _quoted(word):
    return "'" + os.fspath(word).replace("'", "'\\''") + "'"


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
