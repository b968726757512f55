"""Find a card's evidence in an edited passage, and carry the edit into its question."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from organism.packs.learning.cards import Question
from organism.packs.learning.edits import same_fact, tokens
from organism.text.analysis import is_spaced
from organism.text.markdown import escape, plain
from organism.text.quotes import stands_in
from organism.text.sentences import sentences


def reworded(question: Question, passage: str) -> Question | None:
    """None unless the passage, which is Markdown, still says all of the evidence."""
    text, answer, evidence = question.text, question.answer, question.evidence
    pieces = [each.text for each in sentences(escape(" ".join(evidence.split())))]
    for old in pieces:
        new = _as_it_stands(old, passage)
        if new is None or (_holds(old, answer) and not _holds(new, _merged(answer, old, new))):
            return None
        text, answer, evidence = (_merged(each, old, new) for each in (text, answer, evidence))
    options = [answer if option == question.answer else option for option in question.options]
    wording = {"text": text, "answer": answer, "evidence": evidence, "options": options}
    return question.model_copy(update=wording) if pieces else None


def _as_it_stands(old: str, passage: str) -> str | None:
    wanted = set(tokens(old))
    near = [(len(wanted & words), text) for text, words in _sentences(passage)]
    likely = [text for shared, text in sorted(near, reverse=True)[:3] if shared]
    for text in sorted(likely, key=lambda text: text != old):
        if same_fact(old, text):
            return text
    # A whole sentence that now stands inside another may have been denied or narrowed there.
    if not old[:1].islower() and old.endswith((".", "。")):
        return old if old in plain(passage) else None
    if stands_in(old, passage) and _holds(plain(passage), old):
        return old
    parts = (_aligned(old, text) for text in likely)
    return next((part for part in parts if same_fact(old, part)), None)


@lru_cache(maxsize=256)
def _sentences(passage: str) -> list[tuple[str, set[str]]]:
    return [(each.text, set(tokens(each.text))) for each in sentences(passage)]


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
