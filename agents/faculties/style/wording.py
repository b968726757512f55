"""Rules about words: what the writer forbids, what the profile prefers, and machine filler."""

import re
from collections.abc import Iterator
from dataclasses import replace

from organism.packs.writing.text.piece import Aspect, Finding, Piece, Severity, without_code
from organism.packs.writing.text.requirements import Requirements
from organism.packs.writing.text.stock import CHATTER, STOCK, SUSPECT, plain_marks
from organism.packs.writing.voice.profiles import Profile
from organism.text.quotes import fold
from organism.text.sentences import Sentence

_QUOTATION = re.compile(r'"[^"]{1,400}"|“[^“”]{1,400}”')
_SUSPECTS_IN_A_HABIT = 3
_WORDS_TO_A_SUSPECT = 150

Said = list[tuple[Sentence, str]]


def forbidden(piece: Piece, asked: Requirements) -> Iterator[Finding]:
    said = _own_words(piece) if asked.banned else []
    for term in asked.banned:
        comment = f'The instructions rule out "{term}".'
        yield from _find(piece, said, _forms(term), "instructions-term", "high", comment)


def check(piece: Piece, profile: Profile, asked: Requirements) -> Iterator[Finding]:
    rules = profile.rules
    said = [
        (s, text) for s, text in _own_words(piece) if not (asked.title and s.text == asked.title)
    ]
    named: list[Finding] = []
    for term in filter(str.strip, rules.banned):
        comment = f'The profile bans "{term}".'
        named += _find(piece, said, _forms(term), "banned-term", "high", comment)
    for term, better in rules.preferred.items():
        comment = f'The profile prefers "{better}" to "{term}".'
        # "GitHub" over "Github" is a rule about case, and "Node.js" over "Node" holds its own term.
        cased = f"(?-i:{re.escape(term)})" if term.lower() == better.lower() else _forms(term)
        pattern = f"(?!(?-i:{re.escape(better)})){cased}" if len(better) > len(term) else cased
        if term.strip():
            named += _find(piece, said, pattern, "preferred-term", "medium", comment)
    yield from named
    if piece.language != "en":
        return
    taken = {(finding.line, fold(finding.quote)) for finding in named}
    allowed = [re.compile(_forms(term), re.IGNORECASE) for term in rules.allowed if term.strip()]
    for finding in _filler(piece, said, allowed):
        if (finding.line, fold(finding.quote)) not in taken:
            yield finding


def _filler(piece: Piece, said: Said, allowed: list[re.Pattern[str]]) -> Iterator[Finding]:
    def find(pattern: str, rule: str, severity: Severity, comment: str) -> list[Finding]:
        found = _find(piece, said, pattern, rule, severity, comment, "character")
        return [f for f in found if not any(term.search(plain_marks(f.quote)) for term in allowed)]

    yield from find(CHATTER, "chatter", "high", "This is an assistant talking, or a blank. Cut it.")
    stock = [f for p, mend in STOCK.items() for f in find(p, "stock-phrase", "medium", mend)]
    yield from stock
    # People use each of these too. It is their density that marks a machine.
    suspects = [
        each
        for each in find(SUSPECT, "stock-word", "low", "Say it more plainly, or cut it.")
        if not any(each.location == s.location and each.quote in s.quote for s in stock)
    ]
    kinds = list(dict.fromkeys(each.quote.lower().rstrip(",") for each in suspects))
    dense = (len(kinds) + len(stock)) * _WORDS_TO_A_SUSPECT > len(piece.counts["words"])
    if dense and suspects and len(kinds) + len(stock) >= _SUSPECTS_IN_A_HABIT:
        comment = f"These words add up to filler: {', '.join(kinds)}. Put facts in their place."
        yield replace(suspects[0], severity="medium", comment=comment)
        yield from suspects[1:]


def _own_words(piece: Piece) -> Said:
    """Each sentence without its code and quotations, which are not the writer's to reword."""
    return [
        (s, plain_marks(_QUOTATION.sub(lambda quoted: "_" * len(quoted[0]), without_code(s))))
        for s in piece.sentences
        if not piece.blocks[s.block].quoted
    ]


def _forms(term: str) -> str:
    """The term, with its regular English endings."""
    term = " ".join(plain_marks(term).split())
    if len(term) < 4 or not (term.isascii() and term[-1].isalpha()):
        return re.escape(term)
    if term.endswith("e"):
        return f"{re.escape(term[:-1])}(?:e[sd]?|ing)"
    if term.endswith("y"):
        return f"{re.escape(term[:-1])}(?:y(?:s|ed|ing)?|ie[sd])"
    return f"{re.escape(term)}(?:e?s|ed|ing)?"


def _find(
    piece: Piece,
    said: Said,
    pattern: str,
    rule: str,
    severity: Severity,
    comment: str,
    aspect: Aspect = "terminology",
) -> Iterator[Finding]:
    # An edge is needed only between letters of a script that is written with spaces.
    letter = r"[0-9A-Za-z\u00c0-\u052f]"
    edge = f"(?:(?<!{letter})|(?!{letter}))"
    compiled = re.compile(f"{edge}(?:{pattern}){edge}", re.IGNORECASE)
    for sentence, text in said:
        quotes = (sentence.text[found.start() : found.end()] for found in compiled.finditer(text))
        for quote in dict.fromkeys(filter(None, quotes)):
            line = piece.line_of(sentence, quote)
            yield Finding(rule, severity, comment, line, quote, piece.locate(sentence), aspect)
