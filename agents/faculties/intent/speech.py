"""A request as people speak it: with hesitations, and with the act in one clause of several."""

import re
from typing import NamedTuple

from .mentions import QUOTED

_HESITATION = r"\b(?:[Uu]m+|[Uu]h+|[Ee]rm?|[Hh]m+)\b,? "
_STUTTER = r"\b(?P<word>the|my|an?|to) (?=(?P=word) )"
# As a shell completes a name, or a terminal pastes a dropped file: `my\ notes/day\ one.md`.
_ESCAPED = re.compile(r"""(?<!\S)(?![A-Za-z]:\\)[^\s"\\]+(?:\\[ ()'&][^\s"\\]*)+(?<![,.;:?!])""")
_CLAUSE = re.compile(
    r"(?i)[,;:?!]+(?: |$)|\.(?: |$)| [-–—]+ | (?:so|but|and|because|since|then)(?= )"
    r"| (?=(?:can|could|would) you |let'?s |please |don'?t (?!want|need|like))"
)
_LEAD = re.compile(
    r"(?i)(?:(?:so|ok|okay|yeah|yes|hey|hi|oh|well|right|alright|now|just|like|maybe|also|and|brain"
    r"|please|pls|kindly|actually|finally|quickly|go ahead|let'?s|let us|time to|help me|to"
    r"|(?:can|could|would|will|shall) (?:you|we|i|u)|(?:you|we|i) (?:can|could|should|must)"
    r"|(?:i|we)(?:'d| would)? (?:like|love|want|need)(?: you)? to|is (?:it )?possible to"
    r"|it'?s time to)(?: |$))*"
)
_FORBIDS = re.compile(r"(?i)(?:don'?t|do not|never|no need to|not ready to) (?!want|need|mind)(.+)")
_DEFERS = re.compile(r"(?i)(?:before|after|until|once|instead of) ")


class Clauses(NamedTuple):
    said: list[str]
    """Each from its first word of substance, without "could you please"."""
    forbidden: list[str]
    """The "publish it" of "don't publish it"."""


def fluent(text: str) -> str:
    """Without its "um" and its "the the". What is quoted stays, and an escaped path is quoted."""
    text = _ESCAPED.sub(_unescaped, text)
    pattern = rf"(?P<quoted>{QUOTED.pattern})|{_HESITATION}|{_STUTTER}"
    mended = re.sub(r"\b(?:teh|hte) ", "the ", text)
    return re.sub(pattern, lambda found: found["quoted"] or "", mended).strip() or text


def clauses(text: str) -> Clauses:
    parts = [bare for part in _CLAUSE.split(text.replace("’", "'")) if (bare := unled(part))]
    forbidden = [found[1] for part in parts if (found := _FORBIDS.match(part))]
    said = [part for part in parts if not _FORBIDS.match(part)]
    return Clauses([part for part in said if not _DEFERS.match(part)] or said, forbidden)


def within(text: str, noun: str) -> str:
    """What follows "in the article," which says only where something is to be done."""
    found = re.fullmatch(
        rf"(?is)(?:on|in|for) the {re.escape(noun)}(?:[,:]| (?=also )) ?(.+)", unled(text)
    )
    return found[1] if found else ""


def unled(clause: str) -> str:
    return _LEAD.sub("", clause.strip(), count=1)


def _unescaped(path: re.Match[str]) -> str:
    name = re.sub(r"\\([ ()'&])", r"\1", path[0])
    return f'"{name}"' if re.search(r"[/.]", name) else f'"./{name}"'
