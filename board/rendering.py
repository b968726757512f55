"""Templates as pages. Every value is escaped, and a missing one is an error."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from organism.text.counts import counted
from organism.text.places import spelled

from .markdown import embedded
from .wording import label

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_TONES = {
    "good": "done GREEN supported complete Complete",
    "warn": "parked interrupted YELLOW doubtful Stopped",
    "bad": "failed RED unsupported",
    "live": "running queued active Active",
}
_PLAIN = {"parked": "waits for you", "blocked": "stopped", "interrupted": "cut off"}


def render(template: str, /, **values: Any) -> str:
    return _templates(Path(__file__).with_name("templates")).get_template(template).render(values)


def render_file(file: Path, /, **values: Any) -> str:
    """A pack's template, which may import those beside it."""
    return _templates(file.parent).get_template(file.name).render(values)


def told(message: str) -> Markup:
    """A message is plain text, but for the commands that it sets in backticks."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(message))))


def ago(moment: str | datetime) -> Markup:
    """A <time> element that reads "3 hours ago" or "in 2 days"."""
    at = (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone(UTC)
    seconds = (datetime.now(UTC) - at).total_seconds()
    spans = [
        counted(int(abs(seconds) / size), unit) for unit, size in _UNITS if abs(seconds) >= size
    ]
    words = "just now" if seconds > -1 else "in under a minute"
    if spans:
        words = f"{spans[0]} ago" if seconds > 0 else f"in {spans[0]}"
    element = Markup('<time datetime="{}" title="{}">{}</time>')
    return element.format(at.isoformat(timespec="seconds"), f"{at:%Y-%m-%d %H:%M} UTC", words)


def tone(word: str) -> str:
    """The class that colours a status or a verdict."""
    return next((name for name, words in _TONES.items() if word in words.split()), "")


def plain(status: str) -> str:
    return _PLAIN.get(status, status)


def place(lines: Sequence[int], page: int | None = None) -> str:
    return spelled((lines[0], lines[1]), page).replace("-", "–")


@cache
def _templates(folder: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = embedded, told, ago, counted, tone, plain, place, label
    templates.filters |= {each.__name__: each for each in filters}
    templates.globals |= {
        "exported": False,
        "root": "/board/",
        "menu": [],
        "say": told,
        "pulse": "",
    }
    return templates
