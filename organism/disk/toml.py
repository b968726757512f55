"""Read a TOML file that a person typed."""

import tomllib
from pathlib import Path
from typing import Any

from organism.disk.files import read_text
from organism.errors import InputError


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, limit=1_000_000)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.", "Flatten it.") from None
    except tomllib.TOMLDecodeError as error:
        mend = "Correct that line."
        if any(mark in text for mark in "“”‘’"):
            mend = "Correct that line; TOML needs straight quotes, not curly ones."
        elif "\u00a0" in text:
            mend = "Correct that line; TOML needs plain spaces, not no-break ones."
        raise InputError(f"{path} is not valid TOML: {error}.", mend) from error
