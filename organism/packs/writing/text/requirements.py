"""What a writer's instructions ask for that code can verify. The wording understood is English."""

import re
from dataclasses import dataclass, field
from typing import Any

from organism.packs.writing.text.numerals import TENS, WORDS, value_of

# Nothing is given back once matched, or "twenty-five" would be read as a range.
_NAMED = (
    rf"(?>(?:{'|'.join(TENS)})[- ](?:one|two|three|four|five|six|seven|eight|nine)\b"
    rf"|(?:{'|'.join(WORDS)})\b)"
)
_HUNDREDS = rf"(?:a|{_NAMED}) hundred(?: (?:and )?{_NAMED}(?! hundred| thousand))?+"
_NUMBER = (
    r"(?:\d{1,3}(?:[,.]\d{3})(?!\d)|\d{1,2}(?:\.\d)?k|\d{1,6}"
    rf"|(?:a|{_NAMED}) thousand(?: {_HUNDREDS})?+|{_HUNDREDS}|{_NAMED}|single)"
)
_UNITS = {
    "words": "words?",
    "paragraphs": "paragraphs?|paras?",
    "sentences": "sentences?",
    "characters": "characters?|chars?",
    "bullets": "bullet points?|bullets?|steps?",
    "figures": "figures?|images?|pictures?|illustrations?|diagrams?",
    "callouts": "call-?outs?|admonitions?",
    "headings": "(?:sub-?)?head(?:ing|er)s?|sections?",
    "hashtags": "hash ?tags?",
    "emoji": "emojis?",
}
_FEATURES = {name: _UNITS[name] for name in ("figures", "callouts", "hashtags", "emoji")} | {
    "headings": "(?:sub-?)?head(?:ing|er)s?",
    "bullets": "bullet(?:ed)? (?:points?|lists?)|bullets?|lists",
    "code": "code(?: blocks?| samples?| snippets?| examples?)?",
    "tables": "tables?",
    "dashes": "(?:em[- ]?)?dash(?:es)?",
    "exclamations": "exclamation (?:mark|point)s?",
    "deck": "deck|subtitle",
    "titled": "title",
}
_AT_MOST = (
    r"at most|(?:no|not|never) (?:more|longer) than|up to|under|below|within|(?:less|fewer|shorter)"
    r" than|max(?:imum|\.)?(?: of)?:?|(?:not|n't|never) (?:exceed|go over|(?:use|write) more than)"
    r"|limit(?:ed)?(?: it)? (?:to|of)|<=?"
)
_AT_LEAST = (
    r"at least|(?:no|not) (?:less|fewer|shorter) than|(?:more|longer) than|over"
    r"|min(?:imum|\.)?(?: of)?:?|>=?"
)
_COUNT = re.compile(
    rf"(?:(?P<most>{_AT_MOST}) ?|(?P<least>{_AT_LEAST}) ?|(?P<exact>exactly) )?"
    rf"(?<![\w.,])(?:(?P<low>{_NUMBER})(?: ?[-–] ?| to | or | and ))?(?P<n>{_NUMBER})(?P<plus>\+)?"
    r"[- ]?(?:(?:short|long|brief|tight|full|plain|numbered|simple|clear) )?"
    rf"(?:{'|'.join(f'(?P<{unit}>{names})' for unit, names in _UNITS.items())})\b"
    r"(?: (?:(?P<less>or (?:less|fewer)|max(?:imum)?\b|at most|tops)|(?P<more>or more|minimum)))?"
)
# A count of one part of the piece says nothing about the whole.
_PART = r"(?:title|headline|intro\w*|opening|hook|summary|conclusion|deck|ending)"
_PART_BEFORE = re.compile(
    rf"\b(?:each|every|per|first|last|final|{_PART}|sentences|paragraphs|bullets|headings"
    r"|(?:open|start|begin|end|close|finish) with|add|cut|remove|drop|by)\b(?!.*\band\b)[^,.;]*$"
)
_PART_AFTER = re.compile(rf" (?:each|per|apiece|shorter|longer|(?:in|for) (?:each|the)|{_PART})\b")
_NO = (
    r"\b(?:no|without|avoid|skip|omit|drop|remove|leave out|zero|neither"
    r"|(?:don't|do not|never) (?:use|include|add|want|need))"
)
_FILL = r"(?:(?:any|the|all|an?|using|need for) )*"
_ANY = "|".join(_FEATURES.values())
_REFUSED = re.compile(
    rf"{_NO} {_FILL}((?:[\w-]+(?:, | n?or |/)){{0,3}}(?:{_ANY})"
    rf"(?:(?:,? (?:n?or|and) |, |/)(?:{_ANY})){{0,8}})\b(?! of | in the | (?:longer|over|that) )"
)
_WANTED = re.compile(rf"\b(?:with|include|add|use|using|as) (?:(?:an?|some|a few) )?({_ANY})\b")
_QUOTED = r"""(?:"[^"]{1,120}"|'[^']{1,120}'(?!\w))"""
_TERM = rf"(?:{_QUOTED}|[\w-]+)"
_BANNED = re.compile(
    r"\b(?:avoid(?: using)?|without(?: using)?|no|(?:don't|do not|never) (?:use|say|write|mention))"
    rf" (?:the (?:word|term|phrase):? ({_TERM}(?:,? n?or {_TERM}|(?:,| and) {_QUOTED}){{0,20}})"
    rf"|the (?:word|term|phrase)s:? ({_TERM}(?:, (?!(?:n?or|and|no) ){_TERM}){{0,20}}"
    rf"(?:,? (?:n?or|and) {_TERM})?)|({_QUOTED}(?:(?:,? (?:n?or|and)|,) {_QUOTED}){{0,20}}))",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"\b(?:titled?(?: it| is| should be| must be| to)?|call it|headline):? "
    rf"(?P<quoted>{_QUOTED})|\btitle: (?P<bare>[^.;\"]{{1,120}})",
    re.IGNORECASE,
)
_TYPED = str.maketrans("“”‘’", "\"\"''")
_LEEWAY = 0.2


