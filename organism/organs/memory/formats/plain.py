"""Plain text, as Markdown that shows every character and keeps every line where it is."""

import re

from organism.organs.memory.formats import source
from organism.organs.memory.formats.document import Document
from organism.organs.memory.formats.markup import escape
from organism.text import frontmatter

_BULLET = re.compile(r"([-*+•◦▪]|\d{1,3}[.)])\s+(?=\S)")
_RULE = re.compile(r"([-=*_~])(?: ?\1){2,}+")
_OPENER = re.compile(r"<!--|%%")


def is_markdown(text: str) -> bool:
    """Whether a `.txt` file is plainly Markdown: a `#` title, then `##` sections or a fence."""
    body = text[found[2] :] if (found := frontmatter.locate(text)) else text
    return bool(re.match(r"\s*+# \S", body) and re.search(r"\n\n(?:#{2,3} \S|```)", body))


def read(text: str) -> Document:
    fields = source.fields_of(text)
    if found := frontmatter.locate(text):
        text = "\n" * text.count("\n", 0, found[2]) + text[found[2] :]
    lines = [line.strip() for line in _uncommented(text).split("\n")]
    written: list[str] = []
    for index, line in enumerate(lines):
        if _RULE.fullmatch(line):
            # Under one short line, a rule underlines a title. Under a paragraph it only divides.
            above = ["", "", *written[-2:]][-2:]
            titles = line[0] in "=-" and not above[0] and 0 < len(above[1]) <= 100
            written.append(line[0] * 3 if titles and not _BULLET.match(lines[index - 1]) else "")
        elif bullet := _BULLET.match(line):
            marker = bullet[1] if bullet[1][0].isdigit() else "-"
            written.append(f"{marker} {escape(line[bullet.end() :])}")
        else:
            written.append(escape(line))
    return Document("\n".join(written), fields)


def _uncommented(text: str) -> str:
    """Only a closed comment counts: in plain text, a lone `%%` is likelier to mean itself."""
    parts, kept, at = [], 0, 0
    unclosed = set()
    while found := _OPENER.search(text, at):
        closer, at = "%%" if found[0] == "%%" else "-->", found.end()
        if closer in unclosed or (end := text.find(closer, at)) < 0:
            unclosed.add(closer)
            continue
        parts += [text[kept : found.start()], "\n" * text.count("\n", at, end)]
        kept = at = end + len(closer)
    return "".join([*parts, text[kept:]])
