"""Score each use of a verb for a sentence, by its examples and by sentences that mean none."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from organism import FacultyContext, Verb
from organism.text._classifier import Classifier, Features
from organism.text.analysis import language, terms

from . import acts, vectors
from .mentions import PATH, folder, paths
from .typos import Speller
from .uses import Use

Offered = tuple[tuple[str, tuple[str, ...]], ...]
Labelled = tuple[tuple[str, str], ...]

NONE = ""
_TRUST_IN_NONE = 0.75
_FEW, _KEPT = 10, 5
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


@lru_cache(4)
def labelled(verbs: Offered, others: str = "off_topic.txt") -> Labelled:
    """`others` is the file of sentences that mean no verb."""
    lines = Path(__file__).with_name(others).read_text("utf-8").splitlines()
    # What was off the subject is so no longer, once a user adds a verb for it.
    new = [name for name, known in verbs if len(known) < _FEW and not Use.of(name).flags]
    claimed = set(terms(" ".join(new), "en"))
    lines = [line for line in lines if not claimed & {*terms(line, "en")}]
    return tuple((plain(each), name) for name, known in (*verbs, (NONE, lines)) for each in known)


@lru_cache(4)
def about_a_kind(takers: Offered, nouns: tuple[str, ...]) -> tuple[Labelled, acts.Wording]:
    """The examples of the uses that take such a thing, and of what none of them does to one."""
    called = re.compile(rf"\bthe (?:{'|'.join(map(re.escape, nouns))})\b")
    every = labelled(takers, "not_done.txt")
    examples = tuple((text, label) for text, label in every if label or called.search(text))
    return examples, acts.Wording((text for text, _ in examples), nouns)


@lru_cache(2)
def speller(verbs: Offered, *, of_acts: bool = False) -> Speller:
    texts = [text for text, _ in labelled(verbs)]
    names = [Use.of(label).verb for label, _ in verbs]
    if of_acts:
        texts += [text for text, _ in labelled((), "not_done.txt")]
        texts += " ".join(acts.vocabulary()).split()
    return Speller(texts, names, orders=of_acts)


def rank(
    ctx: FacultyContext, examples: Labelled, text: str, features: Features | None = None
) -> tuple[dict[str, float], bool]:
    """By label, and whether the embedder had a say."""
    settings, texts = ctx.settings.embedding, [each for each, _ in examples]
    code = language(" ".join(texts[:50]))
    # A hosted embedder would be sent every example on every call.
    vector = ctx.embed([text], code) if settings.provider == "local" else None
    key = (examples, vector is None, settings.model)
    if not (classifier := _fitted.get(key)):
        known = None if vector is None else vectors.of(texts, lambda some: ctx.embed(some, code))
        if len(_fitted) >= _KEPT:
            _fitted.clear()
        classifier = _fitted[key] = Classifier(examples, known, features, family=_verb)
    scores = {NONE: 0.0} | dict(classifier.rank(text, None if vector is None else vector[0]))
    if vector is not None and not features:
        # Off-topic examples are about everything, so they attract any request with a new subject.
        scores[NONE] *= _TRUST_IN_NONE
    return scores, vector is not None


def plain(text: str) -> str:
    """A path's own words say nothing of what to do with it."""
    for spaced in (each for each in paths(text, loosely=False) if " " in each):
        text = re.sub(rf"""["'“‘`]{re.escape(spaced)}["'”’`]""", f"./it{Path(spaced).suffix}", text)
    text = text.replace(named, "./it") if (named := folder(text)) else text
    return PATH.sub(lambda at: "file" if re.search(r"\.\w+$", at[0]) else "this folder", text)


def _verb(label: str) -> str:
    return Use.of(label).verb
