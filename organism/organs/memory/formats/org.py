"""An Org or org-roam note. Its outline becomes headings, and lists where it is used as one."""

import re
from collections.abc import Iterator
from typing import Any

import orgparse

from organism.organs.memory.formats import markup, org_body, org_text, properties, source
from organism.organs.memory.formats.document import Document, Unread
from organism.organs.memory.formats.org_body import Line
from organism.text.inline import protect_start

MAX_LEVELS = 19

# Most people set their keywords in Emacs, where no reader of the file can see them.
_OPEN = ["TODO", "NEXT", "DOING", "STARTED", "WAITING", "WAIT", "HOLD", "SOMEDAY", "LATER", "NOW"]
_CANCELLED = ["CANCELLED", "CANCELED", "KILL"]
_WITHHELD = {"noexport", "private", "crypt"}
_APART = re.compile(r"#+ |\s*```")
_KEYWORD = re.compile(r"[ \t]*(?:#\+([\w-]+)|:([\w-]+)\+?):[ \t]+(\S.*)")
_SETTING = re.compile(
    r"startup|options|\w*todo|tags|(?:html|latex|attr|hugo|export)\w*|setupfile|include|columns"
    r"|property|header-args|name|caption|tblfm|results|link|macro|bibliography|roam_key"
)


def read(data: bytes) -> Document:
    lines = source.text_of(data).split("\n")
    environment: Any = orgparse.OrgEnv(filename="<note>")
    environment.add_todo_keys(_OPEN, ["DONE", *_CANCELLED])
    try:
        root = orgparse.loadi(lines, filename="<note>", env=environment)
    except (ValueError, TypeError, AttributeError) as error:
        raise Unread(f"It has a date or an effort that cannot be read: {error}.") from error
    outline = _Outline(lines, environment)
    fields = _fields([text for _, text in outline.body(root)])
    written = _in_step([*org_body.markdown(outline.body(root)), *outline.under(root, 1)])
    if ids := [*fields.pop("id", "").split(), *outline.ids]:
        fields["id"] = ids
    markdown = markup.finish("\n".join(text.rstrip() for _, text in written))
    return Document(markdown, fields, origins=[number for number, _ in written])


def _in_step(lines: list[Line]) -> list[Line]:
    """Keep each line as far from the last as in the file, since a passage ends where one moves."""
    kept: list[Line] = []
    parted = False
    for number, text in lines:
        if not text.strip():
            parted = True
            continue
        if kept:
            last, above = kept[-1]
            needed = parted and not (_APART.match(above) or _APART.match(text))
            kept += [(last, "")] * max(number - last - 1, needed)
        kept.append((number, text))
        parted = False
    return kept


def _fields(preamble: list[str]) -> dict[str, Any]:
    stated: dict[str, str] = {}
    for found in filter(None, map(_KEYWORD.fullmatch, preamble)):
        name, said = (found[1] or found[2]).lower(), found[3].strip()
        if name == "property":
            name, _, said = said.partition(" ")
            name = name.lower()
        if not _SETTING.fullmatch(name):
            stated[name] = f"{stated.get(name, '')} {said}".strip()
    tags = re.findall(r"[^\s:]+", f"{stated.pop('filetags', '')} {stated.pop('roam_tags', '')}")
    if _WITHHELD.intersection(map(str.lower, tags)):
        stated["private"] = "t"
    names = f"{stated.pop('roam_aliases', '')} {stated.pop('roam_alias', '')}"
    aliases = [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|(\S+)', names)]
    if day := re.search(r"\d{4}-\d\d-\d\d", stated.get("date") or stated.get("created", "")):
        stated["date"] = day[0]
    plain = {name: {"t": "true", "nil": "false"}.get(said, said) for name, said in stated.items()}
    return properties.checked(plain | {"tags": tags, "aliases": aliases})


class _Outline:
    def __init__(self, lines: list[str], environment: Any) -> None:
        self.lines, self.open_keys = lines, environment.todo_keys
        starts = [node.linenumber for node in environment.nodes[1:]]
        self.ends = dict(zip(map(id, environment.nodes), [*starts, len(lines) + 1], strict=True))
        self.ids: list[str] = []

    def body(self, node: Any) -> list[Line]:
        """From the file, since `orgparse` does not say which lines its own `body` leaves out."""
        start = 1 if node.is_root() else node.linenumber + 1
        return [(n, self.lines[n - 1]) for n in range(start, self.ends[id(node)])]

    def under(self, parent: Any, depth: int, margin: str | None = None) -> Iterator[Line]:
        """The headlines below one. With a `margin` they are within a list."""
        headed = False
        for node in parent.children:
            if _is_withheld(node):
                continue
            if depth > MAX_LEVELS:
                raise Unread(f"Its headlines are nested over {MAX_LEVELS} deep.")
            self.ids += [str(v) for name, v in node.properties.items() if name.upper() == "ID"]
            number, body = node.linenumber, list(org_body.markdown(self.body(node)))
            words = protect_start(org_text.markdown(node.get_heading("raw")).strip())
            tags = "".join(f" #{tag.lstrip('@')}" for tag in sorted(node.shallow_tags))
            filled = any(text.strip() for _, text in body)
            section = not node.todo and (filled or node.children) and margin is None and depth < 6
            # After a heading, an item with none of its own would seem to belong to that one.
            if section or headed:
                headed = True
                yield from [(number, ""), (number, f"{'#' * (depth + 1)} {words}"), (number, "")]
            if section:
                yield from [(number, tags.strip()), (number, "")] if tags else []
                yield from [*body, (body[-1][0] if body else number, "")]
                yield from self.under(node, depth + 1)
                continue
            inner = f"{margin or ''}  "
            yield number, f"{margin or ''}- {self._box(node)}{words}{self._due(node)}{tags}"
            if filled:
                yield from [(number, ""), *((n, inner + text) for n, text in body)]
            yield from self.under(node, depth + 1, inner)

    def _box(self, node: Any) -> str:
        if not node.todo:
            return ""
        return (
            "[-] " if node.todo in _CANCELLED else "[ ] " if node.todo in self.open_keys else "[x] "
        )

    def _due(self, node: Any) -> str:
        dates = {"scheduled": node.scheduled, "due": node.deadline, "closed": node.closed}
        said = ", ".join(f"{name} {date.start:%Y-%m-%d}" for name, date in dates.items() if date)
        return f" ({said})" if said else ""


def _is_withheld(node: Any) -> bool:
    """Whether the headline, and all under it, is a comment or is marked to be kept in."""
    marks = {name: said for name, said in node.properties.items() if said != "nil"}
    try:
        properties.checked(marks)
    except Unread:
        return True
    tags = {tag.lower() for tag in node.shallow_tags}
    return node.get_heading("raw").split()[:1] == ["COMMENT"] or bool(tags & _WITHHELD)
