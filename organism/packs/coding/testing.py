"""A repository's test command: finding it, telling whether a change altered it, and running it."""

import json
import os
import re
import shutil
import sys
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from organism.packs.coding import commands
from organism.packs.coding.clone import Clone
from organism.packs.coding.diff import FileDiff
from organism.packs.coding.records import TestRun
from organism.packs.coding.rules import is_test

_BY_FILE = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "gradlew": "./gradlew test",
    "pom.xml": "mvn -q test",
    "mix.exs": "mix test",
    ".rspec": "bundle exec rspec",
}
# A new worktree has no node_modules.
_NODE = {
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile && pnpm test",
    "yarn.lock": "yarn install --frozen-lockfile && yarn test",
    "package-lock.json": "npm ci && npm test",
}
# By a word of the command, the files that say what it runs.
_READS = {
    "make": r"(?:GNU)?[Mm]akefile",
    "just": r"[Jj]ustfile",
    "tox": r"tox\.(?:ini|toml)",
    "nox": r"noxfile\.py",
    "npm|pnpm|yarn|npx|bun": r"(?:jest|vitest)\.config\.\w+|\.mocharc\.\w+",
}
_PYTEST_HOOK = re.compile(
    r"\bcollect_ignore"
    r"|def pytest_(?:ignore_collect|collection|runtest|sessionfinish|pyfunc|cmdline)"
)
_RAN_NONE = re.compile(r"(?m)^(?:=* ?no tests ran\b|Ran 0 tests\b|No tests found\b|[#ℹ] tests 0$)")


def command(clone: Clone, commit: str) -> str | None:
    """The declared one, else what the commit's files call for. No text of theirs is in it."""
    if clone.settings.test is not None:
        return clone.settings.test.strip() or None
    files = clone.files(commit)
    if "Makefile" in files and re.search(
        r"(?m)^test\s*:(?!=)", clone.text(commit, "Makefile") or ""
    ):
        return "make test"
    script = _setting(clone, commit, "package.json") if "package.json" in files else None
    if script and script.get("test") and "no test specified" not in str(script["test"]):
        return next((run for lock, run in _NODE.items() if lock in files), "npm test")
    if named := next((run for file, run in _BY_FILE.items() if file in files), None):
        return named
    python = sorted(path for path in files if re.search(r"(?:^|/)test_\w*\.py$|_test\.py$", path))
    if not python:
        return None
    lacks_pytest = not shutil.which("pytest", path=_path(clone))
    if lacks_pytest and "unittest" in (clone.text(commit, python[0]) or ""):
        apart = python[0].startswith("tests/") and "tests/__init__.py" not in files
        return "python3 -m unittest discover" + " -s tests" * apart
    return "pytest -q"


def altered(clone: Clone, run: str, fork: str, commit: str, files: Sequence[FileDiff]) -> list[str]:
    """The changed files that decide what the command runs."""
    words = {os.path.normpath(word) for word in re.findall(r"[\w./-]+", run)}
    words |= {f"{module}.py" for module in re.findall(r"-m (\w+)", run)}
    patterns = [names for word, names in _READS.items() if words & {*word.split("|")}]
    found = []
    for file in files:
        name = PurePosixPath(file.path).name
        # To add a test to a file of tests that the command names is what a change should do.
        named = {file.path, file.before} & words and not re.match(r"test_|.*[._]test\.", name)
        if (
            (named and not (is_test(file.path) and file.path.endswith(".py")))
            or any(re.fullmatch(pattern, name) for pattern in patterns)
            or (name == "conftest.py" and _PYTEST_HOOK.search(file.added))
            or _setting(clone, fork, file.path) != _setting(clone, commit, file.path)
        ):
            found.append(file.path)
    return found


def run(clone: Clone, started: TestRun, folder: Path) -> TestRun:
    ended = commands.run(
        started.command, folder, clone.settings.test_seconds, env=environment(clone, folder)
    )
    if ended.code is None:
        outcome = "timed out"
    elif ended.code in commands.CANNOT_RUN:
        outcome = "could not run"
    elif ended.code in (0, 5) and _RAN_NONE.search(commands.last_lines(ended.output, 10)):
        outcome = "none"
    else:
        outcome = "failed" if ended.code else "passed"
    return started.model_copy(update={"outcome": outcome, "output": ended.output})


def environment(clone: Clone, folder: Path) -> dict[str, str]:
    """The checkout's tools, but not its code, which an editable install would give."""
    own = [str(each) for each in (folder, folder / "src") if each.is_dir() and _harmless(each)]
    modules = filter(None, [*own, os.environ.get("PYTHONPATH")])
    # Bytecode is taken as fresh after an edit of the same length within the same second.
    return {"PATH": _path(clone), "PYTHONPATH": ":".join(modules), "PYTHONDONTWRITEBYTECODE": "1"}


def _harmless(folder: Path) -> bool:
    """On PYTHONPATH, a types.py of its own would keep Python from starting."""
    return sys.stdlib_module_names.isdisjoint(file.stem for file in folder.glob("*.py"))


def _path(clone: Clone) -> str:
    tools = [clone.root / name / "bin" for name in (".venv", "venv")]
    return ":".join([*(str(each) for each in tools if each.is_dir()), os.environ.get("PATH", "")])


def _setting(clone: Clone, commit: str, path: str) -> Any:
    """The part of a file of settings that bears on the tests. None for any other file."""
    with suppress(ValueError, AttributeError):
        match PurePosixPath(path).name:
            case "package.json":
                found = json.loads(clone.text(commit, path) or "{}")
                scripts = {k: v for k, v in found.get("scripts", {}).items() if "test" in k}
                return scripts | {"jest": found.get("jest")}
            case "pyproject.toml":
                return tomllib.loads(clone.text(commit, path) or "").get("tool", {}).get("pytest")
            case "pytest.ini" | ".pytest.ini" | "pytest.toml" | "setup.cfg" | "tox.ini":
                text = clone.text(commit, path) or ""
                return re.findall(r"(?ms)^\[(?:tool:)?pytest\](.*?)\s*(?=^\[|\Z)", text)
    return None
