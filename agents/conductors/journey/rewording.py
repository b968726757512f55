"""Find a card's evidence in an edited passage, and carry the edit into its question."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from organism import Passage
from organism.packs.learning.cards import Question
from organism.packs.learning.edits import same_fact, tokens
from organism.text.analysis import is_spaced
from organism.text.note import parse

from .teaching.excerpt import says, taught
from .teaching.marks import written


def reworded(question: Question, passages: Sequence[Passage]) -> Question | None:
    """None unless the passages still teach all of the evidence."""
    text, answer, evidence = question.text, question.answer, question.evidence
    lines = (node for line in evidence.split("\n") for node in parse(written(line)).nodes)
    pieces = [sentence.text for node in lines for sentence in node.sentences]
    for old in pieces:
        new = _as_it_stands(old, passages)
        if new is None or (_holds(old, answer) and not _holds(new, _merged(answer, old, new))):
            return None
        text, answer, evidence = (_merged(each, old, new) for each in (text, answer, evidence))
    options = [answer if option == question.answer else option for option in question.options]
    wording = {"text": text, "answer": answer, "evidence": evidence, "options": options}
    return question.model_copy(update=wording) if pieces else None


def _as_it_stands(old: str, passages: Sequence[Passage]) -> str | None:
    nodes = [node for passage in passages for node in taught(passage)]
    said = [sentence.text for node in nodes for sentence in node.sentences]
    wanted = set(tokens(old))
    near = [(len(wanted.intersection(tokens(text))), text) for text in said]
    likely = [text for shared, text in sorted(near, reverse=True)[:3] if shared]
    for text in sorted(likely, key=lambda text: text != old):
        if same_fact(old, text):
            return text
    whole = " ".join(node.text for node in nodes)
    # A whole sentence that now stands inside another may have been denied or narrowed there.
    if not old[:1].islower() and old.endswith((".", "。")) and " | " not in old:
        return old if old in whole else None
    if says(passages, old) and (" | " in old or _holds(whole, old)):
        return old
    parts = (_aligned(old, text) for text in likely)
    return next((part for part in parts if same_fact(old, part)), None)


def _aligned(fragment: str, sentence: str) -> str:
    """The words of the sentence that stand where the fragment's did."""
    ours, theirs = fragment.split(), sentence.split()
    start, at, _ = SequenceMatcher(None, ours, theirs, autojunk=False).find_longest_match()
    return " ".join(theirs[max(at - start, 0) : at - start + len(ours)])


def _merged(text: str, old: str, new: str) -> str:
    """Where `text` quotes `old`, make the edits that turned `old` into `new`."""
    if old == new:
        return text
    base, edited, quoting = _units(old), _units(new), _units(text)
    quoted = SequenceMatcher(None, base, quoting, autojunk=False).get_matching_blocks()
    edits = SequenceMatcher(None, base, edited, autojunk=False).get_opcodes()
    for tag, i, j, k, m in reversed(edits):
        for start, at, size in quoted if tag != "equal" else ():
            # A space or a short word in common is chance, and no quotation.
            telling = size >= 4 or len("".join(base[i:j]).strip()) >= 4
            if start <= i and j <= start + size and telling:
                quoting[at + i - start : at + j - start] = edited[k:m]
                break
    return "".join(quoting)


def _units(text: str) -> list[str]:
    found = re.findall(r"[^\W_]+|.", text, re.DOTALL)
    return [unit for word in found for unit in ([word] if is_spaced(word) else word)]


def _holds(text: str, term: str) -> bool:
    return f" {' '.join(tokens(term))} " in f" {' '.join(tokens(text))} "
