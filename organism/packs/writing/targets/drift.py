"""Tell what a target holds from what was delivered to it."""

from difflib import unified_diff
from hashlib import sha256

_MOST_LINES = 80


def difference(now: str | None, *ours: str | None) -> str | None:
    """None if the target holds nothing, or one of our texts. Else a diff from the first of them."""
    known = [_lines(text) for text in ours if text is not None]
    if now is None or _lines(now) in known:
        return None
    diff = [*unified_diff(next(iter(known), []), _lines(now), "ours", "at the target", lineterm="")]
    if len(diff) <= _MOST_LINES:
        return "\n".join(diff)
    # What would be lost matters most. The hash ties a yes to the lines that are not shown, too.
    shown = [line for line in diff if line.startswith("+")][:_MOST_LINES]
    seal = sha256(now.encode(errors="replace")).hexdigest()[:8]
    return "\n".join([*shown, f"… and {len(diff) - len(shown)} more lines ({seal})"])


def digest(text: str) -> str:
    """The same for two texts that have no `difference`."""
    return sha256("\n".join(_lines(text)).encode(errors="replace")).hexdigest()[:16]


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.strip().splitlines()]
