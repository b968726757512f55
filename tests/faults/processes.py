"""Run `brain` in a fork of this process, which starts at once and can be killed or capped."""

import io
import os
import signal
import traceback
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from organism.doors.cli.main import main
from tests.conftest import Outcome

_PATIENCE_SECONDS = 120


def here(*args):
    """Run it in this process, which leaves later forks warm."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", io.StringIO()):
        code = main([str(arg) for arg in args])
    return Outcome(code, *(stream.buffer.getvalue().decode() for stream in (out, err)))


class Fork:
    """`prepare` is called in the child first. What it returns, if anything, is called last."""

    def __init__(self, *args, prepare=lambda: None):
        # A pipe, since a cap on the size of files would cut the report short.
        self._report, theirs = os.pipe()
        self._pid = os.fork()
        if self._pid:
            os.close(theirs)
            return
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(_PATIENCE_SECONDS)
            finish = prepare()
            outcome = here(*args)
            if finish:
                finish()
        except BaseException:
            outcome = Outcome(99, "", traceback.format_exc())
        try:
            with os.fdopen(theirs, "w", encoding="utf-8") as report:
                report.write(f"{outcome.out}\0{outcome.err}")
        finally:
            os._exit(outcome.code)

    def wait(self):
        """A child that a signal ended has that signal's number, negated, as its code."""
        with os.fdopen(self._report, encoding="utf-8") as report:
            out, _, err = report.read().partition("\0")
        return Outcome(os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1]), out, err)
