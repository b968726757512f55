"""The pieces of LaTeX that Word's equations and MathML are both written in."""

import re
import unicodedata
from collections.abc import Iterable

_SIGNS = """× times · cdot ⋅ cdot ÷ div ± pm ∓ mp ≤ le ≥ ge ≠ ne ≈ approx ≡ equiv ∝ propto ∞ infty
    → to ⇒ Rightarrow ⇌ rightleftharpoons ∈ in ∂ partial ∇ nabla ∑ sum ∏ prod ∫ int ∬ iint ∮ oint
    ⋃ bigcup ⋂ bigcap ∪ cup ∩ cap ⟨ langle ⟩ rangle … ldots ⋯ cdots \\ backslash ~ sim"""
_COMMANDS = {
    **{sign: f"\\{name} " for sign, name in re.findall(r"(\S) (\w+)", _SIGNS)},
    **{sign: f"\\{sign}" for sign in "{}%#$&_"},
    **dict.fromkeys("\u2061\u2062\u2063\u2064\u200b", ""),
    "−": "-",
    "^": "\\wedge ",
}
_ACCENTS = {
    **dict.fromkeys("\u0302^ˆ", "hat"),
    **dict.fromkeys("\u0303~˜", "tilde"),
    **dict.fromkeys("\u0304\u0305¯‾", "overline"),
    **dict.fromkeys("\u20d7→", "vec"),
    **dict.fromkeys("\u0307˙", "dot"),
    **dict.fromkeys("\u0308¨", "ddot"),
}
_FUNCTION = re.compile(r"(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan)h|log|ln|exp|lim|min|max|det|gcd")


def symbols(text: str) -> str:
    text = " ".join(text.split())
    return f"\\{text} " if _FUNCTION.fullmatch(text) else "".join(map(_symbol, text))


def words(text: str) -> str:
    shown = re.sub(r"[{}%#$&_]", r"\\\g<0>", re.sub(r"[\s\\]+", " ", text))
    return f"\\text{{{shown}}}" if shown.strip() else shown


def scripted(base: str, below: str = "", above: str = "") -> str:
    base = base.strip()
    if not re.fullmatch(r"[^\W_]+|[\d.]+|\\[A-Za-z]+|[^\\]|\([^()]*\)", base):
        base = f"{{{base}}}"
    scripts = (("_", below.strip()), ("^", above.strip()))
    return base + "".join(f"{sign}{{{script}}}" for sign, script in scripts if script)


def accented(base: str, accent: str) -> str:
    name = _ACCENTS.get(accent.strip())
    return f"\\{name}{{{base}}}" if name else f"\\overset{{{symbols(accent)}}}{{{base}}}"


def fraction(above: str, below: str, ruled: bool = True) -> str:
    above, below = above.strip(), below.strip()
    return f"\\frac{{{above}}}{{{below}}}" if ruled else f"{{{above} \\atop {below}}}"


def root(base: str, degree: str = "") -> str:
    return f"\\sqrt{f'[{degree}]' if degree else ''}{{{base.strip()}}}"


def matrix(rows: Iterable[Iterable[str]]) -> str:
    body = " \\\\ ".join(" & ".join(row) for row in rows)
    return f"\\begin{{matrix}}{body}\\end{{matrix}}"


def delimited(formula: str, displayed: bool = False) -> str:
    """On one line, so that it can stand in a list item or a table's cell."""
    formula, sign = " ".join(formula.split()), "$$" if displayed else "$"
    return f"{sign}{formula}{sign}" if formula else ""


def _symbol(character: str) -> str:
    if character in _COMMANDS:
        return _COMMANDS[character]
    if "\U0001d400" <= character <= "\U0001d7ff":  # The italic and bold alphabets.
        character = unicodedata.normalize("NFKC", character)
    if character in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ":
        name = unicodedata.name(character).rpartition(" ")[2].lower().replace("lamda", "lambda")
        return f"\\{name.title() if character.isupper() else name} "
    return character
