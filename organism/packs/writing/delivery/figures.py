"""Find each `![alt](image: prompt)` outside code, and put a picture or nothing in its place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from organism.text.markdown import prose

_OPENING = re.compile(
    r"(?<!\\)!\[((?:\\.|[^\[\]\\]|\[[^\[\]]{0,200}\]){0,1000}+)\]\(\s{0,20}<?image:", re.IGNORECASE
)
_STOP = re.compile(r"\\.|[()]|\n[ \t>]*\n|!\[")
_LINE_START = re.compile(r"(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*")
_LONGEST = 5000


@dataclass(frozen=True)
class PromptedFigure:
    alt: str
    scene: str
    start: int
    end: int


def figures(body: str) -> list[PromptedFigure]:
    masked = prose(body)
    found: list[PromptedFigure] = []
    while opening := _OPENING.search(masked, found[-1].end if found else 0):
        alone = not masked[masked.rfind("\n", 0, opening.start()) + 1 : opening.start()].strip()
        end = _end(masked, opening.end(), alone=alone)
        alt, scene = body[slice(*opening.span(1))], body[opening.end() : end].removesuffix(")")
        scene = " ".join(scene.removesuffix(">").split())
        found.append(PromptedFigure(" ".join(alt.split()), scene, opening.start(), end))
    return found


def place(body: str, names: Mapping[PromptedFigure, str | None]) -> str:
    """Give each figure its picture's name. One without is taken out, and leaves no gap."""
    for figure in sorted(names, key=lambda each: -each.start):
        before, after = body[: figure.start], body[figure.end :]
        name = names[figure]
        body = f"{before}![{figure.alt}]({name}){after}" if name else _closed_up(before, after)
    return body


def _end(masked: str, start: int, *, alone: bool) -> int:
    """After the matching bracket. If the brackets do not pair up, at the end of the line."""
    line_end = masked.find("\n", start) if "\n" in masked[start:] else len(masked)
    depth = 1
    for stop in _STOP.finditer(masked, start, start + _LONGEST):
        if stop[0] == "![" or stop[0].startswith("\n"):
            return min(line_end, stop.start())
        depth += (stop[0] == "(") - (stop[0] == ")")
        if not depth:
            rest = masked[stop.end() : line_end].rstrip()
            stray = rest.endswith(")") and rest.count(")") > rest.count("(") and "](" not in rest
            return stop.end() + len(rest) if stray and alone else stop.end()
    return line_end


def _closed_up(before: str, after: str) -> str:
    if before.endswith("[") and (link := re.match(r"\]\([^()\n]*\)", after)):
        before, after = before[:-1], after[link.end() :]
    opening = before.rpartition("\n")[2]
    rest, _, below = after.partition("\n")
    if not _LINE_START.fullmatch(opening):
        return before.rstrip(" ") + after if after[:1] in " \n.,;:)" else before + after
    if rest.strip():
        return before + after.lstrip(" ")
    above = before.removesuffix(opening)
    if not below.strip():
        return above.rstrip("\n") + "\n" * bool(above)
    return above + (below.lstrip("\n") if not above or above.endswith("\n\n") else below)
