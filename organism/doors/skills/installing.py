"""Put the skills where Claude Code and Codex look, and take them away again."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from zlib import crc32

from organism.disk.files import write_atomic
from organism.doors.skills import pages
from organism.doors.skills.catalogue import HOME, Catalogue, Skill
from organism.doors.skills.stamps import read_stamp, stamped
from organism.workspace import Workspace

_CLAUDE_SKILL = ".claude/skills/{}/SKILL.md"
_CLAUDE_COMMAND = ".claude/commands/{}.md"
_CODEX_SKILL = ".agents/skills/{}/SKILL.md"
_OWN_BODY = ".agents/organism-brain/{}.md"
"""Written by release 0.1.0, and only ever removed."""
_BUILT_IN = "built-in"


@dataclass
class Installation:
    skills: list[str] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)
    kept: dict[Path, str] = field(default_factory=dict)
    """What was left as it is, and why."""


def install(root: Path, catalogue: Catalogue, workspace: Workspace, *, prune: bool) -> Installation:
    """With `prune`, the skill of a verb that has gone is removed, but not another workspace's."""
    changes, wanted = Installation(), set()
    own = f"workspace-{crc32(bytes(workspace.root)):08x}"
    for skill in catalogue.skills:
        files = dict(_files(root, skill, workspace, changes))
        wanted |= {*files}
        for file, text in files.items():
            _write(file, stamped(text, _BUILT_IN if skill.built_in else own), changes)
        if any(file.name == "SKILL.md" for file in files):
            changes.skills.append(skill.name)
    for file in _installed(root):
        stamp = read_stamp(file)
        if prune and file not in wanted and stamp and stamp.owner in (_BUILT_IN, own):
            _remove(root, file, changes)
    return changes


def remove(root: Path) -> Installation:
    changes = Installation()
    for file in _installed(root):
        _remove(root, file, changes)
    return changes


def command() -> list[str]:
    """This very `brain`, in full: an assistant's shell may have another PATH."""
    if Path(sys.prefix) == HOME / ".venv" and (launcher := HOME / "bin" / "brain").is_file():
        return [str(launcher)]  # It keeps the checkout's environment up to date.
    script = Path(sys.executable).with_name("brain")
    # -P: a folder called `organism` in the person's project must not be imported instead.
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "organism"]


def _files(
    root: Path, skill: Skill, workspace: Workspace, changes: Installation
) -> Iterator[tuple[Path, str]]:
    """The skill's files, less those of an assistant where its name is someone else's."""
    words = command()
    if workspace.named or not skill.built_in:
        words += ["--workspace", str(workspace.root)]
    how = f"Wherever this page says `brain`, run:\n\n    {shlex.join(words)}"
    whole, slash = pages.whole(skill, how), pages.slash_command(skill, how)
    # Claude Code's two go together: our skill would hide a person's command of that name.
    for group in ({_CLAUDE_SKILL: whole, _CLAUDE_COMMAND: slash}, {_CODEX_SKILL: whole}):
        files = {root / place.format(skill.name): text for place, text in group.items()}
        if theirs := next(filter(_theirs, files), None):
            changes.kept[theirs] = f"It is not ours. Use `/brain {skill.verb.name}` there."
        else:
            yield from files.items()


def _theirs(file: Path) -> bool:
    if _linked(file):
        return True
    if os.path.lexists(file):
        return read_stamp(file) is None
    folder = file.parent
    if file.name != "SKILL.md" or not folder.exists():
        return False
    return not folder.is_dir() or any(not each.name.startswith(".") for each in folder.iterdir())


def _linked(file: Path) -> bool:
    return file.name == "SKILL.md" and file.parent.is_symlink()


def _write(file: Path, text: str, changes: Installation) -> None:
    stamp = read_stamp(file)
    if stamp and stamp.edited:
        changes.kept[file] = "You have edited it. For a fresh one, delete it and install again."
    elif stamp and stamp.text == text:
        changes.unchanged.append(file)
    else:
        write_atomic(file, text)
        changes.written.append(file)


def _installed(root: Path) -> list[Path]:
    places = (_CLAUDE_SKILL, _CLAUDE_COMMAND, _CODEX_SKILL, _OWN_BODY)
    found = (file for place in places for file in root.glob(place.format("*")))
    return sorted(file for file in found if not _linked(file))


def _remove(root: Path, file: Path, changes: Installation) -> None:
    if not (stamp := read_stamp(file)):
        return
    if stamp.edited:
        changes.kept[file] = "You have edited it, so it is yours to delete."
        return
    file.unlink()
    changes.removed.append(file)
    with suppress(OSError):  # A folder that holds anything else stays.
        for folder in file.relative_to(root).parents[:-1]:
            (root / folder).rmdir()
