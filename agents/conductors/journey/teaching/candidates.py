"""What could be asked of an excerpt: a gap to fill or something to recall, each with its worth."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from organism import Passage
from organism.text.analysis import terms, words
from organism.text.note import Node
from organism.text.standalone import is_finished

from .excerpt import Excerpt
from .marks import length, masked
from .terms import KeyTerm
from .vocabulary import Vocabulary

STRONG = 6.5

GOOD = 5.0
"""The worth of a fact that a part can be built around."""

FAIR = 4.5
"""The least that is asked while a sound question is left."""

PASSABLE = 3.0
"""Better than no question, or than one whose answer was just shown."""

_LONG_PARENT = 14
_BARE = {
    "what": "What do your notes say about {}?",
    "why": "What reasons do your notes give for {}?",
    "how": "How do your notes say that {} works, or is done?",
    "who": "Whom do your notes name for {}?",
    "when": "What time or occasion do your notes give for {}?",
    "where": "What place do your notes give for {}?",
}
_SEVERAL = re.compile(r"(?i) (?:and|or|vs\.?|versus|&) ")


@dataclass(frozen=True)
class Fact:
    gapped: str
    term: KeyTerm
    evidence: str
    passage: Passage
    worth: float
    siblings: tuple[str, ...] = ()
    """The other entries of its table or list."""


@dataclass(frozen=True)
class Recall:
    text: str
    answer: str
    evidence: str
    passage: Passage
    worth: float


def placed(excerpt: Excerpt, node: Node, vocabulary: Vocabulary, hiding: str = "") -> str:
    """What a question on the node opens with, so that it makes sense weeks later on a card."""
    trail = excerpt.trail(node)
    # A whole sentence can do without a long parent. A fragment cannot.
    whole = node.text[:1].isupper() and is_finished(node.sentences[0]) and length(node.text) > 8
    kept = [name for name in trail if length(name) <= _LONG_PARENT]
    if not whole and trail[-1] not in kept:
        kept.append(trail[-1])
    kept = [name for name in kept if not (hiding and gives_away(name, hiding, vocabulary))]
    return place([*kept, "a quotation"] if node.quoted else kept)


def place(trail: Sequence[str]) -> str:
    names = {name.casefold(): name for each in trail if (name := label(each))}
    kept = [
        name
        for key, name in names.items()
        if not any(other.startswith(f"{key} ") for other in names)
    ]
    return f"({' › '.join(kept)}) " if kept else ""


def label(markdown: str) -> str:
    """Without the mark that ends it."""
    return markdown[: len(masked(markdown).rstrip(" :：?？.,;\\"))]


def from_a_bare_word(word: str, over: str) -> str | None:
    """The question that a heading or a label such as "Why" asks of what stands `over` it."""
    asks = _BARE.get(label(word).casefold())
    return asks.format(f"“{label(over)}”") if asks else None


def is_the_subject(term: str, passage: Passage, vocabulary: Vocabulary) -> bool:
    """Whoever knows the lesson's title would guess it, unless the title names several things."""
    return gives_away(passage.title, term, vocabulary) and not _SEVERAL.search(passage.title)


def gives_away(text: str, term: str, vocabulary: Vocabulary) -> bool:
    """Whether the text holds the term, or every word of it."""
    term = term.strip("` ")
    if not words(term):
        return f"`{term}`" in text
    parts = re.sub(r"(?<=[a-z])(?=[A-Z])|<\w+>| \(.*\)", " ", term)
    name = term.split()[0] if term.startswith("-") else term  # A flag, without its argument.
    said = set(terms(text, vocabulary.language))
    literal = re.search(rf"(?<!\w){re.escape(term)}(?!\w)", text, re.IGNORECASE)
    # "enum" beside "enumeration", or "dereferencing" beside "dereference".
    root = term.isalpha() and len(term) > 3 and term.islower() and term[: max(len(term) - 3, 8)]
    if root and re.search(rf"\b{root}\w{{2}}", masked(text)):
        return True
    return bool(literal) or any(set(vocabulary.key(form)) <= said for form in (name, parts))
