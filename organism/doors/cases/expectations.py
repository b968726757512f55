"""Compare the JSON of a result with what a case expects of it."""

import json
import re
from collections.abc import Iterator
from typing import Any

_TESTS = ("contains", "lacks", "matches", "at_least", "at_most", "length")


def unmet(expected: Any, found: Any, place: str = "") -> Iterator[str]:
    """A table names fields or tests. Any other value must be equal."""
    if not isinstance(expected, dict):
        if expected != found or isinstance(expected, bool) != isinstance(found, bool):
            yield f"{place} is {_shown(found)}, not {_shown(expected)}"
        return
    for name, wanted in expected.items():
        inner = f"{place}.{name}".lstrip(".")
        if isinstance(found, dict) and name in found:
            yield from unmet(wanted, found[name], inner)
        elif name in _TESTS and place:
            yield from _failed(name, wanted, found, place)
        elif isinstance(found, list) and name.isdecimal() and int(name) < len(found):
            yield from unmet(wanted, found[int(name)], inner)
        elif isinstance(found, dict):
            yield f"there is no {inner}, only {', '.join(found) or 'an empty table'}"
        else:
            yield f"{place} is {_shown(found)}, and `{name}` is no part or test of that"


def _failed(test: str, wanted: Any, found: Any, place: str) -> Iterator[str]:
    """A test that cannot apply fails, so that no slip in a case passes unseen."""
    said = f"{place} is {_shown(found)}"
    match test, found, wanted:
        case "length", str() | list() | dict(), _:
            yield from unmet(wanted, len(found), f"the length of {place}")
        case "contains" | "lacks", _, [_, *_]:
            for each in wanted:
                yield from _failed(test, each, found, place)
        case ("contains" | "lacks", str(), str()) | ("contains" | "lacks", list(), _):
            if _holds(found, wanted) != (test == "contains"):
                yield f"{said}, which {'lacks' if test == 'contains' else 'has'} {_shown(wanted)}"
        case "matches", str(), str():
            try:
                if not re.search(wanted, found):
                    yield f"{said}, which does not match {wanted}"
            except re.error as error:
                yield f"the pattern for {place} is not valid: {error}"
        case "at_least" | "at_most", int() | float(), int() | float():
            if found < wanted if test == "at_least" else found > wanted:
                yield f"{said}, not {test.replace('_', ' ')} {wanted}"
        case _:
            yield f"{said}, to which `{test} = {_shown(wanted)}` cannot apply"


def _holds(found: str | list[Any], wanted: Any) -> bool:
    if isinstance(found, str):
        return bool(wanted.casefold() in found.casefold())
    return any(not any(unmet(wanted, item, "item")) for item in found)


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 160 else f"{text[:157]}..."
