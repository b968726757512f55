"""Text that holds nothing for a learner to remember, however well it is formed.

The cues are of English and of note-taking, and of no one subject.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from organism import Passage
from organism.text._corrections import corrections
from organism.text.note import Node
from organism.text.sentences import Sentence

from .excerpt import Excerpt, taught
from .marks import masked

# Praise, opinion, doubt, the news of the day, bylines and pointers to other pages or a listing.
_IDLE = re.compile(
    r"(?i)\b(?:great|nice|awesome|powerful|obviously|welcome|(?:is|are) (?:an )?(?:important|worth)"
    r"|^see|today|(?:we|I)(?:['’]d)? (?:recommend|think|hope)|check(?:ing)? (?:\w+ )?out|please"
    r"|(?:on|at) lines? \d+"
    r"|at the moment|maybe|perhaps|not sure|feel free|thanks?)\b|://|@\w+\.|\?|(?-i:^by [A-Z])"
)
_OPENS_A_CASE = re.compile(
    r"(?i)\W*(?:(?:as an|an|another|one|for|in (?:this|the|our)) (?:\w+ )?(?:example|instance)\b"
    r"|(?:examples?|ex|e\.?g|analogy)\b\W|(?:suppos\w+|imagine|pretend|picture|consider) "
    r"|let['’]?s (?:say|take|assume|suppose)|say (?:you|we|that)\b|think of\b)"
)
_LIKENS = re.compile(
    r"(?i)\b(?:analog(?:y|ous)|metaphor|(?:is|are|being|it['’]s) (?:\w+ )?like an?"
    r"|(?:imagine|picture|think of) (?:\S+ ){1,6}as)\b"
)
_HEADS_A_CASE = re.compile(
    r"(?i)\b(?:examples?|analog(?:y|ies)|exercises?|^practice$"
    r"|practice problems?|demo|walkthrough)\b"
)
_MENTIONS_A_CASE = re.compile(r"(?i)(?:\be\.?g\b|\bex[.:]|for (?:example|instance)|such as)[^)]*")
_REMARK = re.compile(
    r"(?i)note|notice|tip|hint|warning|caution|important|n\.?b|ps|aside|update|edit"
    r"|file ?name|(?:figure|listing|table) [a-z]?[\d.-]+"
)
_FRONT_MATTER = re.compile(
    r"(?i)foreword|preface|acknowledge?ments|credits|colophon|dedication|.*code of conduct"
)
_LEGAL = re.compile(
    r"(?i)permission is hereby granted|without\s+warrant(?:y|ies)\s+(?:of\s+any|or\s+conditions)"
    r"|all rights reserved|above\s+copyright\s+notice"
)


def is_idle(markdown: str) -> bool:
    return bool(_IDLE.search(masked(markdown)))


def is_remark(label: str) -> bool:
    """It says what kind of line follows, and nothing of its subject."""
    return bool(_REMARK.fullmatch(label) or _OPENS_A_CASE.match(f"{label}:"))


def lessons_of(node: Node) -> Sequence[Sentence]:
    """Its sentences up to where it turns to an example or an analogy."""
    before = takewhile(lambda said: not _OPENS_A_CASE.match(said.text), node.sentences)
    return list(takewhile(lambda said: not _LIKENS.search(said.text), before))


def in_passing(markdown: str, at: int) -> bool:
    """Whether this place in a sentence is within its "e.g." or "such as"."""
    return any(case.start() <= at < case.end() for case in _MENTIONS_A_CASE.finditer(markdown))


def askable(excerpt: Excerpt) -> list[Node]:
    """Its nodes that teach something: no task, listing or example, and nothing taken back."""
    if _HEADS_A_CASE.search(excerpt.passage.heading):
        return []
    whole = taught(excerpt.passage)
    return [
        node
        for node in excerpt.nodes
        if node.kind in ("statement", "item", "row", "maths") and lessons_of(node)
        if not any(up.task for up in node.parents) and not _is_taken_back(node, whole)
        if not any(map(_leads_a_case, excerpt.parents(node)))
        if not any(_describes_a_listing(up, whole) for up in node.parents)
        if all(len(lessons_of(up)) == len(up.sentences) for up in node.parents)
    ]


def _is_taken_back(node: Node, nodes: Sequence[Node]) -> bool:
    """A correction stands in it, or in the block after it."""
    near = [each for each in nodes if each.lines[0] >= node.lines[0]][:2]
    return bool(corrections(near, node))


def _describes_a_listing(node: Node, nodes: Sequence[Node]) -> bool:
    """As "This class has three fields:" does, straight after code."""
    before = [each.kind for each in nodes if each.lines[0] < node.lines[0]][-1:]
    return before == ["code"] and node.text.startswith(("This ", "These "))


def _leads_a_case(parent: str) -> bool:
    return bool(_OPENS_A_CASE.match(parent) or _HEADS_A_CASE.search(parent))


def is_boilerplate(passage: Passage) -> bool:
    return bool(_FRONT_MATTER.fullmatch(passage.title) or _LEGAL.search(passage.text))
