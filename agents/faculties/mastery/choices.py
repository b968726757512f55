"""Grade the answer to a multiple-choice question."""

import re
from collections.abc import Sequence

from organism import InputError

from . import short

_LABEL = re.compile(
    r"(?:(?:option|choice|answer|number)\s*:?\s*)?[(\[]?([a-z]|[0-9]{1,2})(?:[).:\]]+\s*(.*))?",
    re.IGNORECASE | re.DOTALL,
)


def grade(answer: str, reference: str, options: Sequence[str]) -> bool | None:
    """None when the answer picks no option, or more than one."""
    right = _pick(reference, options)
    if right is None:
        cause = f"The reference {reference!r} is not one of the options."
        raise InputError(cause, "Give the right option's text as the reference.")
    picked = _pick(answer, options)
    if picked is None:
        return False if short.gives_up(answer) else None
    return options[picked] == options[right]


def _pick(answer: str, options: Sequence[str]) -> int | None:
    # An option's own text comes first: among `2`, `3` and `4`, a 3 is not the third.
    for said in (answer.strip(), short.unhedged(answer)):
        for form in (str.strip, short.written):
            same = [n for n, option in enumerate(options) if form(option) == form(said)]
            if same:
                return same[0]
        if (label := _LABEL.fullmatch(said)) and (place := _place(label[1])) < len(options):
            # In `b) text`, the two must not disagree.
            if label[2] and _by_text(label[2], options) not in (None, place):
                return None
            return place
    signs = [n for n, each in enumerate(options) if short.is_sign(each)]
    named = (n for n in signs if short.grade_sign(answer, options[n]))
    return next(named, _by_text(short.unhedged(answer), options))


def _place(label: str) -> int:
    return (int(label) - 1) % 100 if label.isdigit() else ord(label.lower()) - ord("a")


def _by_text(said: str, options: Sequence[str]) -> int | None:
    """The one option that is nearest, if any is near. The others show which words are real."""
    nearness = [short.nearness(said, option) for option in options]
    best = max(nearness)
    return nearness.index(best) if best and nearness.count(best) == 1 else None
