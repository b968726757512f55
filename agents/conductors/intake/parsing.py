"""What an idea's own words say of its topic, work type and size."""

import re
from dataclasses import dataclass

from organism.packs.writing.text.requirements import read_requirements

from . import software
from .contract import Size, WorkType

_NOUNS: dict[WorkType, str] = {
    "article": r"blog post|blog entry|article|essay|piece|explainer|write-?up|deep[ -]dive|series",
    "post": r"(?:linkedin|social(?: media)?)(?: post| update)?|post|tweet",
    "docs": r"docs(?: page)?|documentation|how-to(?: guide| page)?|guide|tutorial|runbook",
    "research": r"research|sources|reading list|literature review",
}
_VERBS: dict[WorkType, str] = {
    "docs": r"document",
    "research": r"research(?: into| on)?|investigate|look into|read up on|find out(?: about)?",
    "article": r"(?:write|blog)(?: something)? (?:about|on)|write up|explain",
}
_PREAMBLE = re.compile(
    r"(?:(?:(?:add|file|an|a|new) )*(?:idea|todo|to do|note to self|task)\s*:"
    r"|(?:please|maybe|someday|let['’]s|(?:can|could) you|remember to"
    r"|remind me to|(?:i|we)(?: should| could| might| must| want(?: to)?| need(?: to)?"
    r"|(?:['’]d| would) like(?: to)?)|(?:an )?idea for)\b[,:]?)\s*",
    re.IGNORECASE,
)
_KIND = (
    r"(?:(?:an?|some|the) (?:[\w,-]+ ){0,3}?|(?:short|quick|long|new|detailed|in-depth) )?"
    f"(?:{'|'.join(f'(?P<{kind}>{nouns})' for kind, nouns in _NOUNS.items())})"
    r"(?: idea)?(?: for linkedin(?P<social>))?"
)
# "write a short LinkedIn post about": the kind of piece is named before its topic, never in it.
_PIECE = re.compile(
    r"(?:(?:write|draft|make|do|create|prepare|gather|collect|find|put together)(?: me| up)? )?"
    rf"{_KIND}(?:\s*:| [-–—] | (?=comparing|how |why )"
    r"| (?:about|on|for|to|into|from|out of|covering|explaining|that explains)\b)\s*",
    re.IGNORECASE,
)
_TURN = re.compile(rf"turn (?P<topic>.{{1,200}}?) into (?P<piece>{_KIND})\b", re.IGNORECASE)
_NOTES = re.compile(r"my notes (?:on|about) (.+)|my (.+) notes", re.IGNORECASE)
# The second group also opens topics, as in "order of operations", so it needs an object.
_CHORE = re.compile(
    r"(?:fix|buy|renew|reply to|refactor|rename|tidy|clean up|back up) "
    r"|(?:repair|order|pay|call|e-?mail|book|cancel|install|upgrade|update|migrate|delete|remove"
    r"|add|move|deploy|implement) (?:the|an?|my|our|this|that|some|all)\b",
    re.IGNORECASE,
)
_TOPIC_END = re.compile(
    r"(?<=\w\w\w)[.!?](?:\s|$)|[;\n。！？]|\s[-–—]\s|\s\("
    r"|,? (?:in )?(?:about |around |roughly |under )?\d[\d,]* words"
    r"|, (?=keep|make|aim|for |with |focus|but |please|no more|ask me|check with)",
    re.IGNORECASE,
)
_SMALL = re.compile(r"\b(?:short|quick|brief|tiny)\b(?!-)", re.IGNORECASE)
_LARGE = re.compile(r"\b(?:long|deep[ -]dive|in-depth|comprehensive|series)\b", re.IGNORECASE)
_CAUTION = re.compile(r"\b(?:ask me|check with me|confidential|embargo(?:ed)?)\b", re.IGNORECASE)
_SMALL_WORDS, _LARGE_WORDS = 300, 1500
_TOPIC_CHARACTERS = 120


@dataclass(frozen=True)
class Idea:
    topic: str
    type: WorkType
    size: Size
    wants_a_person: bool
    rest: str
    """What it says after the topic."""
    may_be_code: bool = False


def read(
    text: str, given: WorkType | None = None, *, code: bool = False, coder: bool = False
) -> Idea:
    """The cues are English. Any other idea is an article, or with `code` a feature."""
    body = text
    while (found := _PREAMBLE.match(body)) and body[found.end() :]:
        body = body[found.end() :]
    if turn := _TURN.match(body):
        body = f"{turn['piece']}: {turn['topic']};{body[turn.end() :]}"
    kind, start = _kind(body)
    cued = kind not in ("article", "chore") or start > 0
    doubt = not (given or cued) and software.may_be_code(body, chore=kind == "chore", coder=coder)
    if code:  # The whole order is its title: "document the flags", not "the flags".
        kind = software.kind(body) if not cued else "research" if kind == "research" else "docs"
        start = 0
    end = _TOPIC_END.search(body, start + 1)
    topic = _shortened(body[start : end.start() if end else None])
    if not any(character.isalnum() for character in topic):
        start, topic = 0, _shortened(body)
    rest = " ".join(body[start:].split()).partition(topic)[2]
    if kind != "chore" and not code and (notes := _NOTES.fullmatch(topic)):
        topic = notes[1] or notes[2]
    kind = given or kind
    size = _size(f"{body[:start]} {rest}", kind)
    return Idea(topic, kind, size, bool(_CAUTION.search(rest)), rest, doubt)


def _kind(text: str) -> tuple[WorkType, int]:
    """The work type, and where the topic starts."""
    if found := _PIECE.match(text):
        named = next(kind for kind in _NOUNS if found[kind])
        return "post" if found["social"] is not None else named, found.end()
    for kind, verbs in _VERBS.items():
        if found := re.match(rf"(?:{verbs}):?\s+", text, re.IGNORECASE):
            return kind, found.end()
    if text.lower().startswith("how to "):
        return "docs", 0
    return "chore" if _CHORE.match(text) else "article", 0


def _size(around_topic: str, kind: WorkType) -> Size:
    if words := read_requirements(around_topic).words:
        return "small" if words <= _SMALL_WORDS else "large" if words >= _LARGE_WORDS else "medium"
    if _LARGE.search(around_topic):
        return "large"
    return "small" if kind in ("post", "chore") or _SMALL.search(around_topic) else "medium"


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    if len(line) > _TOPIC_CHARACTERS:
        line = line[:_TOPIC_CHARACTERS].rpartition(" ")[0] or line[:_TOPIC_CHARACTERS]
    return line.rstrip(" .,:")
