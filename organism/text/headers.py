"""The top of a task.md or a guideline.md: a title, then `Name: value` lines."""

import re
from collections.abc import Mapping

from organism.text.markdown import blocks, escape

# With or without a bullet or bold, and with the colon inside the bold or after it.
_HEADER = re.compile(r"(?:[-*+]\s+)?[*_]{0,2}([A-Za-z][A-Za-z -]{0,30}?)[*_]{0,2}\s?[:：](.*)")


def read_title(text: str) -> str:
    headings = (block for block in blocks(text) if block.kind == "heading" and block.level == 1)
    return next((block.text for block in headings), "")


def read_headers(text: str) -> dict[str, str]:
    """Values by lower-case name, up to the first `##`. An indented line continues a value."""
    headers: dict[str, str] = {}
    name = None
    for line in text.splitlines():
        if re.match(r"##\s", line):
            break
        if name and line.startswith(("  ", "\t")) and line.strip():
            headers[name] = f"{headers[name]} {line.strip()}".strip()
        elif (match := _HEADER.fullmatch(line.strip())) and match[1].lower() not in headers:
            name = match[1].lower()
            headers[name] = match[2].removeprefix("**").removeprefix("__").strip()
        else:
            name = None
    return headers


def stated_length(headers: Mapping[str, str]) -> int | None:
    """The words that `Length:` asks for. A lone digit counts something else, as in "3 parts"."""
    digits = re.sub(r"(?<=\d)[,. ](?=\d{3})", "", headers.get("length", ""))
    found = re.search(r"(?<!\d)\d{2,5}(?!\d)", digits)
    return int(found[0]) if found else None


def write_headers(title: str, headers: Mapping[str, str]) -> str:
    """Each value goes on one line, so that no text can pose as a header of its own."""
    lines = [f"{name}: {' '.join(value.split())}".strip() for name, value in headers.items()]
    return "\n".join([f"# {escape(' '.join(title.split()))}", "", *lines, ""])
