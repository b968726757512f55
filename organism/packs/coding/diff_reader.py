"""The reader `code-diff`. A run keeps what a reader returns, so the secrets are hidden here."""

import os
from dataclasses import replace
from pathlib import Path

from organism import InputError, Record
from organism.git.repository import Repository
from organism.packs.coding import diff, rules
from organism.packs.coding.diff import FileDiff
from organism.packs.coding.records import Issue
from organism.text.credentials import credentials, secret_variables

_SECONDS = 120
_NAMES = ("main", "master", "trunk", "develop")
_USUAL_BASES = ("origin/HEAD", *(f"origin/{name}" for name in _NAMES), *_NAMES, "HEAD")


class Wanted(Record):
    folder: str
    base: str | None = None
    commit: str | None = None
    """By default, the files on disk."""


class Changes(Record):
    base: str
    files: list[FileDiff]
    issues: list[Issue]

    def patch(self) -> str:
        parts = []
        for file in self.files:
            old = f"a/{file.before}" if file.before else os.devnull
            new = os.devnull if file.size is None else f"b/{file.path}"
            parts += [f"diff --git a/{file.before or file.path} b/{file.path}"]
            parts += [f"--- {old}", f"+++ {new}", *file.hunks]
        return "\n".join([*parts, ""])


def read(argument: str) -> str:
    return changes(Wanted.model_validate_json(argument)).model_dump_json()


def changes(wanted: Wanted) -> Changes:
    folder = Path(wanted.folder)
    top = folder.is_dir() and Repository(folder, "", _SECONDS).attempt(
        "rev-parse", "--show-toplevel"
    )
    if not top or top.code:
        why = f" {top.said}" if top and "not a git repository" not in top.said else ""
        raise InputError(f"{folder} is not a folder of a git checkout.{why}", "Name one that is.")
    repository = Repository(Path(top.text), "", _SECONDS)
    name, fork = _fork(repository, wanted)
    files = diff.between(repository, fork, wanted.commit)
    return Changes(base=name, files=[*map(_hidden, files)], issues=rules.check(files))


def _fork(repository: Repository, wanted: Wanted) -> tuple[str, str]:
    """The base's name, and the commit at which the work left it."""
    for name in [wanted.base] if wanted.base else _USUAL_BASES:
        found = repository.attempt("merge-base", "--end-of-options", name, wanted.commit or "HEAD")
        if not found.code:
            return name, found.text
    if wanted.base:
        cause = f"{wanted.base!r} is no branch or commit that shares a history with this checkout."
        raise InputError(cause, "Give --base one that `git log` knows.")
    return "nothing", repository.git("hash-object", "-t", "tree", "--stdin")


def _hidden(file: FileDiff) -> FileDiff:
    """Every line keeps its sign and its place, also where a key takes several."""
    text = "\n".join(line[1:] for line in file.hunks)
    for found in reversed(credentials(text, secret_variables(os.environ))):
        breaks = "\n" * text.count("\n", found.start, found.end)
        text = f"{text[: found.start]}[hidden]{breaks}{text[found.end :]}"
    lines = zip(file.hunks, text.split("\n"), strict=False)
    return replace(file, hunks=[line[:1] + rest for line, rest in lines])
