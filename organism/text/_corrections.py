"""Find where a note's author takes back what they wrote: "EDIT: that was the old car"."""

import re
from collections.abc import Sequence

from organism.text.note import Node

# "It turns out that" is left out: it explains far more often than it corrects.
_CORRECTS = re.compile(
    r"\W*(?:(?:edit(?:ed)?|updated?|correction|erratum|later)\b"
    r"(?:\W*\d[\w ,./-]{0,20})?\W{0,3}[:：—–]"
    r"|(?:actually|scratch that|turns out|(?:it |this )?turned out|no longer true)\b)",
    re.IGNORECASE,
)


def corrections(nodes: Sequence[Node], block: Node, start: int = 0) -> list[tuple[Node, int]]:
    """Where each correction begins, from this sentence of a block to the end of `nodes`.

    A correction seldom says which line it means, so whoever quotes one line quotes all of these.
    """
    later = [node for node in nodes if node.lines[0] >= block.lines[0]]
    return [
        (node, at)
        for node in later
        for at, sentence in enumerate(node.sentences)
        if (node.lines != block.lines or at > start) and _CORRECTS.match(sentence.text)
    ]
