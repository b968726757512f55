"""An answer without a model: the source sentences that best match the question."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

from organism import FacultyContext, Passage
from organism.text.analysis import language, terms
from organism.text.sentences import Sentence, sentences
from organism.text.standalone import Footing, footing, is_lead_in

_MOST_RUNS = 3
_MOST_ITEMS = 6
_MOST_CHARACTERS = 520
_NEARLY_AS_GOOD = 0.85
_COMPARED_BY_MEANING = 24
_DEFINES = re.compile(r" (?:is|are|means|refers to|es|son|est|sont|ist|sind) |是")


@dataclass
class _Run:
    """A sentence, with what it needs beside it to be understood."""

    passage: int
    start: int
    texts: list[str]
    ease: float
    score: float = 0.0


def quoted(
    ctx: FacultyContext, question: str, passages: Sequence[Passage]
) -> list[tuple[str, int]]:
    """Each sentence, with the index of its passage."""
    runs = [run for index, passage in enumerate(passages) for run in _runs(index, passage)]
    if not runs:
        return [(passages[0].excerpt, 0)]
    _score_by_words(question, passages, runs)
    runs = sorted(runs, key=lambda run: -run.score)[:_COMPARED_BY_MEANING]
    cosines = ctx.similarities(question, [" ".join(run.texts) for run in runs])
    for run, cosine in zip(runs, cosines or (), strict=False):
        run.score += 1.5 * cosine * run.ease

    best, *others = sorted(runs, key=lambda run: -run.score)
    chosen = [best]
    for run in others:
        said = [text for each in chosen for text in each.texts]
        fits = len("".join(said + run.texts)) <= _MOST_CHARACTERS and not {*said} & {*run.texts}
        if fits and len(chosen) < _MOST_RUNS and run.score >= _NEARLY_AS_GOOD * best.score:
            chosen.append(run)
    first_seen = [run.passage for run in chosen]
    chosen.sort(key=lambda run: (first_seen.index(run.passage), run.start))
    return [(text, run.passage) for run in chosen for text in run.texts]


def _runs(index: int, passage: Passage) -> Iterator[_Run]:
    said = [each for each in sentences(passage.text) if each.kind != "heading"]
    for at, sentence in enumerate(said):
        if sentence.kind == "table":
            header = next(each for each in said if each.block == sentence.block)
            if header is not sentence:
                cells = zip(header.text.split(" | "), sentence.text.split(" | "), strict=False)
                yield _Run(index, at, ["; ".join(f"{a}: {b}" for a, b in cells) + "."], 1.0)
            continue
        start, end = at, at + 1
        while start > max(at - 2, 0) and _footing(said[start]) is Footing.LEANS:
            start -= 1
        while is_lead_in(sentence) and end < min(len(said), at + 7) and said[end].kind == "item":
            end += 1
        if sentence.kind == "item" and (listed := _short_list(said, at)):
            start, end = listed
        run = said[start:end]
        dangles = is_lead_in(run[-1]) or any(_footing(each) is Footing.LOST for each in run)
        ease = 0.6 if dangles else 1 if sentence.kind == "item" else 0.9 ** (at - start)
        yield _Run(index, start, [each.text for each in run], ease)


def _short_list(said: list[Sentence], at: int) -> tuple[int, int] | None:
    """The bounds of the list around an item, if it is short enough to give whole."""
    start, end = at, at + 1
    while start and said[start - 1].kind == "item" and at - start <= _MOST_ITEMS:
        start -= 1
    while end < len(said) and said[end].kind == "item" and end - at <= _MOST_ITEMS:
        end += 1
    size = sum(len(each.text) for each in said[start:end])
    return (start, end) if end - start <= _MOST_ITEMS and size <= _MOST_CHARACTERS else None


def _footing(sentence: Sentence) -> Footing:
    return footing(sentence, in_example=False, is_local=lambda code: False)


def _score_by_words(question: str, passages: Sequence[Passage], runs: list[_Run]) -> None:
    """The share of the question that a run holds, rare words counting most."""
    code = language(" ".join(passage.text for passage in passages[:3]))
    asked = set(terms(question, code))
    held = [set(terms(" ".join(run.texts), code)) for run in runs]
    counts = Counter(term for each in held for term in each & asked)
    weights = {term: log(2 + len(runs) / (counts[term] + 1)) for term in asked}
    for run, words in zip(runs, held, strict=True):
        passage = passages[run.passage]
        headed = set(terms(passage.heading or passage.title, code))
        share = sum(weights[t] * (1 if t in words else 0.6) for t in asked & (words | headed))
        subject = set(terms(_DEFINES.split(run.texts[0])[0], code))
        defines = 0.6 ** len(subject - asked) if asked <= subject else 0
        rank = 0.3 / (1 + run.passage) + 0.1 * (run.start == 0)
        rank += 0.5 * defines + 0.35 * (headed == asked)
        run.score = (share / (sum(weights.values()) or 1) + rank) * run.ease
