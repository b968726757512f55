"""The days that a question names: "last week", "on 18 December", "since 2026-12-01"."""

import calendar
import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

# Not calendar's names, which follow the locale.
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = ("a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_LENGTHS = {"day": 1, "week": 7, "month": 30, "year": 365}

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>(?:19|20)\d\d)"
_COUNT, _UNIT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})", r"(?P<unit>day|week|month|year)s?"
_PREPOSITION = r"(?:(?P<edge>since|after|before|until)|on|in|during|from|between|over|for)"
_RANGE = re.compile(r" (?:and|to|until|through|-|–) ", re.IGNORECASE)

Days = tuple[date, date]


class Period(NamedTuple):
    since: date | None
    until: date | None
    span: tuple[int, int]
    """Where the question names it."""


def period(text: str, today: date) -> Period | None:
    """None if the text names no day, or one that no calendar has."""
    for pattern, read in _FORMS:
        if not (found := pattern.search(text)):
            continue
        try:
            first, last = read(found, today)
        except (ValueError, OverflowError):
            return None
        joined = _RANGE.match(text, found.end())
        end = period(text[joined.end() :], today) if joined else None
        if joined and end and end.span[0] == 0 and end.until and first <= end.until:
            return Period(first, end.until, (found.start(), joined.end() + end.span[1]))
        day = timedelta(1)
        edges = {
            "since": (first, None),
            "after": (last + day, None),
            "before": (None, first - day),
            "until": (None, last),
        }
        since, until = edges.get((found["edge"] or "").lower(), (first, last))
        return Period(since, until, found.span())
    return None


def _calendar_day(found: re.Match[str], today: date) -> Days:
    """A day or a month. With no year, it is the latest that has begun."""
    parts = found.groupdict()
    name = parts["month"].lower()
    month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
    day = int(parts.get("day") or 1)
    year = int(parts["year"] or today.year - ((month, day) > (today.month, today.day)))
    first = date(year, month, day)
    return (first, first) if parts.get("day") else _around(first, "month")


def _around(day: date, unit: str) -> Days:
    """The calendar week, month or year that a day is in. Weeks start on Monday."""
    if unit == "week":
        monday = day - timedelta(day.weekday())
        return monday, monday + timedelta(6)
    if unit == "month":
        return day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
    return (date(day.year, 1, 1), date(day.year, 12, 31)) if unit == "year" else (day, day)


def _back(today: date, unit: str, count: int) -> Days:
    days = _around(today, unit)
    for _ in range(count):
        days = _around(days[0] - timedelta(1), unit)
    return days


def _count(found: re.Match[str]) -> int:
    said = (found["count"] or "a").lower()
    return int(said) if said.isdigit() else _COUNTS.index(said) + 1


def _weekday(found: re.Match[str], today: date) -> Days:
    ago = (today.weekday() - _WEEKDAYS.index(found["name"].lower())) % 7
    return _back(today, "day", ago or 7 * bool(found["last"]))


def _recent(found: re.Match[str], today: date) -> Days:
    return today - timedelta(_count(found) * _LENGTHS[found["unit"].lower()]), today


_READINGS: list[tuple[str, Callable[[re.Match[str], date], Days]]] = [
    (rf"{_YEAR}[-/_.](?P<month>\d\d?)[-/_.](?P<day>\d\d?)", _calendar_day),
    (rf"(?:the )?{_DAY} (?:of )?{_MONTH}(?:,? {_YEAR})?", _calendar_day),
    (rf"{_MONTH} {_DAY}(?:,? {_YEAR})?", _calendar_day),
    (rf"(?:(?<=in )|(?<=since )|(?<=during )|(?=\w+ \d{{4}})){_MONTH}(?: {_YEAR})?", _calendar_day),
    (rf"(?:the last|(?:the )?past|last(?= {_COUNT.replace('?P<count>', '?:')} ))"
     rf" (?:{_COUNT} )?{_UNIT}(?! of)", _recent),
    (rf"{_COUNT} {_UNIT} ago", lambda f, today: _back(today, f["unit"].lower(), _count(f))),
    (r"(?:this|(?P<last>last)) (?P<unit>week|month|year)(?! of)",
     lambda f, today: _back(today, f["unit"].lower(), bool(f["last"]))),
    (r"today|this morning|(?P<last>yesterday|last night)",
     lambda f, today: _back(today, "day", bool(f["last"]))),
    (rf"(?:(?P<last>last )|(?<=on )|(?<=since ))(?P<name>{'|'.join(_WEEKDAYS)})", _weekday),
]  # fmt: skip
_FORMS = [
    (re.compile(rf"\b(?:{_PREPOSITION} )?(?:{pattern})(?:['’]s)?\b", re.IGNORECASE), read)
    for pattern, read in _READINGS
]
