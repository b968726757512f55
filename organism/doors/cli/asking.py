"""Put a checkpoint to the person at the terminal. Meanwhile the run is parked, and not held."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from organism.disk.files import read_text
from organism.doors.cli import output
from organism.errors import InputError
from organism.kernel import answers
from organism.kernel.contract import Checkpoint


def ask(checkpoint: Checkpoint) -> str | None:
    """The answer, or None to leave the run parked."""
    editable = checkpoint.file if checkpoint.editable else None
    choices = [*checkpoint.options, *(["edit"] if editable else []), "later"]
    hint = f"[{', '.join(choices)}]" if checkpoint.options else ""
    if editable:
        _show(editable)
    while True:
        output.notice(f"{checkpoint.question} {hint}".rstrip() + " ", "bold", end="")
        if not (line := sys.stdin.readline()):
            output.notice("")
            return None
        typed = line.strip()
        if checkpoint.options and typed.lower() in ("l", "later"):
            return None
        if editable and typed.lower() in ("e", "edit"):
            if _edit(editable):
                _show(editable)
        elif editable and not typed:
            return checkpoint.options[0]
        elif typed:
            try:
                return answers.match(checkpoint, answers.Reply(typed))
            except InputError as error:
                output.notice(error.mend)


def _show(file: Path) -> None:
    output.notice(f"\n{file}", "bold")
    try:
        output.notice(f"\n{output.wrapped(read_text(file).rstrip())}\n")
    except InputError as error:
        output.notice(str(error), "red")


def _edit(file: Path) -> bool:
    """Whether the editor started."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        subprocess.run([*shlex.split(editor), str(file)], check=False)
    except (OSError, ValueError) as error:
        mend = "Set $EDITOR, or edit the file in another window and then answer."
        output.notice(f"Cannot start {editor}: {error}. {mend}", "red")
        return False
    return True
