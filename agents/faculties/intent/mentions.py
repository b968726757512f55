"""What a sentence mentions: paths, quoted text, and its subject."""

import re
from collections.abc import Collection

_END = r"""[^\s"'“”‘’`,;:!?().]"""
PATH = re.compile(
    rf"""(?<![^\s"'“‘`(])(?:
        (?:~|\.\.?)?/[^\s"“”`]*{_END} | [A-Za-z]:\\\S*{_END}
      | [\w.-]+(?:/[\w.-]*)*\.(?:md|mdx|markdown|txt|rst|pdf|html?|docx|org|ipynb)\b
      | (?:[\w.-]+/)+(?=\s|$)
    )""",
    re.VERBOSE,
)
_RELATIVE = re.compile(r"(?<!\S)\w[\w.-]*(?:/[\w.-]*\w)+")
QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|“([^”]+)”|'(.+?)'|‘(.+?)’|`([^`]+)`)(?!\w)""")

_NOTES = r"(?:my|the|our|these|those) (?:own )?(?:notes?|vault|knowledge base)"
_FRAMING = re.compile(
    rf"""\b(?:(?:according\ to|based\ on|going\ by|out\ of|from|using|with|in|per)
    \ (?:only\ |just\ )?
    {_NOTES.replace(" ", "[ ]")}(?!\ (?:on|about))|please|pls|thanks|thank\ you)\b[,:]?""",
    re.IGNORECASE | re.VERBOSE,
)
_ABOUT = re.compile(
    r"\b(?:about|abt|on|regarding|concerning|covering|explaining|mentions?|mentioning"
    r"|into(?! an? ))(?: the (?:topic|subject) of)? (.+)",
    re.IGNORECASE,
)
_AFTER_A_KIND = re.compile(
    r"\b(?:notes|vault|how-to|guide|docs|documentation|instructions|runbook|manual|tutorial|sources"
    r"|references|knowledge|basics|overview|evidence) (?:for|to|of) (.+)",
    re.IGNORECASE,
)
_SAY = re.compile(r"^\w+ do(?:es)? my \w+ say (?:about|on|regarding) ", re.IGNORECASE)
_OWNED = re.compile(
    r"\b(?:my|the|our|that) ((?:(?!(?:my|the|this|that|of|in|to) )\S+ ){1,5}?)"
    r"(?:notes?|article|post|piece|draft|essay)\b",
    re.IGNORECASE,
)
_TAIL = re.compile(
    r"(?:[,;] (?:and |but )?(?:keep|make|no|in|with|using|under|don't|just|then|only)\b"
    r"| (?:into|as) an? (?:\w+ ){0,2}(?:post|article|piece|guide|essay)\b"
    r"| (?:for|to|on) (?:me|linkedin|(?:my|the|our) (?:\w+ )?(?:blog|site|website|backlog))\b"
    r"| and (?:collect|gather|bring|cite|give|publish|post|put|then|tell|show)\b| step by step"
    r"| (?:and |but )?(?:using|from|on|search|use) the (?:web|internet)\b).*",
    re.IGNORECASE,
)
_KEEPING = re.compile(
    r"\b(?:ideas?|tasks?|backlog|later|to-?do|ticket|some ?day|remember|remind me|jot|thought"
    r"|(?:my|the) (?:\S+ )?(?:list|queue)|an? (?:\w+ )?(?:post|article|piece|essay))\b",
    re.IGNORECASE,
)
_THE_WORK = {"write", "implement", "fix", "refactor", "make"}
_FRAME = frozenset(
    """a an the my our me us i i'd i'm i've you we it this that these those some any all can could
    would will should do does did is are want wanna need like let's lets just now hey hi ok to for
    of from out up in on with and about into please help have got new short quick long brief go
    ahead note notes article post piece blog linkedin draft essay file folder make put turn get
    give show find look search check write run start latest last online too also finished
    delivered newest recent something anything everything today through whole""".split()  # noqa: SIM905
)


def paths(text: str, *, loosely: bool) -> list[str]:
    """`loosely` takes `notes/tides` for a path too, which elsewhere may be `TCP/IP`."""
    spaced = [each for each in quoted(text) if " " in each and _is_path(each)]
    rest = without(text, spaced)
    found = PATH.findall(rest)
    return [*spaced, *found, *(_RELATIVE.findall(without(rest, found)) if loosely else [])]


def quoted(text: str) -> list[str]:
    return ["".join(groups) for groups in QUOTED.findall(text)]


def without(text: str, parts: Collection[str]) -> str:
    """The text less these parts, with their quotation marks and the word that leads to each."""
    for part in parts:
        lead = r"(?:\b(?:from|in|at|under|to|into|using) )?"
        text = re.sub(rf"""{lead}["'“‘`]?{re.escape(part)}["'”’`]?""", " ", text, count=1)
    return " ".join(text.split())


def question(text: str) -> str:
    """The sentence, less what only says where to look."""
    asked = re.sub(r"^(?:\S+ ){0,3}(?:question|answer|notes)[:,] ", "", _SAY.sub("", text))
    return " ".join(_FRAMING.sub(" ", asked).split()).strip(" ,:") or text


def subject(text: str, orders: Collection[str]) -> str:
    """What the sentence is about. `orders` are the words that only name the verb."""
    if found := quoted(text):
        return found[0]
    text = question(text)
    lead, colon, rest = text.partition(": ")
    if colon and len(lead.split()) < 8 and not _ABOUT.search(lead):
        return rest.strip()
    text = _TAIL.sub("", text).strip(" .?!,")
    if about := _ABOUT.search(text) or _AFTER_A_KIND.search(text):
        named = re.sub(r"^(?:my|our) (.+) notes$", r"\1", about[1], flags=re.IGNORECASE)
        if _trimmed(named, ()):
            return named
    if (owned := _OWNED.search(text)) and (named := _trimmed(owned[1], ())):
        return named
    return _trimmed(text, orders)


def _trimmed(text: str, orders: Collection[str]) -> str:
    kept = text.split()
    while kept and ((word := kept[0].lower().strip(",:")) in _FRAME or word in orders):
        del kept[0]
    while kept and kept[-1].lower() in _FRAME:
        del kept[-1]
    return " ".join(kept)


def _is_path(text: str) -> bool:
    return bool(re.match(r"[~.]*/|\w:\\|\w+/", text) or PATH.fullmatch(text.split()[-1]))


def is_the_idea(text: str) -> bool:
    """Whether it says what is to be done, and nothing of keeping that for later."""
    return not _KEEPING.search(text)


def idea(text: str, orders: Collection[str]) -> str:
    """All that follows the order, since an idea keeps its own words."""
    text = re.sub(r" (?:for later|some ?day)\b,?", "", text)
    kept = re.sub(r" (?:to|on|in) (?:my|the) (?:backlog|list|queue)\b", "", question(text)).split()
    filler = {"a", "an", "the", "i", "me", "to", "down", "that", "this", "idea", "task", "for"}
    filler |= {"up", "about", "later", "might", "should", "new", "have"}
    while len(kept) > 1 and kept[0].lower().strip(",") in {*orders, *filler} - _THE_WORK:
        del kept[0]
    return " ".join(kept)


def folder(text: str) -> str | None:
    """A path with no suffix. One that could be words, as `I/O` could, must follow "in" or "at"."""
    for each in paths(text, loosely=True):
        placed = each[0] in "~/." or re.search(rf"\b(?:in|at|against|to) {re.escape(each)}", text)
        if placed and not re.search(r"\.\w+$", each):
            return each
    return None
