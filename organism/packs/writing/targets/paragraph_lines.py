"""Put each paragraph on one line, for a renderer that breaks wherever the text does."""

from unicodedata import east_asian_width

from organism.text.render_parser import parser


def unwrapped(markdown: str) -> str:
    """A break that was asked for, by two spaces or a backslash, stays."""
    lines: list[str | None] = [*markdown.split("\n")]
    for token in parser().parse(markdown):
        # In TeX a `%` runs to the end of its line.
        if token.type != "inline" or not token.map or "$$" in token.content:
            continue
        parts = token.content.split("\n")
        first = token.map[1] - len(parts)
        for number in reversed(range(1, len(parts))):
            above, below = lines[first + number - 1] or "", lines[first + number] or ""
            # Without its quotation marks and its indent, and with what has been joined to it.
            start = below.find(parts[number].strip())
            if start >= 0 and not above.endswith(("  ", "\\", "<br>", "<br/>", "<br />")):
                lines[first + number - 1] = _joined(above.rstrip(), below[start:])
                lines[first + number] = None
    return "\n".join(line for line in lines if line is not None)


def _joined(above: str, below: str) -> str:
    """Chinese and Japanese have no spaces between words. Korean, as wide, does."""
    edge = above[-1:] + below[:1]
    unspaced = all(east_asian_width(each) in "WF" and not "가" <= each <= "힣" for each in edge)
    return above + " " * (not unspaced) + below
