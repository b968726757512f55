"""Which verb a sentence means, learned from the registry and from sentences that mean none."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from organism import FacultyContext, Verb
from organism.text._classifier import Classifier
from organism.text.analysis import language, terms

from . import vectors
from .contract import IntentOpinion
from .mentions import PATH
from .typos import Speller

Offered = tuple[tuple[str, tuple[str, ...]], ...]

_NONE = ""
_FLOOR = {"embedding": 0.15, "words": 0.18}
_TRUST_IN_NONE = 0.75
_FEW = 10
_TOSS_UP = 0.04
_SURE = 0.15
# One process may judge many sentences, and fitting is most of the cost.
_fitted: dict[object, Classifier] = {}


def offered(verbs: Iterable[Verb]) -> Offered:
    """Each verb that a sentence can mean, with the sentences that it is known by."""
    return tuple(
        (verb.name, (verb.name, verb.summary, *verb.examples))
        for verb in verbs
        if verb.routed and verb.agent not in ("route", "intent")
    )


@lru_cache(1)
def labelled(verbs: Offered) -> list[tuple[str, str]]:
    off_topic = Path(__file__).with_name("off_topic.txt").read_text("utf-8").splitlines()
    # What was off the subject is so no longer, once a user adds a verb for it.
    claimed = {stem for name, known in verbs if len(known) < _FEW for stem in terms(name, "en")}
    off_topic = [line for line in off_topic if not claimed & {*terms(line, "en")}]
    return [(_plain(each), name) for name, known in (*verbs, (_NONE, off_topic)) for each in known]


@lru_cache(1)
def speller(verbs: Offered) -> Speller:
    return Speller((text for text, _ in labelled(verbs)), dict(verbs))


def choose(ctx: FacultyContext, verbs: Offered, text: str) -> tuple[IntentOpinion, bool]:
    """The opinion without its arguments, and whether it is sure."""
    opinion = IntentOpinion()
    ranked, by_meaning = _rank(ctx, verbs, speller(verbs).sentence(_plain(text)))
    opinion.method = "embedding" if by_meaning else "words"
    (best, score), *rest = ranked
    # Two names for one command are no rivals.
    rivals = [each for each in rest if not _same(ctx, best, each[0])]
    margin, enough = score - rivals[0][1], score >= _FLOOR[opinion.method]
    if best and enough:
        opinion.verb = best
        opinion.confidence = round(min((score + margin) / 2, 1), 3)
        opinion.toss_up = bool(rivals[0][0]) and margin < _TOSS_UP
    opinion.runner_up = next((name for name, _ in (rivals if opinion.verb else ranked) if name))
    return opinion, enough and margin >= _SURE


def _rank(ctx: FacultyContext, verbs: Offered, text: str) -> tuple[list[tuple[str, float]], bool]:
    examples, settings = labelled(verbs), ctx.settings.embedding
    texts = [each for each, _ in examples]
    code = language(" ".join(texts[:50]))
    # A hosted embedder would be sent every example on every call.
    vector = ctx.embed([text], code) if settings.provider == "local" else None
    key = (verbs, vector is None, settings.model)
    if not (classifier := _fitted.get(key)):
        known = None if vector is None else vectors.of(texts, lambda some: ctx.embed(some, code))
        _fitted.clear()
        classifier = _fitted[key] = Classifier(examples, known)
    if vector is None:
        return classifier.rank(text, None), False
    scores = dict(classifier.rank(text, vector[0]))
    # Off-topic examples are about everything, so they attract any request with a new subject.
    scores[_NONE] *= _TRUST_IN_NONE
    return sorted(scores.items(), key=lambda each: -each[1]), True


def _plain(text: str) -> str:
    """A path's own words say nothing of what to do with it."""
    return PATH.sub(lambda at: "file" if re.search(r"\.\w+$", at[0]) else "this folder", text)


def _same(ctx: FacultyContext, one: str, other: str) -> bool:
    if not (one and other):
        return False
    first, second = ctx.verbs.get(one), ctx.verbs.get(other)
    return (first.agent, first.fixed) == (second.agent, second.fixed)
