"""What an agent hands to the model: prompts, the templates they come from, and tools."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from organism.errors import InputError

if TYPE_CHECKING:
    from pydantic import BaseModel

Arguments = TypeVar("Arguments", bound="BaseModel")
Effort = Literal["low", "medium", "high", "xhigh", "max"]


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    examples: Sequence[tuple[str, str]] = ()
    """Pairs of a user's and the assistant's words, placed before `user`."""
    label: str = ""
    """A short name for the call, like "draft". It appears in messages and is never sent."""
    effort: Effort | None = None
    """How hard Claude thinks first, which costs time and tokens. By default, as the model likes."""


@dataclass(frozen=True)
class Tool(Generic[Arguments]):
    """Invalid arguments, or a `BrainError` from `call`, go back to the model as an error."""

    name: str
    description: str
    arguments: type[Arguments]
    call: Callable[[Arguments], str]
    final: bool = False
    """Whether a successful call ends the loop."""


def render(path: Path, /, **values: object) -> str:
    """Fill a Jinja2 template. Pass untrusted text through its filter: `{{ note | data }}`."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(path.parent, encoding="utf-8-sig"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    try:
        tags = _wrapping_tags(path)
        environment.filters["data"] = lambda value: _as_data(str(value), tags)
        return environment.get_template(path.name).render(values).strip()
    except (jinja2.TemplateNotFound, OSError, UnicodeDecodeError) as error:
        cause = f"The prompt template {path} cannot be read: {error}."
        raise InputError(cause, "Check that it exists and is saved as UTF-8.") from error
    except jinja2.TemplateError as error:
        cause = f"The prompt template {path} cannot be filled: {error}."
        raise InputError(cause, "Correct the template, or the values passed to it.") from error


def _wrapping_tags(path: Path) -> frozenset[str]:
    """The tags that this template or one beside it closes: together they make up a prompt."""
    templates = [file for file in path.parent.glob(f"*{path.suffix}") if file.is_file()]
    source = "\n".join(file.read_text("utf-8", "replace") for file in templates)
    return frozenset(re.findall(r"</([A-Za-z][\w-]*+)>", source))


def _as_data(text: str, tags: frozenset[str]) -> str:
    """Escape only the brackets that start one of `tags`, so code and HTML stay as written."""
    folded = {tag.casefold() for tag in tags}

    def defuse(match: re.Match[str]) -> str:
        gap, name = match.groups()
        if match.end(2) == len(text):
            # Whatever the template puts next could complete the tag.
            unsafe = any(tag.startswith(name.casefold()) for tag in folded)
        else:
            follows_word = text[match.start() - 1 : match.start()].isalnum()
            is_type = follows_word and not gap and name.istitle()  # As in Vec<Note>.
            unsafe = name in tags or (name.casefold() in folded and not is_type)
        return "&lt;" if unsafe else match[0]

    return re.sub(r"[<＜](?=([\s/\u200b-\u200f\u2060\ufeff]*+)([\w-]*+))", defuse, text)
