"""The properties at the top of a note: front matter, even if broken, and `name:: value` lines."""

import re
from typing import Any, NamedTuple

from organism.text import frontmatter

PROPERTY = re.compile(
    r"\**([^\W\d][\w.?/-]{0,60}+(?: [\w-]{1,20}+){0,3}+)\**::\**"
    r"(?:[ \t]+|$|(?=\[\[|#|true$|false$))(.*)"
)
"""Logseq's and Dataview's. `std::vector` and `f :: Int` are not."""
_ENTRY = re.compile(r"^(?=[^\s#-])", re.MULTILINE)
_TITLE = re.compile(r"# \S")


class FrontMatter(NamedTuple):
    fields: dict[str, Any]
    """With names in lower case."""
    end: int
    broken: list[tuple[str, str]]
    """The text of each block that could be read only line by line, and why."""


def front_matter(text: str) -> FrontMatter:
    """Every block at the top, since a template or a sync tool often adds a second."""
    fields: dict[str, Any] = {}
    end, broken = 0, []
    text = text.replace("\xa0", " ")  # YAML does not take a no-break space for a space.
    while found := frontmatter.locate(text[end:]):
        delimiter, inside, length = found
        try:
            read = frontmatter.parse(text[end : end + length])[0]
        except ValueError as error:
            broken.append((inside, str(error)))
            if end and "\n\n" in inside:  # Prose between two rules.
                break
            short = len(inside) <= frontmatter.MAX_CHARACTERS
            read = _entry_by_entry(inside) if delimiter == "---" and short else {}
        fields = {name.strip().lower(): value for name, value in read.items()} | fields
        end += length
        if not inside.strip():
            break
    return FrontMatter(fields, end, broken)


def _entry_by_entry(inside: str) -> dict[str, Any]:
    """One bad line, such as a title with a colon, must not cost the other fields."""
    fields: dict[str, Any] = {}
    for entry in _ENTRY.split(inside):
        try:
            fields |= frontmatter.parse(f"---\n{entry}---\n")[0]
        except ValueError:
            name, _, value = entry.partition(":")
            lines = [line.strip().removeprefix("- ") for line in value.strip().split("\n")]
            fields[name] = lines if len(lines) > 1 else lines[0]
    return fields


def page_properties(lines: list[str]) -> dict[int, tuple[str, str]]:
    """The `name:: value` lines above the first text, by index. They may follow a title."""
    found: dict[int, tuple[str, str]] = {}
    titled = False
    for index, line in enumerate(lines):
        # Logseq also writes them as the first bullet.
        entry = PROPERTY.match((line if found else line.removeprefix("- ")).strip())
        if entry and " " not in entry[1]:
            found[index] = entry[1].lower(), entry[2].strip()
        elif _TITLE.match(line) and not titled:
            titled = True
        elif line.strip():
            break
    return found
