"""Front matter: YAML between `---` lines, or TOML between `+++` lines."""

import re
from collections.abc import Mapping
from typing import Any

MAX_CHARACTERS = 65_536
MAX_VALUES = 20_000

_OPENING = re.compile(r"\ufeff?(?:[ \t]*\r?\n){0,3}(---|\+\+\+)[ \t]*\r?\n")
_CLOSING = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z)", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*\r?(?:\n|\Z)", re.MULTILINE),
}
_OWN_LINE = re.compile(r"[\w-]+ ?[:=]|\s|- |#|$")
_FIELD = re.compile(r"""[ \t]*(?:\{|["']?[\w$@][\w.$@/-]*+(?: [\w-]++){0,2}["']? ?:(?!//))""")


def locate(text: str) -> tuple[str, str, int] | None:
    """The delimiter, the text inside and the body's offset, if there is front matter."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING[opening[1]].search(text, opening.end())
    if not opening or not closing:
        return None
    inside = text[opening.end() : closing.start()]
    # A note may also open with a horizontal rule, and prose between two rules is not metadata.
    if opening[1] == "---" and inside.strip():
        lines = [line for line in inside.split("\n") if line.strip() and line[0] != "#"]
        prose_first = not lines or not _FIELD.match(lines[0])
        if prose_first and ("\n\n" in f"\n{inside}" or not any(map(_FIELD.match, lines))):
            return None
    return opening[1], inside, closing.end()


def parse(text: str) -> tuple[dict[str, Any], str, int]:
    """The fields, the body and the body's first line. Raises ValueError if they are broken."""
    found = locate(text)
    if not found:
        return {}, text, 1
    delimiter, inside, end = found
    if len(inside) > MAX_CHARACTERS:
        raise ValueError(f"the front matter is longer than {MAX_CHARACTERS:,} characters")
    try:
        fields = _yaml(inside) if delimiter == "---" else _toml(inside)
    except RecursionError:
        raise ValueError("the front matter is nested too deeply") from None
    if not isinstance(fields, dict):
        raise ValueError("the front matter is not a set of `name: value` lines")
    named = {str(name): value for name, value in fields.items()}
    return named, text[end:], text.count("\n", 0, end) + 1


def split(text: str) -> tuple[dict[str, Any], str, int]:
    """Like `parse`, but broken front matter gives no fields. It is still not part of the body."""
    try:
        return parse(text)
    except ValueError:
        end = found[2] if (found := locate(text)) else 0
        return {}, text[end:], text.count("\n", 0, end) + 1


def rejoined(text: str) -> str:
    """If wrapping has broken its front matter: with each value on one line. No other line moves."""
    found = locate(text)
    if not found or found[0] != "---" or split(text)[0]:
        return text
    lines = found[1].split("\n")
    for n in reversed(range(1, len(lines))):
        if not _OWN_LINE.match(lines[n]):
            lines[n - 1 : n + 1] = f"{lines[n - 1].rstrip()} {lines[n]}", ""
    mended = text.replace(found[1], "\n".join(lines), 1)
    return mended if split(mended)[0] else text


def join(fields: Mapping[str, Any], body: str) -> str:
    """A document that `parse` reads back as these fields and this body."""
    if not fields:
        return f"---\n---\n{body}" if locate(body) else body
    import yaml

    class Dumper(yaml.SafeDumper):
        def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> Any:
            # Only double quotes keep every kind of line break as it is, and on one line.
            return super().represent_scalar(tag, value, style if value.isprintable() else '"')

    head = yaml.dump(dict(fields), Dumper=Dumper, sort_keys=False, allow_unicode=True, width=2**30)
    return f"---\n{head}---\n{body}"


def _toml(inside: str) -> object:
    import tomllib

    try:
        return tomllib.loads(inside)
    except ValueError as error:
        raise ValueError(f"the front matter is not valid TOML: {error}") from None


def _yaml(inside: str) -> object:
    import yaml

    try:
        # The leading line stands for the delimiter, so that errors name the note's own lines.
        loader = yaml.SafeLoader(f"\n{inside}")
        root = loader.get_single_node()
        if root is None:
            return {}
        waiting, seen = [root], 0
        while waiting:
            node = waiting.pop()
            if isinstance(node, yaml.MappingNode):
                waiting.extend(part for pair in node.value for part in pair)
            elif isinstance(node, yaml.SequenceNode):
                waiting.extend(node.value)
            seen += 1
            if seen + len(waiting) > MAX_VALUES:
                raise ValueError(f"it expands to more than {MAX_VALUES:,} values")
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        where = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ValueError(f"the front matter is not valid YAML{where}: {error.problem}") from None
    # PyYAML lets Python's own errors out for an impossible date or a mistagged value.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, TypeError) as error:
        raise ValueError(f"the front matter cannot be read: {error}") from None
