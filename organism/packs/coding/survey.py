"""Where in a repository a task is likely to be done, and what the repository asks of a change."""

import re
from collections import Counter
from math import log
from pathlib import PurePosixPath

from organism.git.repository import Repository
from organism.text.analysis import terms

_MOST_TERMS = 16
_IN_THE_NAME, _IN_A_FOLDER, _SPELLED_OUT = 1.5, 0.5, 100
_HALF_WEIGHT_AT = 4
_GENERATED = re.compile(r"(?:\.lock|-lock\.\w+|\.min\.\w+|\.map|\.sum|\.svg)$")
_IDENTIFIER = re.compile(r"\b(?:\w+_\w+|[A-Za-z][a-z]+[A-Z]\w*|\w+(?=\(\)|`))", re.ASCII)
_DEFINERS = "def|class|function|func|fn|fun|struct|interface|enum|type|const"
_FOR_A_FOLDER = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_FOR_ALL = re.compile(
    r"(?:\.github/|docs/)?contributing\.\w+|\.github/copilot-instructions\.md|\.cursorrules", re.I
)


def likely_files(repository: Repository, commit: str, task: str, most: int = 8) -> list[str]:
    """Those that the task names or that define what it names, then by its rarer words."""
    files = sorted(path for path in repository.files(commit) if not _GENERATED.search(path))
    named = {word.rstrip(".") for word in re.findall(r"[\w./-]+\.\w+", task)}
    scores = {
        path: _SPELLED_OUT * float(bool({path, PurePosixPath(path).name} & named)) for path in files
    }
    identifiers = _IDENTIFIER.findall(task)[:_MOST_TERMS]
    if identifiers:
        defines = rf"({_DEFINERS}) +(\([^)]*\) +)?({'|'.join(identifiers)})([^A-Za-z0-9_]|$)"
        found = repository.attempt("grep", "-I", "-l", "-z", "-E", "-e", defines, commit).text
        homes = scores.keys() & re.findall(rf"{commit}:([^\0]+)", found)
        scores |= {path: scores[path] + _SPELLED_OUT / len(homes) ** 2 for path in homes}
    # A stem such as "happi" is found in "happy" without its last letter.
    stems = (term.removesuffix("i") if len(term) > 4 else term for term in terms(task))
    wanted = dict.fromkeys(each.lower() for each in (*identifiers, *stems) if len(each) > 2)
    for word in [*wanted][:_MOST_TERMS]:
        found = repository.attempt("grep", "-I", "-i", "-c", "-z", "-F", "-e", word, commit).text
        rows = re.findall(rf"{commit}:([^\0]+)\0(\d+)", found)
        lines = Counter({path: int(count) for path, count in rows})
        holders = [path for path in files if lines[path] or word in path.lower()]
        for path in holders:
            folder, _, name = path.lower().rpartition("/")
            weight = lines[path] / (lines[path] + _HALF_WEIGHT_AT)
            weight += _IN_THE_NAME * (word in name) + _IN_A_FOLDER * (word in folder)
            scores[path] += weight * log(1 + len(files) / len(holders))
    return sorted((path for path in files if scores[path]), key=lambda path: -scores[path])[:most]


def instructions(repository: Repository, commit: str, likely: list[str]) -> list[str]:
    """The pages that tell a contributor how to work there. Without any, its README."""
    files = repository.files(commit)
    folders = {PurePosixPath(), *(up for path in likely for up in PurePosixPath(path).parents)}
    found = [str(folder / name) for folder in sorted(folders) for name in _FOR_A_FOLDER]
    found = [path for path in found if path in files] + sorted(filter(_FOR_ALL.fullmatch, files))
    return found or sorted(path for path in files if re.fullmatch(r"(?i)readme(\.\w+)?", path))
