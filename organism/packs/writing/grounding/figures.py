"""The numbers in a text, by value, so that 1,000, 1000 and one thousand are the same."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from organism.packs.writing.grounding.units import Unit, measured
from organism.packs.writing.text.numerals import SCALES, WORDS, value_of
from organism.text.quotes import ordinary

_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_IMPLIED = {word: n for n, word in enumerate(_ORDINALS.split(), 1)}
_IMPLIED |= {"once": 1, "single": 1, "both": 2, "twice": 2, "pair": 2, "double": 2, "triple": 3}
_IMPLIED |= {"decade": 10, "dozen": 12, "quarter": 25, "half": 50, "century": 100}
_SHORT_SCALES = {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9, "万": 4, "亿": 8, "億": 8}

_WORD = "|".join([*WORDS, *SCALES])
_FIGURE = re.compile(
    r"(?:(?P<factor>\d{1,9}(?:\.\d{1,30})?) ?(?:[×x*·]|\\times|\\cdot) ?)?"
    r"(?P<base>[1-9]\d{0,3})\^[({]?(?P<power>[-−+]?\d{1,3})(?!\.?\d|/\d)[)}]?"
    r"|(?:(?P<whole>\d{1,9}) )?(?P<above>\d{1,3})⁄(?P<below>[1-9]\d{0,2})"
    r"|(?P<sign>(?<![^\s(])[-−])?"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3}){1,6}(?![\d.,]\d|\d)|\d{1,30}(?:[.,]\d{1,30}){0,8}"
    r"|(?<![\w.])\.\d{1,30})"
    rf"(?:[ -]?(?P<scale>{'|'.join(SCALES)})\b|(?P<short>(?:mn|bn|[kmb])\b|[万亿億]))?"
    rf"|\b(?P<words>(?:{_WORD})(?:(?:[ -]|(?<=hundred) and )(?:{_WORD})){{0,8}})\b",
    re.IGNORECASE,
)
_PERCENT = re.compile(r" ?(?:%|per ?cent\b)", re.IGNORECASE)
_IN_A_NAME = re.compile(r"(?:[A-Za-z_]{2}|[A-UW-Za-uw-z_])\Z")
_ROUGHLY = re.compile(
    r"(?:about|around|roughly|nearly|almost|approximately|some|over|under|than|least|up to|~)"
    r" ?[$€£]?\Z",
    re.IGNORECASE,
)
_FRACTION = re.compile(r"(?<![\d/.])(\d)/([2-8])(?![\d/])")
_SHORT_RANGE = re.compile(r"\b(\d\d)\d\d ?[-–/] ?(\d\d)\b")

Value = Decimal | str
"""A version such as 1.2.3 stays a string."""


@dataclass(frozen=True)
class Figure:
    shown: str
    values: frozenset[Value]
    """Each way to read it: outside English, 1,500 may be a decimal."""
    parts: frozenset[Value]
    """What a source that holds it also holds: the 1.5 of 1.5 million, the 3.11 of 3.11.2."""
    spelled: bool
    percent: bool
    rough: bool
    """It follows a word like "about"."""
    units: frozenset[Unit] = frozenset()
    """Each way to read its unit."""
    written: str = ""
    """With its unit, for a message."""

    def converts(self, other: "Figure") -> bool:
        """Whether it is the same amount in another unit."""
        return any(
            ours.measures == theirs.measures and a * ours.size == b * theirs.size
            for ours, theirs in product(self.units, other.units)
            if ours.size and theirs.size
            for a, b in product(self.values, other.values)
            if isinstance(a, Decimal) and isinstance(b, Decimal)
        )

    def rounds(self, value: Value) -> bool:
        """Whether it could be `value`, rounded."""
        if isinstance(value, str):
            return False
        for own in self.values:
            if isinstance(own, Decimal) and own != value:
                decimals = -int(own.normalize().as_tuple().exponent)
                finer = -int(value.normalize().as_tuple().exponent) > decimals
                if self.rough and finer and abs(own - value) <= abs(own) / 10:
                    return True
        return False


def figures(text: str, language: str = "en", *, in_names: bool = False) -> list[Figure]:
    """In order. The digits of a name such as u32 count only with `in_names`."""
    text = ordinary(text)
    found = []
    for match in _FIGURE.finditer(text):
        before = text[max(match.start() - 16, 0) : match.start()]
        parts: set[Value] = set()
        if spelled := match["words"]:
            if language != "en":
                continue
            words = re.split(r"[ -]", spelled.casefold())
            values: set[Value] = {Decimal(value_of(words))}
            parts = {Decimal(WORDS[word]) for word in words if word in WORDS and len(words) < 3}
        elif _IN_A_NAME.search(before) and not in_names:
            continue
        elif match["base"]:
            power = Decimal(match["base"]) ** int(match["power"].replace("−", "-"))
            factor = Decimal(match["factor"] or 1)
            values, parts = {factor * power}, {factor, power} if match["factor"] else set()
        elif match["above"]:
            whole, above, below = (Decimal(match[n] or 0) for n in ("whole", "above", "below"))
            values, parts = {whole + above / below}, {above, below, whole or above}
        else:
            values, parts = _written(match, language)
        percent = bool(_PERCENT.match(text, match.end()))
        rough = bool(_ROUGHLY.search(before))
        read = frozenset(values), frozenset(parts), bool(spelled), percent, rough
        # The m of 5m has been read as a scale, and may be a unit.
        end = match.start("short") if match["short"] else match.end()
        found.append(Figure(match[0], *read, *measured(text, match.start(), end, match.end())))
    return found


def held(text: str, language: str = "en") -> set[Value]:
    """Every value that a source can be said to give."""
    # A typed 1/4 may be a date or a score, so it is read both as two figures and as a fraction.
    readings = {text, _FRACTION.sub(r"\1⁄\2", text)}
    found = (each for reading in readings for each in figures(reading, language, in_names=True))
    values = {value for each in found for value in each.values | each.parts}
    words = set(re.findall(r"[a-z]+", text.casefold()))
    values |= {Decimal(_IMPLIED[word]) for word in words & _IMPLIED.keys()}
    for match in _SHORT_RANGE.finditer(text):
        values.add(Decimal(match[1] + match[2]))
    return values | {
        Decimal(end) for end in re.findall(r"\b\d{4}(?: ?[-–] ?| to )\d\d(\d\d)\b", text)
    }


def _written(match: re.Match[str], language: str) -> tuple[set[Value], set[Value]]:
    digits = match["digits"]
    bare = set(_readings(re.sub(r"[ '’]", "", digits), language))
    parts = set(bare)
    if " " in digits or not bare or any(isinstance(value, str) for value in bare):
        pieces = re.split(r"[ ,]", digits)
        parts |= {value for piece in pieces for value in _readings(piece, language)}
        parts |= set(_readings(".".join(digits.split(".")[:2]), language))
    values = bare
    if scale := (match["scale"] or match["short"] or "").casefold():
        power = (SCALES | _SHORT_SCALES).get(scale, 0)
        values = {value.scaleb(power) for value in bare if isinstance(value, Decimal)}
        # 5m may be metres.
        values |= bare if match["short"] and scale.isascii() else set()
    if match["sign"]:
        parts |= values
        values = {-value if isinstance(value, Decimal) else value for value in values}
    return values or {digits}, parts


def _readings(digits: str, language: str) -> Iterator[Value]:
    marks = [(",", ".")] if language == "en" else [(",", "."), (".", ",")]
    read = False
    for group, point in marks:
        whole = rf"\d*|\d{{1,3}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"
        if digits and re.fullmatch(rf"(?:{whole})(?:[{point}]\d+)?", digits):
            read = True
            yield Decimal(digits.replace(group, "").replace(point, "."))
    if not read:
        yield digits
