"""TeX formulas as MathML, which browsers draw with no script, font or request."""

import re
from collections.abc import Sequence

from organism.text._maths import is_displayed, tex

LONGEST = 5000
"""Characters. The converter recurses, so a formula must not nest without end."""
_MACRO = re.compile(r"\\(?:re)?newcommand\s*\{(\\[A-Za-z]+)\}(?=\s*\{)")


def mathml(formulas: Sequence[str]) -> list[str | None]:
    """For each of a document's formulas, in order. None for one that cannot be read."""
    if not formulas:
        return []
    from math_core import LatexToMathML

    # One converter for them all: a macro or an equation's number carries on to the next.
    converter = LatexToMathML(
        macros={"textnormal": r"\text{#1}"},
        continue_on_error=True,
        global_group=True,
        allow_unreliable_rendering=True,
        annotation=True,
        id_prefix="eq:",
    )
    drawn = converter.convert_all([(_as_tex(each), is_displayed(each)) for each in formulas])
    return [each if each.startswith("<math") else None for each in drawn]


def _as_tex(formula: str) -> str:
    """Notes are written for MathJax or KaTeX, which allow a few things that TeX does not."""
    if len(source := tex(formula)) > LONGEST:
        return r"\toolong"
    source = _MACRO.sub(r"\\def\1", source)
    if not is_displayed(formula) or r"\begin" in source:
        return source
    if "\\\\" in source or r"\tag" in source:
        return rf"\begin{{gather*}}{source}\end{{gather*}}"
    return source
