"""The one decision on whether a text or a file may leave. Every way out asks it as it leaves."""

from typing import Literal

Way = Literal["model", "target", "export", "backup"]

Privacy = Literal["public", "private", "withheld", "gone", "unknown"]
"""How its owner keeps it now.

`private` is in the index, but not for readers. `withheld` is marked `private: true`, excluded or
commented out. `gone` is deleted or forgotten. `unknown` is in a folder that cannot be reached.
"""

STRICTEST_FIRST: tuple[Privacy, ...] = ("withheld", "gone", "unknown", "private", "public")


def may_leave(privacy: Privacy, way: Way) -> bool:
    if way == "target":
        return privacy == "public"
    # An unplugged disk must not empty a backup, or stop work on what was already read.
    return privacy in ("public", "private", "unknown")
