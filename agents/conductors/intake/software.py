"""Whether an idea reads as a change to software, and as which kind of change."""

import re
from typing import Literal

from organism.text.analysis import terms

# An order is seldom the topic of an article. These are the orders that people give about code.
_ORDERS = """
add adjust allow avoid bump catch configure convert correct create decouple dedupe deduplicate
delete deprecate detect disable drop enable enforce ensure expose extend extract fix handle hide
ignore improve include increase integrate introduce let make merge migrate move optimise optimize
parse prevent provide reduce reject remove rename reorganise reorganize replace resolve restore
restructure revert rework rewrite send show simplify skip stop support tidy unify update upgrade
validate
"""
# These open topics too, as in "cache eviction policies".
_ORDERS_OR_NOUNS = """
build cache change check clean display install limit log patch pin port refresh retry return set
sort speed split store switch use wire
"""
_ARTICLES = ("a", "an", "the", "all", "our", "my", "every", "each")
_OBJECTS = (*_ARTICLES, "up", "to", "for", "that")
# Any other word that an article follows is taken for an order, unless it is one of these.
_NO_ORDER = re.compile(
    r"\w+(?:ing|ed|[^s]s|\W)|compare|contrast|describe|discuss|explore|cover|review|summari[sz]e"
    r"|analy[sz]e|outline|tell|teach|write|draft|inside|behind|beyond|towards?|without"
)
_ALWAYS = re.compile(
    r"(?:re)?implement\b|refactor\b|debug\b|(?:write|add) (?:\w+ ){0,2}(?:tests?|script|function)\b"
    r"|\[?(?:bug|bugfix|feat|feature(?: request)?|fix|perf)(?:\(\S+\))?!?[:\]]",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"`[^`]+`|\w\(\)|\b[A-Za-z]+_\w+|(?<!\S)--[a-z]|#\d|\w(?:Error|Exception)\b"
    r"|\w\.(?:py|[jt]sx?|go|rs|rb|java|kt|c|cpp|h|cs|php|sh|css|toml|ya?ml|json|sql)\b"
)
_WORDS = re.compile(
    r"\b(?:api|bug|button|ci|class|cli|code(?:base)?|config|crash|database|dependenc(?:y|ie)|endpoint"
    r"|error|exception|flag|function|handler|lint(?:er)?|method|module|off-by-one|parser|pr|query"
    r"|regression|repo(?:sitory)?|schema|script|server|test|timeout|validation|variable)e?s?\b",
    re.IGNORECASE,
)
_FAULT = re.compile(
    r"\b(?:crash(?:es|ed|ing)?|fails|failing|throws|raises|panics|hangs|segfaults?|flaky|broken"
    r"|(?:does|do|is|are)(?: not|n['’]t) work(?:ing)?|not working|returns (?:the wrong|\d{3})"
    r"|(?:error|exception) (?:when|on|if|while))\b",
    re.IGNORECASE,
)
_BUG = re.compile(
    r"^\W*(?:fix|debug|repair|correct|resolve)|\b(?:bug(?:fix)?|regression|wrong)\b", re.I
)
_REFACTOR = re.compile(
    r"(?:refactor|rename|extract|simplify|split|tidy|clean ?up|restructure|reorgani[sz]e|move"
    r"|de-?dup(?:licat)?e|decouple|inline|unify)\b",
    re.IGNORECASE,
)
_TOPIC = re.compile(r"(?:why|how|what|when|where|who|which|on|notes)\b", re.IGNORECASE)


def may_be_code(text: str, *, chore: bool, coder: bool) -> bool:
    """A chore is left to its owner and does no harm, so it takes more to doubt one.

    The cues miss much. So from a `coder`, who has filed code tasks, all but a question is doubted.
    """
    if _ALWAYS.match(text):
        return True
    if chore:
        return bool(_CODE.search(text) or _WORDS.search(text))
    if coder:
        return not _TOPIC.match(text)
    first, second = [*text.lower().split(), "", ""][:2]
    order = first in _ORDERS.split() and second not in ("", "of", "and", "vs")
    order |= first in _ORDERS_OR_NOUNS.split() and (second in _OBJECTS or bool(_CODE.search(text)))
    order |= second in _ARTICLES and bool(terms(first, "en")) and not _NO_ORDER.fullmatch(first)
    told = _FAULT.search(text) or (_CODE.search(text) and re.search(r"\b(?:should|must)\b", text))
    return order or bool(told and not _TOPIC.match(text))


def kind(text: str) -> Literal["feature", "bug", "refactor"]:
    if _REFACTOR.match(text):
        return "refactor"
    adds = re.match(r"(?:add|implement|support|allow|feat)", text, re.IGNORECASE)
    return "bug" if not adds and (_BUG.search(text) or _FAULT.search(text)) else "feature"


def issue(text: str) -> int | None:
    found = re.search(r"\b(?:issue|fix(?:es)?|closes?|resolves?):? #([0-9]{1,9})\b", text, re.I)
    return int(found[1]) if found else None
