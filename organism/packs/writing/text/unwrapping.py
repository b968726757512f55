"""Undo what `fold` or `fmt` does to the lines of an article that Markdown needs whole."""

import json
import re
from collections.abc import Iterator

from organism.packs.writing.text.citations import SOURCE_ID
from organism.text import frontmatter
from organism.text.markdown import prose

_NAMES = "title|deck|subtitle|description|summary|task|format|lang|profile|kind|tags|slug|date"
_FIELD = re.compile(rf"(?:\A|(?<=\s))({_NAMES}): ")
_RUN_TOGETHER = re.compile(r"\A--- ((?:[^\n]+\n){0,20}?[^\n]*?)(?<!\S)--- *(?=\n)")
_NEXT_DEFINITION = re.compile(rf"(`{SOURCE_ID.pattern}`\)) +(?=\[\^[^\]\s]+\]:)")
_NEXT_ITEM = re.compile(r"(\[\^[^\]\s]+\]) +(?=-\s)")
_TABLE_RULE = re.compile(r"\|(?: ?:?-{3,}:? ?\|)+")
_PLAIN_LINE = re.compile(r"(?![-*+>|#:`~]|\d+[.)] |!\[|\[\^)\S")
_WIDTHS = range(40, 121)


def unwrapped(text: str) -> str:
    """With its front matter, headings, tables, lists and references as they were.

    Only an article that names its task is touched, since only there is the layout known.
    """
    if not re.search(r"(?<!\S)task:\s", text[:4000]):
        return text
    mended = _front_matter(text)
    fields, body, _ = frontmatter.split(mended)
    if "task" not in fields:
        return text
    head = mended.removesuffix(body)
    paragraphs = zip(body.split("\n\n"), _split_like(prose(body), body), strict=True)
    body = "\n\n".join(_rows(each) if masked.strip() else each for each, masked in paragraphs)
    return head + _NEXT_DEFINITION.sub(r"\1\n", _headings(body))


def _split_like(masked: str, body: str) -> Iterator[str]:
    start = 0
    for paragraph in body.split("\n\n"):
        yield masked[start : start + len(paragraph)]
        start += len(paragraph) + 2


def _rows(paragraph: str) -> str:
    """A table's rows or a list's items, each on a line again."""
    if paragraph.startswith("- "):
        return _NEXT_ITEM.sub(r"\1\n", paragraph)
    lines = [line.strip() for line in paragraph.split("\n")]
    rule = _TABLE_RULE.search(" ".join(lines)) if paragraph.startswith("|") else None
    if not rule or (rule[0] in lines and all(line.endswith("|") for line in lines)):
        return paragraph
    row = re.compile(rf"\|(?:(?:\\.|[^|\\])*+\|){{{rule[0].count('|') - 1}}} ?")
    rows = row.findall(joined := " ".join(lines))
    return "\n".join(map(str.strip, rows)) if "".join(rows) == joined else paragraph


def _front_matter(text: str) -> str:
    if found := _RUN_TOGETHER.match(text):
        names_and_values = _FIELD.split(" ".join(found[1].split()) + " ")[1:]
        pairs = zip(names_and_values[::2], names_and_values[1::2], strict=True)
        fields = frontmatter.split("\n".join(["---", *map(": ".join, pairs), "---"]))[0]
        # On one line, so that the body stays where it was.
        spare = "\n" * (found[0].count("\n") - 2)
        return f"---\n{json.dumps(fields, default=str)}{spare}\n---{text[found.end() :]}"
    return frontmatter.rejoined(text)


def _headings(body: str) -> str:
    lines, masked = body.split("\n"), prose(body).split("\n")
    width = max((len(line) for line in masked if " " in line.strip()), default=0)
    if width not in _WIDTHS:
        return body
    for n, line in enumerate(lines):
        if not re.match(r"#{1,6} ", masked[n]):
            continue
        for following in range(n + 1, len(lines)):
            more = lines[following]
            # `fmt` evens its lines out, so it may break one a word or two early.
            if not _PLAIN_LINE.match(more) or len(f"{line} {more.split()[0]}") < 0.8 * width:
                break
            lines[n], lines[following], line = f"{lines[n].rstrip()} {more.rstrip()}", "", more
    return "\n".join(lines)
