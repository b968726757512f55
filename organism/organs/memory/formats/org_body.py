"""The text under an Org headline, as lines of Markdown."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from organism.organs.memory.formats import org_text, tables
from organism.organs.memory.formats.document import fenced
from organism.text.inline import protect_start

Line = tuple[int, str]
"""A line's number in the file, and its text."""

_BLOCK = re.compile(r"#\+begin_(\w+)[ \t]*([\w+#-]*)", re.IGNORECASE)
_DRAWER = re.compile(r":([\w-]+):")
_ENVIRONMENT = re.compile(r"\\begin\{([\w*]+)\}")
_ITEM = re.compile(r"([-+*]|\d{1,9}[.)])(?:[ \xa0]+|$)(?:\[@\d+\] +)?(?:\[([ Xx-])\] +)?")
_UNSHOWN = re.compile(r"#\+\w+.*|#(?: .*)?|(?:CLOCK|SCHEDULED|DEADLINE|CLOSED): *[\[<].*|-{5,}")


def markdown(lines: Sequence[Line], margin: str = "") -> Iterator[Line]:
    """Each line starts with `margin`, which puts it in a list item or a quotation."""
    items: list[tuple[int, str]] = []
    """The open list items: each one's column, and the indent of what is in it."""
    at = 0
    while at < len(lines):
        number, raw = lines[at]
        text, column = raw.strip(), len(raw.expandtabs()) - len(raw.expandtabs().lstrip())
        was_open = len(items)
        while text and items and items[-1][0] >= column:
            items.pop()
        indent = margin + (items[-1][1] if items else "")
        end = _end(lines, at)
        if end is not None:
            yield from [
                (number, margin),
                *_element(lines[at:end], indent),
                (lines[end - 1][0], margin),
            ]
        elif item := _ITEM.match(text):
            marker = item[1] if item[1][0].isdigit() else "-"
            box = "" if item[2] is None else "[x] " if item[2] in "Xx" else "[ ] "
            term, described, meaning = text[item.end() :].partition(" :: ")
            words = org_text.markdown(f"*{term.strip('*')}*: {meaning}" if described else term)
            yield number, f"{indent}{marker} {box}{protect_start(words.strip())}"
            items.append((column, indent.removeprefix(margin) + " " * (len(marker) + 1)))
        elif not _UNSHOWN.fullmatch(text):
            if len(items) < was_open:  # Markdown would run it on to the item above.
                yield number, margin
            yield number, indent + protect_start(org_text.markdown(text).strip())
        at = end or at + 1


def _end(lines: Sequence[Line], start: int) -> int | None:
    """Where the block, drawer, formula or table that starts here ends, if one does."""
    text = lines[start][1].strip()
    following = ((at, lines[at][1].strip().lower()) for at in range(start, len(lines)))
    if text.startswith(("|", ": ")):
        lead = "|" if text[0] == "|" else ": "
        return next((at for at, line in following if not f"{line} ".startswith(lead)), len(lines))
    if block := _BLOCK.match(text):
        closer = f"#+end_{block[1].lower()}"
    elif _DRAWER.fullmatch(text):
        closer = ":end:"
    elif environment := _ENVIRONMENT.match(text):
        closer = f"\\end{{{environment[1].lower()}}}"
    elif text in ("\\[", "$$"):
        closer = "\\]" if text == "\\[" else "$$"
        next(following)
    else:
        return None
    # One that is never closed is only text to Org, but a comment may have been meant to hide.
    unclosed = len(lines) if block else None
    return next((at + 1 for at, line in following if line.endswith(closer)), unclosed)


def _element(lines: Sequence[Line], indent: str) -> Iterator[Line]:
    first, opening = lines[0][0], lines[0][1].strip()
    closed = lines[-1][1].strip().lower().startswith(("#+end_", ":end:"))
    inside = lines[1 : len(lines) - closed]
    kind, language = block.groups() if (block := _BLOCK.match(opening)) else ("", "")
    kind, written = kind.lower(), ""
    if opening.startswith("|"):
        written = _table([line.strip() for _, line in lines])
    elif opening.startswith(": "):
        written = fenced("\n".join(line.strip()[2:] for _, line in lines))
    elif kind in ("src", "example"):
        code = textwrap.dedent("\n".join(line for _, line in inside))
        written = fenced(re.sub(r"(?m)^([ \t]*),(?=\*|#\+)", r"\1", code), language)
    elif opening.startswith(("\\", "$$")):
        rows = [line.strip() for _, line in (lines if "begin" in opening else lines[1:])]
        body = re.sub(r"\s*(?:\\\]|\$\$)$", "", "\n".join(filter(None, rows)))
        written = f"$$\n{body}\n$$"
    elif kind == "quote":
        yield from markdown(inside, f"{indent}> ")
    elif (kind and kind not in ("comment", "export")) or opening.upper() == ":RESULTS:":
        yield from markdown(inside, indent)
    for offset, row in enumerate(written.split("\n") if written else ()):
        yield min(first + offset, lines[-1][0]), indent + row


def _table(lines: Sequence[str]) -> str:
    rows: list[list[tables.Cell]] = []
    headers = 0
    for line in lines:
        cells = [cell.strip() for cell in line[1:].removesuffix("|").split("|")]
        if line.startswith("|-"):
            headers = headers or len(rows)
        elif not all(re.fullmatch(r"(?:<[lrc]?\d*>)?", cell) for cell in cells):
            rows.append([tables.Cell(org_text.markdown(cell)) for cell in cells])
    # A rule further down sets off a total.
    return tables.table(rows, 2 if headers == 2 and len(rows) > 3 else 1)
