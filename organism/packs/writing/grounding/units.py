"""The units that figures come in, so that 60 seconds is 60 s and a minute, and not 60 minutes."""

import re
from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    name: str
    measures: str
    size: Decimal | None
    """In the smallest unit of its system. None if it converts to no other exactly."""


# What each measures, then for each unit its size and its spellings.
_TABLE = {
    "time": """1e-6 nanosecond ns; 1e-3 microsecond µs μs; 1 millisecond ms msec;
        1000 second s sec; 60000 minute min; 3600000 hour h hr; 86400000 day d;
        604800000 week wk; - month mo; - year yr y; - decade; - century centuries""",
    "length": """1e-6 nanometre nanometer nm; 1 millimetre millimeter mm;
        10 centimetre centimeter cm; 1000 metre meter m; 1000000 kilometre kilometer km;
        25.4 inch inches; 304.8 foot feet ft; 914.4 yard yd; 1609344 mile mi""",
    "mass": """1e-3 microgram mcg µg μg; 1 milligram mg; 1000 gram gramme g;
        1000000 kilogram kilo kg; 1e9 tonne ton; - ounce oz; - pound lb; - stone""",
    "volume": """1 millilitre milliliter ml; 10 centilitre centiliter cl; 1000 litre liter l;
        - teaspoon teaspoonful tsp; - tablespoon tablespoonful tbsp; - cup; - pint; - quart;
        - gallon gal""",
    "data": """- bit; 1 byte; 1e3 kilobyte kb kib; 1e6 megabyte mb mib; 1e9 gigabyte gb gib gig;
        1e12 terabyte tb tib; - kilobit kbit kbps; - megabit mbit mbps; - gigabit gbit gbps""",
    "area": "- acre; - hectare ha",
    "speed": "- mph; - km/h kph kmh; - knot",
    "temperature": "- celsius °c centigrade c; - fahrenheit °f f; - kelvin",
    "power": "1 watt w; 1e3 kilowatt kw; 1e6 megawatt mw; 1e9 gigawatt gw; - kwh; - mwh",
    "current": "1 milliamp ma; 1000 amp ampere; - volt v; - millivolt mv",
    "frequency": "1 hertz hz; 1e3 kilohertz khz; 1e6 megahertz mhz; 1e9 gigahertz ghz",
    "money": "- dollar $ usd; - euro € eur; - pound £ gbp quid; - yen ¥ jpy; - cent; - penny pence",
}
_SPELLINGS: dict[str, set[Unit]] = {}
for _measures, _units in _TABLE.items():
    for _size, *_names in map(str.split, _units.split(";")):
        _unit = Unit(_names[0], _measures, None if _size == "-" else Decimal(_size))
        for _name in [*_names, *(f"{each}s" for each in _names if len(each) > 1)]:
            _SPELLINGS.setdefault(_name, set()).add(_unit)
# A bare m may be either.
_SPELLINGS["m"] |= _SPELLINGS["minute"]

_AFTER = re.compile(
    r"(?: ?(?:[-–]|to|or) ?\d[\d.,]*)?[ \xa0-]?(?:degrees? |° )?(km/h|°?[^\W\d_]+|[$€£¥])(?![\w'’])"
)
_ADVERBS = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week"}
_ADVERBS |= {"monthly": "month", "yearly": "year", "annual": "year", "annually": "year"}
_ADVERBS |= {"annum": "year", "night": "day", "qps": "second", "rps": "second", "rpm": "minute"}
_RATE = re.compile(r"(?:(/ ?|\b(?:per|an?|each|every) )|\b)([a-z]+)\b")
_SIGN = re.compile(r"([$€£¥]) ?(\d(?:[\d.,]*\d)?(?:k\b| [mb]illion\b)?)")
_SLASH = re.compile(r"(?<=\w) ?/ ?([a-z]+)\b")


def named(word: str) -> frozenset[Unit]:
    """The units that a word can be. A pound is a weight and a sum of money."""
    return frozenset(_SPELLINGS.get(word.casefold(), ()))


def measured(text: str, start: int, *ends: int) -> tuple[frozenset[Unit], str]:
    """The unit of the figure between `start` and one of `ends`, and the two as written."""
    if (sign := text[start - 1 : start]) in ("$", "€", "£", "¥"):
        return named(sign), text[start - 1 : max(ends)]
    for end in ends:
        if (after := _AFTER.match(text, end)) and named(after[1]):
            return named(after[1]), text[start : after.end()]
    return frozenset(), text[start : max(ends)]


def periods(text: str) -> set[str]:
    """The units of time by which its rates go: "a week", "/min", "monthly"."""
    found = set()
    for lead, word in _RATE.findall(text.casefold()):
        if word in _ADVERBS and (lead or word != "night"):
            found.add(_ADVERBS[word])
        elif lead:
            found |= {unit.name for unit in named(word) if unit.measures == "time"}
    return found


def spelt_out(text: str) -> str:
    """With words for currency signs and rates, which the entailment model misreads."""

    def money(found: re.Match[str]) -> str:
        return f"{found[2]} {min(named(found[1])).name}s"

    def rate(found: re.Match[str]) -> str:
        times = [unit.name for unit in named(found[1]) if unit.measures == "time"]
        return f" per {times[0]}" if times else found[0]

    return _SLASH.sub(rate, _SIGN.sub(money, text))
