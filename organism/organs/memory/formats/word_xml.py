"""Look things up in a Word document's XML."""

from functools import cache
from typing import Any

from docx.oxml.ns import qn


@cache
def tag(path: str) -> str:
    """A path such as `w:pPr/w:pStyle`, with its namespaces spelled out."""
    return "/".join(map(qn, path.split("/")))


def every(element: Any, path: str) -> list[Any]:
    return [] if element is None else element.findall(tag(path))


def value(element: Any, path: str, default: str = "") -> str:
    """The `val` of the first such element, or `true` for a switch that is merely there."""
    name = tag(path.rpartition("/")[2][:2] + "val")
    return next((str(found.get(name, "true")) for found in every(element, path)), default)


def is_on(switch: str) -> bool:
    return switch not in ("", "0", "false", "off")
