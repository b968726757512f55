"""Text that holds nothing for a learner to remember, however well it is formed."""

import re

from organism import Passage

# Praise, opinion, the news of the day, bylines and pointers to other pages.
_IDLE = re.compile(
    r"(?i)\b(?:good|best|great|nice|ideal|strongest|powerful|capable|compelling|easy|familiar"
    r"|convenient|so useful|obviously|welcome|(?:is|are) (?:important|worth)|inspired by|we could"
    r"|(?:project|file|folder|directory) (?:called|named)|^see|today|you (?:just )?created"
    r"|(?:we|I)(?:['’]d)? recommend|check(?:ing)? (?:\w+ )?out|ha(?:s|ve) moved|yet|formerly|please"
    r"|many (?:more|helper|useful)|at the moment|currently|it['’]s possible|originates)\b|://|@\w+\."
    r"|(?-i:^by [A-Z])"
)
_STEP = re.compile(
    r"(?i)(?:(?:to|if|when|once|after|in) [^,]+, )?(?:(?:simply|just|then|first) )?"
    r"(?:add|adopt|click|clone|commit|compute|copy|create|download|edit|follow|go|handle|implement|import|install|navigate|open"
    r"|paste|perform|publish|push|remove|restart|save|select|visit) (?!is\b|are\b|of\b)"
)
_PLAN = re.compile(r"(?i)\b(?:should|could|would|might|maybe|perhaps|you can)\b")
_ERRAND = re.compile(
    r"(?i)(?:requirements|prerequisites|required \w+|installation|setup|contributing|next steps"
    r"|related|see also|further reading|references|open questions|to-?do)"
)
_FRONT_MATTER = re.compile(
    r"(?i)foreword|preface|acknowledge?ments|credits|colophon|dedication|.*code of conduct"
)
_LEGAL = re.compile(
    r"(?i)permission is hereby granted|without\s+warrant(?:y|ies)\s+(?:of\s+any|or\s+conditions)"
    r"|all rights reserved|above\s+copyright\s+notice"
)


def is_idle(text: str) -> bool:
    return bool(_IDLE.search(text))


def is_step(text: str) -> bool:
    """An instruction that is followed once, with the page open."""
    return bool(_STEP.match(text))


def is_plan(text: str) -> bool:
    """It says what should or might be done, and not what is so."""
    return bool(_PLAN.search(text))


def lists_errands(passage: Passage) -> bool:
    """Its heading promises things to fetch, do or read."""
    return bool(_ERRAND.fullmatch(passage.heading))


def is_boilerplate(passage: Passage) -> bool:
    return bool(_FRONT_MATTER.fullmatch(passage.title) or _LEGAL.search(passage.text))