@dataclass(frozen=True)
class Span:
    least: int = 0
    most: int | None = None

    def holds(self, count: int) -> bool:
        return self.least <= count and (self.most is None or count <= self.most)

    def __str__(self) -> str:
        if self.most is None:
            return f"at least {self.least:,}"
        if self.least == self.most:
            return f"{self.most:,}"
        return f"{self.least:,} to {self.most:,}" if self.least else f"at most {self.most:,}"


@dataclass(frozen=True)
class Requirements:
    """None means that the instructions do not say."""

    words: int | None = None
    """A length to aim for, safely inside `counts["words"]`."""
    paragraphs: int | None = None
    figures: bool | None = None
    callouts: bool | None = None
    headings: bool | None = None
    title: str | None = None
    banned: tuple[str, ...] = ()
    counts: dict[str, Span] = field(default_factory=dict)
    """All that is to be counted, by its name in `Piece.counts`."""

    @property
    def sets_length(self) -> bool:
        return bool(self.counts.keys() & {"words", "paragraphs", "sentences", "characters"})

    def refuses(self, name: str) -> bool:
        return name in self.counts and self.counts[name].most == 0


def read_requirements(instructions: str | None) -> Requirements:
    """Where two instructions disagree, the later one holds."""
    text = " ".join((instructions or "").translate(_TYPED).replace("\n", "; ").split())
    title = next((m["bare"] or m["quoted"][1:-1] for m in [*_TITLE.finditer(text)][::-1]), None)
    banned = [
        term.strip("\"',.")
        for found in _BANNED.finditer(text)
        for term in re.findall(_TERM, found[1] or found[2] or found[3])
        if term not in ("or", "nor", "and")
    ]
    text = re.sub(rf"(?<!\w){_QUOTED}", ";", _TITLE.sub(";", _BANNED.sub(";", text))).lower()
    counts = _counts(text)
    wanted: dict[str, Any] = {
        name: counts[name].most != 0 for name in ("figures", "callouts", "headings") & counts.keys()
    }
    words, paragraphs = counts.get("words"), counts.get("paragraphs")
    return Requirements(
        words=_aim(words) if words else None,
        paragraphs=paragraphs.most or paragraphs.least if paragraphs else None,
        title=title,
        banned=tuple(filter(None, banned)),
        counts=counts,
        **wanted,
    )


def _counts(text: str) -> dict[str, Span]:
    said: list[tuple[int, str, Span]] = []
    for pattern, span in ((_WANTED, Span(1)), (_REFUSED, Span(0, 0))):
        for found in pattern.finditer(text):
            named = [n for n, names in _FEATURES.items() if re.search(rf"\b({names})\b", found[1])]
            said += [(found.end(), name, span) for name in named]
    for found in _COUNT.finditer(text):
        unit = next(unit for unit in _UNITS if found[unit])
        partial = _PART_BEFORE.search(text[max(0, found.start() - 40) : found.start()])
        if not partial and not _PART_AFTER.match(text, found.end()):
            said.append((found.end(), unit, _span(found, unit)))
    counts: dict[str, Span] = {}
    for _, name, span in sorted(said, key=lambda each: each[0]):
        before = counts.get(name)
        if before and before.most is None and not span.least and (span.most or 0) > before.least:
            span = Span(before.least, span.most)
        counts[name] = span
    return counts


def _span(found: re.Match[str], unit: str) -> Span:
    number = _number(found["n"])
    if found["low"]:
        return Span(*sorted([_number(found["low"]), number]))
    if found["most"] or found["less"]:
        strict = found["most"] in ("fewer than", "less than")
        return Span(0, max(number - strict, 0))
    if found["least"] or found["more"] or found["plus"]:
        return Span(number + (found["least"] == "more than"))
    if unit in ("words", "characters"):
        # People and programs count words differently, so even "exactly" has some room.
        room = round(number * (0.02 if found["exact"] else _LEEWAY))
        return Span(number - room, number + room)
    return Span(number, number)


def _number(text: str) -> int:
    if not text[0].isdigit():
        return 1 if text == "single" else value_of(re.split("[- ]", text))
    if text.endswith("k"):
        return round(float(text[:-1]) * 1000)
    return int(re.sub(r"\D", "", text))


def _aim(span: Span) -> int:
    if span.most is None:
        return round(span.least * 1.15)
    return (span.least + span.most) // 2 if span.least else round(span.most * 0.85)
