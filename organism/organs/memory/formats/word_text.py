"""The text of a Word paragraph or cell, with the formatting that changes what it means."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from organism.organs.memory.formats import latex, markup
from organism.organs.memory.formats.word_maths import formula
from organism.organs.memory.formats.word_xml import every, is_on, tag, value
from organism.text.inline import protect_start

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
UNSHOWN = {*map(tag, ("w:del", "w:moveFrom", "w:pPr", "w:rPr", "w:rt")), _FALLBACK}
_CHARACTERS = {tag("w:tab"): " ", tag("w:br"): "\n", tag("w:cr"): "\n", tag("w:noBreakHyphen"): "-"}
_P, _RUN, _TEXT, _SYMBOL, _BOX = map(tag, ("w:p", "w:r", "w:t", "w:sym", "w:checkBox"))
_MATHS, _DISPLAYED, _VALUE = map(tag, ("m:oMath", "m:oMathPara", "w:val"))
# These fonts draw other characters than their codes name: in Symbol, `5 mg` reads `5 μg`.
_FONTS = {
    "Symbol": str.maketrans(
        "abcdefghiklmnpqrstuwxyzDFGLPQSWXY\xa3\xb3\xb4\xb8\xb9\xbb\xa5\xae\xd7",
        "αβχδεφγηικλμνπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ≤≥×÷≠≈∞→⋅",
    ),
    "Wingdings": str.maketrans("\xa8oq\xfd\xfe\xfb\xfc\xe0\xe8", "☐☐☐☒☑✗✓→→"),
}

_Style = tuple[markup.Mark, ...] | None
"""The marks around some text, innermost first. None is for what is Markdown already."""


class Styles:
    def __init__(self, styles: Any) -> None:
        self._styles = {style.get(tag("w:styleId")): style for style in every(styles, "w:style")}
        self._formats: dict[str, dict[str, str]] = {}

    def chain(self, name: str) -> list[Any]:
        """The style, and those that it is based on."""
        chain: list[Any] = []
        style = self._styles.get(name)
        while style is not None and style not in chain:
            chain.append(style)
            style = self._styles.get(value(style, "w:basedOn"))
        return chain

    def markdown(self, element: Any) -> str:
        parts = []
        found = list(self._spans(element, {}))
        # Text that is all raised or all lowered has only been nudged into place.
        heights = {markup.RAISED, markup.LOWERED}
        if all(heights.intersection(style or ()) for style, text in found if text.strip()):
            found = [(s and tuple(m for m in s if m not in heights), text) for s, text in found]
        for style, spans in groupby(found, key=lambda span: span[0]):
            text = "".join(text for _, text in spans)
            text = text if style is None else markup.escape_inside(text)
            for mark in style or ():
                text = mark.around(text)
            parts.append(text)
        return protect_start(" ".join("".join(parts).split()))

    def code(self, element: Any) -> str:
        spans = self._spans(element, {})
        return "".join(text for style, text in spans if markup.STRUCK not in (style or ()))

    def _format(self, name: str) -> dict[str, str]:
        if name not in self._formats:
            chain = self.chain(name)
            self._formats[name] = {k: v for link in chain[::-1] for k, v in _own(link).items()}
            if any(value(link, "w:name").lower().endswith("note reference") for link in chain):
                self._formats[name]["vanish"] = "true"
        return self._formats[name]

    def _spans(self, parent: Any, look: dict[str, str]) -> Iterator[tuple[_Style, str]]:
        if parent.tag == _P:
            look = self._format(value(parent, "w:pPr/w:pStyle"))
        elif parent.tag == _RUN:
            own = _own(parent)
            look = look | self._format(own.get("rStyle", "")) | own
            if is_on(look.get("vanish", "")):
                return
        style = _marks(look)
        for child in parent:
            if child.tag == _TEXT:
                yield style, in_font(child.text or "", look.get("rFonts", ""))
            elif child.tag in _CHARACTERS:
                yield style, _CHARACTERS[child.tag]
            elif child.tag == _SYMBOL:
                code = chr(int(child.get(tag("w:char"), "20"), 16))
                yield style, in_font(code, child.get(tag("w:font"), ""))
            elif child.tag == _BOX:
                ticked = is_on(value(child, "w:checked") or value(child, "w:default"))
                yield (), markup.TICKED if ticked else markup.UNTICKED
            elif child.tag == _MATHS:
                written = latex.delimited(formula(child), parent.tag == _DISPLAYED)
                runs = [_marks(_own(run)) for run in child.iter(tag("m:r"))]
                struck = all(markup.STRUCK in marks for marks in runs)
                written = markup.STRUCK.around(written) if struck else written
                yield None, f" {written} " if parent.tag == _DISPLAYED else written
            elif child.tag not in UNSHOWN:
                edge = [((), " ")] * (child.tag == _P)
                yield from (*edge, *self._spans(child, look), *edge)


def in_font(text: str, font: str) -> str:
    if font not in _FONTS:
        return text
    codes = (chr(ord(c) - 0xF000) if "\uf020" <= c <= "\uf0ff" else c for c in text)
    return "".join(codes).translate(_FONTS[font])


def _own(element: Any) -> dict[str, str]:
    """The character formatting that a run or a style sets itself."""
    return {
        str(setting.tag).rpartition("}")[2]: setting.get(_VALUE)
        or setting.get(tag("w:ascii"), "true")
        for settings in element.iterchildren(tag("w:rPr"))
        for setting in settings
    }


def _marks(look: dict[str, str]) -> tuple[markup.Mark, ...]:
    height = {"superscript": (markup.RAISED,), "subscript": (markup.LOWERED,)}
    struck = is_on(look.get("strike", "")) or is_on(look.get("dstrike", ""))
    return height.get(look.get("vertAlign", ""), _shifted(look)) + (markup.STRUCK,) * struck


def _shifted(look: dict[str, str]) -> tuple[markup.Mark, ...]:
    """LibreOffice raises a run by half-points, and gives it a smaller size of its own."""
    shift = found[0] if (found := re.match(r"-?\d{1,4}", look.get("position", ""))) else "0"
    if int(shift) >= 4:
        return (markup.RAISED,)
    return (markup.LOWERED,) if int(shift) <= -2 and "sz" in look else ()
