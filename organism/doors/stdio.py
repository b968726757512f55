"""Keep stdin and stdout for a protocol alone."""

import os
import sys
from typing import BinaryIO


def claim() -> tuple[BinaryIO, BinaryIO]:
    """The wire's two ends. From now on, agents and their subprocesses read nothing from stdin,
    and what they print goes to stderr. This is never undone: a cancelled run may outlive a server.
    """
    sys.stdout.flush()
    incoming, outgoing = os.dup(0), os.dup(1)  # No subprocess inherits a duplicate.
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb")
