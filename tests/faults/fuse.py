"""Count a process's effects, and send it SIGKILL just before a chosen one."""

import mmap
import os
import signal
import sqlite3
import struct
import sys

_EFFECTS = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "subprocess.Popen", "socket.connect")
_MODEL = os.path.join("kernel", "model", "caller.py")  # noqa: PTH118
_FORMAT = "q?"


class Fuse:
    """An effect is an SQL statement, a change to a file, a new process or a connection.

    Make it in the parent and `light` it in the fork: they share its memory.
    """

    def __init__(self, length=None):
        self._length = length
        self._shared = mmap.mmap(-1, struct.calcsize(_FORMAT))

    @property
    def effects(self):
        return struct.unpack_from(_FORMAT, self._shared)[0]

    @property
    def within_a_call(self):
        """Whether the kill fell between a model call's request and the keeping of its reply."""
        return struct.unpack_from(_FORMAT, self._shared)[1]

    def light(self):
        connect = sqlite3.connect

        def traced(*args, **kwargs):
            db = connect(*args, **kwargs)
            db.set_trace_callback(self._statement)
            return db

        sqlite3.connect = traced
        sys.addaudithook(self._audited)

    def _statement(self, sql):
        # A kill before a read is a kill after the last write. `--` marks FTS5's inner statements.
        if not sql.lstrip().startswith(("SELECT", "WITH", "--")):
            self._burn(kept=sql == "PRAGMA synchronous = NORMAL")

    def _audited(self, event, args):
        if event in _EFFECTS or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)):
            self._burn()

    def _burn(self, kept=False):
        count = self.effects + 1
        last = count == self._length
        struct.pack_into(_FORMAT, self._shared, 0, count, last and not kept and _calling())
        if last:
            os.kill(os.getpid(), signal.SIGKILL)


def _calling():
    frame = sys._getframe()
    while frame and not frame.f_code.co_filename.endswith(_MODEL):
        frame = frame.f_back
    return frame is not None
