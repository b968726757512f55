"""Which verb a sentence means, learned from the registry and from sentences that mean none."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from organism import FacultyContext, Verb
from organism.text._classifier import Classifier
from organism.text.analysis import language, terms

from . import vectors, weighing
from .contract import IntentOpinion, IntentRequest
from .mentions import PATH, folder
from .referents import Mention, Referents
from .typos import Speller
from .uses import Use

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
    """Each use of a verb that a sentence can mean, with the sentences that it is known by."""
    return tuple(
        (Use(verb.name, flags).label, tuple(known))
        for verb in verbs
        if verb.routed and verb.agent not in ("route", "intent")
        for flags, known in ({"": [verb.name, verb.summary, *verb.examples]} | verb.uses).items()
        if known
    )


@lru_cache(2)
def labelled(verbs: Offered) -> list[tuple[str, str]]:
    off_topic = Path(__file__).with_name("off_topic.txt").read_text("utf-8").splitlines()
    # What was off the subject is so no longer, once a user adds a verb for it.
    new = [name for name, known in verbs if len(known) < _FEW and not Use.of(name).flags]
    claimed = set(terms(" ".join(new), "en"))
    off_topic = [line for line in off_topic if not claimed & {*terms(line, "en")}]
    return [(_plain(each), name) for name, known in (*verbs, (_NONE, off_topic)) for each in known]


@lru_cache(2)
def speller(verbs: Offered) -> Speller:
    return Speller(
        (text for text, _ in labelled(verbs)), [Use.of(label).verb for label, _ in verbs]
    )


def choose(
    ctx: FacultyContext, verbs: Offered, text: str, things: Referents, request: IntentRequest
) -> tuple[IntentOpinion, Use, bool]:
    """The opinion without its arguments, the use, and whether it is sure."""
    opinion, there = IntentOpinion(), things.existing()
    named, local = request.verb, request.local
    verbs = verbs if things.is_any_meant() else _without_things(verbs, things)

    def scored(thing: Mention | None) -> tuple[weighing.Scores, str]:
        # A thing's name says nothing of what to do with it.
        said = text.replace(thing.words, f"the {things.called[thing.kind][0]}") if thing else text
        if local and (path := folder(said)) and _is_a_checkout(path):
            said = said.replace(path, "the repo")
        labels, by_meaning = _rank(ctx, verbs, speller(verbs).sentence(_plain(said)))
        opinion.method = "embedding" if by_meaning else "words"
        return {Use.of(label): score for label, score in labels}, said

    scores, said = scored(there)
    if not there and (title := things.spelled()):
        as_a_thing, other = scored(title)
        if weighing.reads_better(ctx, as_a_thing, scores, title):
            there, scores, said = title, as_a_thing, other
    if named:
        scores = {use: score for use, score in scores.items() if use.verb == named}
    if there:
        weighing.for_what_exists(ctx, scores, things, there, said)
    if named:
        opinion.verb, opinion.confidence = named, 1
        return opinion, weighing.use_of(ctx, named, scores, things, said), True
    ranked = weighing.by_verb(scores)
    (best, score), *rest = ranked
    # Two names for one command are no rivals.
    rivals = [each for each in rest if not _same(ctx, best, each[0])]
    margin, enough = score - rivals[0][1], score >= _FLOOR[opinion.method]
    if best and enough:
        opinion.verb = best
        opinion.confidence = round(min((score + margin) / 2, 1), 3)
        opinion.toss_up = bool(rivals[0][0]) and margin < _TOSS_UP
    opinion.runner_up = next((name for name, _ in (rivals if opinion.verb else ranked) if name))
    use = weighing.use_of(ctx, best, scores, things, said) if opinion.verb else Use(_NONE)
    return opinion, use, enough and margin >= _SURE


def _without_things(verbs: Offered, things: Referents) -> Offered:
    """Less the examples that are all about a thing, which would only draw other requests."""
    unnamed = re.compile("|".join(rf"\bthe {called[0]}\b" for called in things.called.values()))
    return tuple(
        (label, (*known[:2], *(each for each in known[2:] if not unnamed.search(each))))
        for label, known in verbs
        if not Use.of(label).flags or 2 * sum(map(things.points, known)) < len(known)
    )


def _rank(ctx: FacultyContext, verbs: Offered, text: str) -> tuple[list[tuple[str, float]], bool]:
    examples, settings = labelled(verbs), ctx.settings.embedding
    texts = [each for each, _ in examples]
    code = language(" ".join(texts[:50]))
    # A hosted embedder would be sent every example on every call.
    vector = ctx.embed([text], code) if settings.provider == "local" else None
    key = (verbs, vector is None, settings.model)
    if not (classifier := _fitted.get(key)):
        known = None if vector is None else vectors.of(texts, lambda some: ctx.embed(some, code))
        if len(_fitted) > 1:
            _fitted.clear()
        classifier = _fitted[key] = Classifier(examples, known, family=_verb)
    if vector is None:
        return classifier.rank(text, None), False
    scores = dict(classifier.rank(text, vector[0]))
    # Off-topic examples are about everything, so they attract any request with a new subject.
    scores[_NONE] *= _TRUST_IN_NONE
    return sorted(scores.items(), key=lambda each: -each[1]), True


def _is_a_checkout(path: str) -> bool:
    return os.path.exists(os.path.expanduser(f"{path}/.git"))  # noqa: PTH110, PTH111 - never raise


def _verb(label: str) -> str:
    return Use.of(label).verb


def _plain(text: str) -> str:
    """A path's own words say nothing of what to do with it."""
    text = text.replace(named, "./it") if (named := folder(text)) else text
    return PATH.sub(lambda at: "file" if re.search(r"\.\w+$", at[0]) else "this folder", text)


def _same(ctx: FacultyContext, one: str, other: str) -> bool:
    known = {verb.name: verb for verb in ctx.verbs.all()}
    if not (first := known.get(one)) or not (second := known.get(other)):
        return False
    return (first.agent, first.fixed) == (second.agent, second.fixed)
