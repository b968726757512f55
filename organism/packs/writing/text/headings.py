"""Lower a text's headings, so that it can stand under another heading."""

import re

from organism.text.markdown import blocks

MARGIN = re.compile(r"(?:[ \t>]|[-*+] |\d{1,9}[.)] )*")
"""The quote and list marks before a line's text."""


def under(level: int, text: str) -> str:
    """All by the same step, so that they keep their order of rank."""
    headings = [block for block in blocks(text) if block.level]
    step = level + 1 - min((each.level for each in headings), default=level + 1)
    lines = text.split("\n")
    for heading in reversed(headings) if step > 0 else ():
        (first, last), marks = heading.lines, "#" * min(heading.level + step, 6)
        if first == last:
            lines[first - 1] = re.sub("#+", marks, lines[first - 1], count=1)
        else:  # An underline can show only two levels.
            words = " ".join(MARGIN.sub("", line, count=1) for line in lines[first - 1 : last - 1])
            lines[first - 1 : last] = [f"{MARGIN.findall(lines[first - 1])[0]}{marks} {words}"]
    return "\n".join(lines)
