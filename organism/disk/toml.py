"""Read a TOML file that a person typed."""

import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from organism.disk.files import read_text
from organism.errors import InputError

# Every call of a long-lived door reads the registries again, and parsing them was half of its cost.
_parsed = lru_cache(32)(tomllib.loads)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, limit=1_000_000)
    try:
        return cast(dict[str, Any], _copy(_parsed(text)))
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.", "Flatten it.") from None
    except tomllib.TOMLDecodeError as error:
        mend = "Correct that line."
        if any(mark in text for mark in "“”‘’"):
            mend = "Correct that line; TOML needs straight quotes, not curly ones."
        elif "\u00a0" in text:
            mend = "Correct that line; TOML needs plain spaces, not no-break ones."
        raise InputError(f"{path} is not valid TOML: {error}.", mend) from error


def _copy(value: object) -> object:
    if isinstance(value, dict):
        return {name: _copy(each) for name, each in value.items()}
    return [*map(_copy, value)] if isinstance(value, list) else value
