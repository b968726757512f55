"""Spot the model's talk of how far the learner has come. Only the store may speak of that."""

import re

CODE = re.compile(r"(```.*?```|`[^`\n]+`)", re.DOTALL)
_CLAIM = re.compile(
    r"\byou(?:['’]ve| have| are|['’]re)?(?: now| just| already| fully)? "
    r"(?:mastered|aced|halfway|(?:passed|completed|finished|scored) "
    r"(?:\d|all\b|every|part\b|(?:the|this) (?:\w+ )?(?:lesson|part|topic|subtopic|check|quiz)))"
    r"|\b(?:part|question|card) \d+ (?:of|out of) \d+|\byour (?:score|progress|mastery|streak)\b"
    r"|\d+ ?(?:of|out of|/) ?\d+ (?:parts|questions|cards|correct|right)"
    r"|\d ?% (?:mastered|mastery)|\blesson (?:is )?(?:complete|over|passed)",
    re.IGNORECASE,
)
# A lesson may well be about percentages or cards. A remark on the conversation is not.
_HINT = re.compile(
    r"\d ?%|\bper ?cent|\b\d+ (?:out )?of \d+|\b(?:master(?:ed|y)|progress|score|streak|cards?)\b"
    r"|\byou(?:['’]ve| have)?(?: now| already)? "
    r"(?:passed|learn(?:ed|t)|completed|finished|know)\b",
    re.IGNORECASE,
)


def speaks_of_progress(remark: str) -> bool:
    """For a sentence that teaches nothing, where a hint is enough."""
    return bool(_CLAIM.search(remark) or _HINT.search(remark))


def without_progress(markdown: str) -> str:
    """A lesson's text without the sentences that plainly claim progress."""
    masked = CODE.sub(lambda code: "x" * len(code[0]), markdown)
    kept = [
        markdown[sentence.start() : sentence.end()]
        for sentence in re.finditer(r"[^\n]+?(?:[.!?][*_]* +|$)|\n", masked, re.MULTILINE)
        if not _CLAIM.search(sentence[0])
    ]
    return "".join(kept).strip()
