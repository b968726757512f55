"""Templates as pages. Every value is escaped, and a missing one is an error."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from organism.kernel.brain import Brain
from organism.text.counts import counted
from organism.text.html import to_html

if TYPE_CHECKING:
    from fastapi.responses import HTMLResponse

OpenBrain = Callable[[], AbstractContextManager[Brain]]

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_TONES = {
    "good": "done GREEN supported complete",
    "warn": "parked interrupted YELLOW doubtful",
    "bad": "failed RED unsupported",
    "live": "running queued active",
}


def render(template: str, /, **values: Any) -> str:
    return _templates().get_template(template).render(values)


def page(template: str, /, *, status_code: int = 200, **values: Any) -> "HTMLResponse":
    """A whole page, or a fragment of one."""
    from fastapi.responses import HTMLResponse

    html = render(template, **values).encode(errors="replace")
    return HTMLResponse(html, status_code, {"Cache-Control": "no-store"})


def missing(cause: str) -> "HTMLResponse":
    return page("problem.html", status_code=404, heading="Not found", cause=cause)


def markdown(text: str) -> Markup:
    return Markup(to_html(text))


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
    words = "just now" if not spans else f"{spans[0]} ago" if seconds > 0 else f"in {spans[0]}"
    element = Markup('<time datetime="{}" title="{}">{}</time>')
    return element.format(at.isoformat(timespec="seconds"), f"{at:%Y-%m-%d %H:%M} UTC", words)


def tone(word: str) -> str:
    """The class that colours a status or a verdict."""
    return next((name for name, words in _TONES.items() if word in words.split()), "")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {each.__name__: each for each in (markdown, told, ago, counted, tone)}
    templates.globals |= {"exported": False, "root": "/board/"}
    return templates
