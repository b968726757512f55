"""Run a command that the user declared in brain.toml, within its time."""

import os
import re
import signal
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from organism.disk.files import full_path
from organism.errors import BrainError
from organism.text.credentials import redact, secret_variables

if TYPE_CHECKING:
    from organism.settings import CommandSettings

_KEPT_BYTES = 20_000
CANNOT_RUN = (126, 127)
_TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f]")


@dataclass(frozen=True)
class Finished:
    code: int
    output: str
    """The end of what it printed, on either stream, without credentials."""


def run_declared(
    name: str, command: "CommandSettings", root: Path, article: Path | None = None
) -> Finished:
    """Raises BrainError if it could not start or did not end, so that its result is unknown."""
    folder = full_path(command.folder, root)
    nested, here = os.environ.get("BRAIN_COMMANDS", "").split("\n"), f"{root}:{name}"
    if here in nested:
        raise BrainError(f"The command {name} starts itself.", "Take `brain` out of its `run`.")
    # The article's path goes in a variable, so that a file's name is never read as shell.
    own = {"BRAIN_ARTICLE": str(article or ""), "BRAIN_COMMANDS": "\n".join([*nested, here])}
    # A file, since a pipe would be held open by any child that outlives the shell.
    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                command.run,
                shell=True,
                cwd=folder,
                env=os.environ | own,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            cause = f"The command {name} could not start in {folder}: "
            cause += f"{getattr(error, 'strerror', None) or error}."
            raise BrainError(cause, f"Correct [commands.{name}] in brain.toml.") from error
        try:
            code = process.wait(command.timeout_seconds)
        except subprocess.TimeoutExpired:
            cause = f"The command {name} was stopped after {command.timeout_seconds:g} seconds."
            raise BrainError(cause, f"Raise `timeout_seconds` in [commands.{name}].") from None
        finally:
            if process.returncode is None:
                _kill(process)
        start = log.seek(max(0, log.seek(0, os.SEEK_END) - _KEPT_BYTES))
        output = readable(log.read(), cut=start > 0)
    if code in CANNOT_RUN:
        cause = f"The command {name} could not run: {output[-300:] or f'exit {code}'}."
        raise BrainError(cause, f"Install what it needs, or correct [commands.{name}].")
    return Finished(code, output)


def readable(printed: bytes, *, cut: bool) -> str:
    """What a program printed, without terminal codes or credentials. `cut` if its start is lost."""
    output = _TERMINAL_CODES.sub("", printed.decode(errors="replace"))
    if cut:  # The cut may have gone through a key, which would then not be recognised.
        output = "…" + re.sub(r"\A\S*", "", output)
    return redact(output, secret_variables(os.environ)).strip()


def _kill(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
