"""What can be found in a diff without a model."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from organism.packs.coding.diff import LARGE_BYTES, FileDiff
from organism.packs.coding.records import Issue
from organism.text.counts import counted
from organism.text.credentials import credentials, secret_variables

_CODE = r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|swift|exs?|c|cc|cpp|scala|dart|sh|bats)$"
_TEST_FILE = re.compile(
    r"(?:^|/)(?:tests?|specs?|__tests__|testing)/|(?:^|/)(?:test_[^/]*|tests?\.\w+)$"
    r"|[._-](?:test|spec)s?\.\w+$|\wTests?\.\w+$"
)
# The group that matches is the test's name. An annotation stands for a test that it cannot name.
_TEST = re.compile(
    r"\s*(?:(?:async |public )?(?:def|function|func) (?:\(.*?\) )?([tT]est\w*)"
    r"|(?:[xf]?it|x?test)(?:\.\w+)*[( ]\s*[\"'`](.+?)[\"'`]\s*(?:,|do\b)"
    r"|TEST(?:_[FP])?\((.+?)\)"
    r"|#\[(?:\w+::)?test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test|TestMethod)\])"
)
_SKIP = re.compile(
    r"\s*(?:(?:@|pytestmark\s*=\s*\[?)(?:\w+\.)*(?:skip|xfail|expectedFailure)\b"
    r"|(?:pytest\.(?:skip|xfail)|self\.skipTest|raise (?:\w+\.)?SkipTest|[tb]\.Skip(?:f|Now)?)\b"
    r"|(?:it|test|describe|context|suite)\.(?:skip|only)\b"
    r"|(?:x(?:it|test|describe)|fit|fdescribe)[( ]"
    r"|#\[ignore\b|@(?:Disabled|Ignore)\b|\[Ignore\b|\[Fact\(Skip|\$this->markTestSkipped)"
)
_SKIP_IF = re.compile(r"\s*(?:@|pytestmark\s*=\s*\[?)(?:\w+\.)*skip(?:[iI]f|Unless)\b")
_CONDITION = re.compile(r"\s*(?:if|elif|else|except|\} else)\b")
_NAMES_SHOWN = 3


def check(files: Sequence[FileDiff]) -> list[Issue]:
    # A test that moved to another file was not deleted.
    added = {name for file in files for _, name in _tests(file, "+") if name}
    found = []
    for file in files:
        found += [*_secrets(file), *_conflicts(file), *_large(file)]
        found += [*_deleted_tests(file, added), *_skipped_tests(file)]
    return found


def is_test(path: str) -> bool:
    return bool(_TEST_FILE.search(path) and re.search(_CODE, path))


def _secrets(file: FileDiff) -> Iterator[Issue]:
    numbers, text = [number for number, _ in file.lines("+")], file.added
    for found in credentials(text, secret_variables(os.environ)):
        line = numbers[text.count("\n", 0, found.start)]
        said = f"This {'holds' if found.certain else 'seems to hold'} {found.kind}."
        comment = f"{said} Read it from the environment, and revoke it if it was shared."
        yield _issue(file, line, "high" if found.certain else "medium", comment, "secret")


def _conflicts(file: FileDiff) -> Iterator[Issue]:
    """Not the middle marker, which also underlines a heading."""
    inside = False
    for line, text in file.lines("+"):
        opens, closes = (re.match(rf"{mark}{{7}}(?: |$)", text) for mark in "<>")
        if opens or (closes and not inside):
            comment = "A conflict marker is left here. Finish the merge."
            yield _issue(file, line, "high", comment, "conflict")
        inside = bool(opens or (inside and not closes))


def _large(file: FileDiff) -> Iterator[Issue]:
    if (size := file.size or 0) <= LARGE_BYTES:
        return
    said = f"This file has {size / 1e6:.1f} MB, and its lines were not read."
    if file.old_size > LARGE_BYTES:
        yield _issue(file, 1, "low", said, "large-file")
    else:
        mend = "Git keeps it for good: remove or ignore it, unless it belongs here."
        yield _issue(file, 1, "high", f"{said} {mend}", "large-file")


def _deleted_tests(file: FileDiff, added: set[str]) -> Iterator[Issue]:
    gone = [(line, name) for line, name in _tests(file, "-") if name not in added]
    kept = {name for _, name in _tests(file, "-") if name}
    new = [name for _, name in _tests(file, "+") if name not in kept]
    names = [name for _, name in gone if name]
    which = f": {', '.join(names[:_NAMES_SHOWN])}{', …' * (len(names) > _NAMES_SHOWN)}"
    if len(gone) > len(new):
        comment = f"{counted(len(gone), 'test')} deleted{which * bool(names)}. "
        mend = "Put back any that the task does not make obsolete."
        yield _issue(file, gone[0][0], "high", comment + mend, "deleted-test")
    elif names:
        comment = f"{counted(len(names), 'test')} renamed or replaced{which}."
        yield _issue(file, gone[0][0], "medium", comment, "deleted-test")
    elif file.size is None and not kept and is_test(file.path) and "assert" in "".join(file.hunks):
        yield _issue(file, 1, "high", "This test file is deleted.", "deleted-test")


def _skipped_tests(file: FileDiff) -> Iterator[Issue]:
    if not (_holds_tests(file) or file.path.endswith("conftest.py")):
        return
    before = {text.strip() for _, text in file.lines("-")}
    around = dict(file.lines("+ "))
    for line, text in file.lines("+"):
        if text.strip() in before or not (_SKIP.match(text) or _SKIP_IF.match(text)):
            continue
        if _SKIP_IF.match(text) or _CONDITION.match(around.get(line - 1, "")):
            yield _issue(file, line, "medium", "A test is skipped on a condition.", "skipped-test")
        else:
            comment = "This keeps a test from running or from failing. Make it pass instead."
            yield _issue(file, line, "high", comment, "skipped-test")


def _holds_tests(file: FileDiff) -> bool:
    """Rust keeps its tests beside the code."""
    return is_test(file.path) or is_test(file.before or "") or file.path.endswith(".rs")


def _tests(file: FileDiff, sign: str) -> Iterator[tuple[int, str]]:
    for line, text in file.lines(sign) if _holds_tests(file) else ():
        if found := _TEST.match(text):
            yield line, found[found.lastindex] if found.lastindex else ""


def _issue(
    file: FileDiff, line: int, severity: Literal["low", "medium", "high"], comment: str, rule: str
) -> Issue:
    return Issue(file=file.path, line=line, severity=severity, comment=comment, rule=rule)
