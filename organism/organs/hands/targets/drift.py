"""Tell what a target holds from what was delivered to it."""

from difflib import unified_diff

_MOST_LINES = 80


def difference(now: str | None, *ours: str | None) -> str | None:
    """None if the target holds nothing, or one of our texts. Else a diff from the first of them."""
    known = [_lines(text) for text in ours if text is not None]
    if now is None or _lines(now) in known:
        return None
    diff = [*unified_diff(next(iter(known), []), _lines(now), "ours", "at the target", lineterm="")]
    rest = [f"… and {len(diff) - _MOST_LINES} more lines"] * (len(diff) > _MOST_LINES)
    return "\n".join([*diff[:_MOST_LINES], *rest])


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.strip().splitlines()]
