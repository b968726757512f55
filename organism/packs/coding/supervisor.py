"""A program that runs one shell command, and sees to it that no child of it outlives the run.

The job is the first line of stdin. When stdin closes, because the caller is done or was killed,
or when the command ends, every process under this one is stopped.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from select import select

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_SECONDS_TO_TIDY_UP = 2


def main() -> int:
    job = json.loads(sys.stdin.readline())
    if sys.platform == "linux":  # A daemon then becomes this process's child, and not init's.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with Path(job["stdin"] or os.devnull).open("rb") as stdin:
        command = subprocess.Popen(
            job["command"], shell=True, cwd=job["cwd"], env=job["env"], stdin=stdin, process_group=0
        )
    while command.poll() is None and not select([sys.stdin], [], [], 0.02)[0]:
        pass
    # The first lets git drop its locks. The last catches what was started during the second.
    for way in (signal.SIGTERM, signal.SIGKILL, signal.SIGKILL):
        left = psutil.Process().children(recursive=True)
        with suppress(OSError):
            os.killpg(command.pid, way)
        for each in left:
            with suppress(psutil.Error):
                each.send_signal(way)
        psutil.wait_procs(left, _SECONDS_TO_TIDY_UP)
    code = command.returncode
    return 1 if code is None else code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main())
