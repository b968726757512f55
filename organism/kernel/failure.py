"""Turn any exception into an error that a user can act on."""

import errno

from organism.errors import BrainError
from organism.kernel.entries import Agent

_MENDS = {
    errno.ENOSPC: "Free some disk space, then go on.",
    errno.EDQUOT: "Free some disk space, then go on.",
    errno.EACCES: "Check its permissions.",
    errno.EROFS: "Use a workspace on a writable disk.",
}


def as_brain_error(error: BaseException, agent: Agent | None = None) -> BrainError:
    if isinstance(error, BrainError):
        return error
    if isinstance(error, OSError) and error.strerror:
        place = f": {error.filename}" if error.filename else ""
        told = BrainError(f"{error.strerror}{place}.", _MENDS.get(error.errno or 0, ""))
    elif agent:
        from organism.kernel.loader import describe  # pydantic: too slow for `brain --help`

        told = BrainError(f"{agent.name} failed: {describe(error, agent)}.", "--debug shows more.")
    else:
        told = BrainError(f"Unexpected {type(error).__name__}: {error}.", "--debug shows more.")
    told.__cause__ = error
    return told
