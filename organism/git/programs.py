"""Run git and gh so that they never prompt, and never hang."""

import os
import re
import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from organism.errors import BrainError, InputError

_QUIET = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_OPTIONAL_LOCKS": "0",
    "GH_PROMPT_DISABLED": "1",
    "GH_NO_UPDATE_NOTIFIER": "1",
    "NO_COLOR": "1",
}
# A git hook sets the first of these, and they would aim every command at its repository.
_DROPPED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_DROPPED_FOR_GH = ("GH_REPO", "GH_FORCE_TTY", "CLICOLOR_FORCE")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+@")


@dataclass(frozen=True)
class Ran:
    name: str
    code: int
    data: bytes
    said: str
    """Its stderr, without the credentials that a remote's address may hold."""

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace").strip()

    def checked(self, mend: str = "Mend that, then resume.") -> "Ran":
        if self.code:
            raise BrainError(f"`{self.name}` failed: {(self.said or self.text)[-600:]}", mend)
        return self


def inherited() -> dict[str, str]:
    """This process's environment, without what would aim git or gh at another repository."""
    return {k: v for k, v in os.environ.items() if k not in _DROPPED + _DROPPED_FOR_GH}


def run(
    command: list[str],
    folder: Path,
    timeout: float,
    stdin: bytes = b"",
    env: dict[str, str] | None = None,
) -> Ran:
    name = " ".join(command[: 3 if command[0] == "gh" else 2])
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=inherited() | _QUIET | (env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # No terminal for ssh to ask at, and one group to end.
        )
    except OSError as error:
        cause = f"Cannot run {command[0]} in {folder}: {error.strerror}."
        raise InputError(cause, "Check that it is installed and on PATH.") from error
    with process:
        try:
            out, err = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired:
            mend = "Check the network, or raise `timeout_seconds` in brain.toml. Then resume."
            raise BrainError(f"`{name}` did not finish in {timeout:g} seconds.", mend) from None
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
    said = _CREDENTIALS.sub("", err.decode(errors="replace"))
    return Ran(name, process.returncode, out, " ".join(said.split()))
