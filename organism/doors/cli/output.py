"""Results go to stdout and all else to stderr, as text that cannot steer the terminal."""

import io
import os
import re
import sys
from contextlib import AbstractContextManager, redirect_stdout
from typing import TextIO

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STYLES = {"dim": "2", "bold": "1", "red": "31", "green": "32", "yellow": "33"}
_VERDICT = re.compile(r"^( *)(GREEN|YELLOW|RED)\b", re.MULTILINE)


def tolerate_any_encoding() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.errors != "replace":
            stream.reconfigure(errors="replace")


def aside() -> AbstractContextManager[object]:
    """Around an agent's code: what it prints goes to stderr, so stdout holds only the result."""
    return redirect_stdout(sys.stderr)


def is_live(stream: TextIO) -> bool:
    """Whether a line on the stream can be redrawn."""
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def is_one_stream() -> bool:
    """Whether stdout and stderr go to the same terminal, file or pipe."""
    try:
        return os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except OSError:  # A program that calls `main` may have put buffers in their place.
        return False


def person_present() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def paint(text: str, style: str | None, stream: TextIO) -> str:
    text = _CONTROL.sub("", text)
    if style and is_live(stream) and not os.environ.get("NO_COLOR"):
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"
    return text


def wrapped(text: str) -> str:
    """Long lines broken between words, for a terminal that would break them anywhere."""
    import shutil
    import textwrap

    width = min(shutil.get_terminal_size().columns, 100) - 1
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return "\n".join(wrapper.fill(line) for line in text.split("\n"))


def say(text: str) -> None:
    out = sys.stdout
    print(_VERDICT.sub(lambda m: m[1] + paint(m[2], m[2].lower(), out), paint(text, None, out)))


def markdown(text: str) -> None:
    import shutil

    from rich.console import Console
    from rich.markdown import Markdown

    width = min(shutil.get_terminal_size().columns, 100)
    plain = not is_live(sys.stdout) or os.environ.get("NO_COLOR")
    console = Console(width=width, color_system=None if plain else "standard", highlight=False)
    console.print(Markdown(_CONTROL.sub("", text), code_theme="ansi_dark", hyperlinks=False))


def say_json(data: object) -> None:
    import json

    print(json.dumps(data), flush=True)


def notice(text: str, style: str | None = None, end: str = "\n") -> None:
    print(paint(text, style, sys.stderr), end=end, file=sys.stderr, flush=True)


def failure(error: Exception | str, *, as_json: bool, debug: bool = False) -> None:
    if debug and isinstance(error, Exception):
        import traceback

        traceback.print_exception(error)
    if as_json:
        say_json({"error": str(error)})
    notice(str(error), "red")
