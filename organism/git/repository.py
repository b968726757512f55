"""A person's clone and its remote. Nothing here moves its HEAD, index, files or branches."""

import shutil
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from organism.errors import InputError
from organism.git.programs import Ran, run

_NOBODY = {"NAME": "organism-brain", "EMAIL": "organism-brain@localhost"}


class Repository:
    def __init__(self, root: Path, remote: str, timeout: float) -> None:
        self.root = root
        self.remote = remote
        self.timeout = timeout

    def attempt(
        self,
        *args: str,
        at: Path | None = None,
        stdin: bytes = b"",
        env: dict[str, str] | None = None,
    ) -> Ran:
        return run(["git", *args], at or self.root, self.timeout, stdin, env)

    def git(self, *args: str, stdin: bytes = b"", env: dict[str, str] | None = None) -> str:
        return self.attempt(*args, stdin=stdin, env=env).checked().text

    @cached_property
    def url(self) -> str:
        """The remote's address, which may hold a credential: never show it."""
        if not (self.root / ".git").exists():
            cause = f"{self.root} is not the top folder of a git clone."
            raise InputError(cause, "Set `repository` in brain.toml to the clone's.")
        found = self.attempt("remote", "get-url", self.remote)
        return found.checked("Add that remote, or set `remote` in brain.toml.").text

    def branches(self) -> tuple[dict[str, str], str | None]:
        """Each branch's commit at the remote now, and which branch is its default."""
        _ = self.url
        listed = self.attempt("ls-remote", "--symref", self.remote, "HEAD", "refs/heads/*")
        mend = f"Check that `git fetch {self.remote}` works in {self.root} without a prompt."
        heads, default = {}, None
        for line in listed.checked(mend).text.splitlines():
            value, _, name = line.partition("\t")
            if value.startswith("ref: ") and name == "HEAD":
                default = value.removeprefix("ref: refs/heads/")
            elif name.startswith("refs/heads/") and not value.startswith("ref: "):
                heads[name.removeprefix("refs/heads/")] = value
        return heads, default

    def has(self, commit: str) -> bool:
        return not self.attempt("cat-file", "-e", f"{commit}^{{commit}}").code

    def fetch(self, branch: str, commit: str) -> str:
        """Get the branch's objects, if this commit is missing. No ref is written."""
        if not self.has(commit):
            quiet = ("--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")
            self.git("fetch", *quiet, self.remote, f"refs/heads/{branch}")
        return commit

    def push(self, commit: str, branch: str) -> None:
        """Never forced: if the branch has moved meanwhile, this fails and nothing is lost."""
        self.git("push", "--no-follow-tags", self.remote, f"{commit}:refs/heads/{branch}")

    def delete(self, branch: str, commit: str) -> None:
        ref = f"refs/heads/{branch}"
        lease = f"--force-with-lease={ref}:{commit}"
        self.git("push", "--no-follow-tags", lease, self.remote, f":{ref}")

    def remove_worktree(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        # Not `prune`, which would also forget the user's worktrees on a disk that is unplugged.
        self.attempt("worktree", "remove", "--force", "--force", str(folder))

    def files(self, commit: str) -> set[str]:
        return set(self.git("ls-tree", "-r", "-z", "--name-only", commit).split("\0")) - {""}

    def read(self, commit: str, path: str) -> bytes | None:
        found = self.attempt("cat-file", "--filters", f"{commit}:{path}")
        return None if found.code else found.data

    def text(self, commit: str, path: str) -> str | None:
        data = self.read(commit, path)
        return None if data is None else data.decode("utf-8-sig", "replace").replace("\r\n", "\n")

    def contains(self, commit: str, earlier: str) -> bool:
        return not self.attempt("merge-base", "--is-ancestor", earlier, commit).code

    def arrived(self, head: str, base: str) -> bool:
        """By a merge, or by a squash: then all that the branch changed is the same in the base."""
        if not self.has(head):
            return False
        if self.contains(base, head):
            return True
        ours, unlike = (
            set(self.git("diff", "-z", "--name-only", "--no-renames", span).split("\0"))
            for span in (f"{base}...{head}", f"{base}..{head}")
        )
        return not (ours & unlike) - {""}

    def commit(self, parent: str, files: Mapping[str, bytes | None], message: str) -> str:
        """A child of `parent` with these files written or removed; `parent` if nothing changes.

        It is made in an index of its own, so a kill leaves no lock and no half-written checkout.
        """
        entries = []
        for path, content in files.items():
            if content is None:
                entries.append(f"0 {'0' * len(parent)}\t{path}\0")
            else:
                blob = self.git("hash-object", "-w", "--stdin", f"--path={path}", stdin=content)
                entries.append(f"100644 {blob}\t{path}\0")
        with TemporaryDirectory() as scratch:
            index = {"GIT_INDEX_FILE": f"{scratch}/index"}
            self.git("read-tree", parent, env=index)
            listing = "".join(entries).encode()
            self.git("update-index", "-z", "--index-info", stdin=listing, env=index)
            tree = self.git("write-tree", env=index)
        if tree == self.git("rev-parse", f"{parent}^{{tree}}"):
            return parent
        signs = self.attempt("config", "--type=bool", "commit.gpgsign").text == "true"
        command = ["commit-tree", tree, "-p", parent, *["-S"] * signs]
        return self.git(*command, stdin=message.encode(), env=self.identity)

    @cached_property
    def identity(self) -> dict[str, str]:
        """Empty if git knows the user's name."""
        if not self.attempt("var", "GIT_COMMITTER_IDENT").code:
            return {}
        roles = ("AUTHOR", "COMMITTER")
        return {f"GIT_{role}_{part}": value for role in roles for part, value in _NOBODY.items()}
