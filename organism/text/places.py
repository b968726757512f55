"""Where a passage stands in its note. A note that has pages has no lines that a reader can find."""


def spelled(lines: tuple[int, int], page: int | None) -> str:
    """For prose: `line 4`, `lines 4-9` or `page 2`."""
    first, last = lines
    if page:
        return f"page {page}"
    return f"lines {first}-{last}" if last > first else f"line {first}"


def located(source: str, lines: tuple[int, int], page: int | None) -> str:
    """For a terminal, which opens `a.md:4-9` on a click."""
    first, last = lines
    if page:
        return f"{source}, page {page}"
    return f"{source}:{first}-{last}" if last > first else f"{source}:{first}"
