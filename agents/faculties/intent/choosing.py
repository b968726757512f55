"""Which verb a sentence means, learned from the registry and from sentences that mean none."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from organism import FacultyContext
from organism.text.analysis import language, words

from .classifier import Classifier
from .contract import IntentOpinion
from .mentions import PATH

_NONE = ""
_FLOOR = 0.2
_TOSS_UP = 0.04
_SURE = 0.15
# One process may judge many sentences, and embedding the examples is most of the cost.
_fitted: dict[object, Classifier] = {}


def offered(ctx: FacultyContext) -> dict[str, list[str]]:
    """Each verb that a sentence can mean, with the sentences that it is known by."""
    return {
        verb.name: [verb.name, verb.summary, *verb.examples]
        for verb in ctx.verbs.all()
        if verb.agent not in ("route", "intent")
    }


def choose(ctx: FacultyContext, text: str) -> tuple[IntentOpinion, bool]:
    """The opinion without its arguments, and whether it is sure."""
    verbs = offered(ctx)
    ranked, by_meaning = _rank(ctx, verbs, text)
    (best, score), *rest = ranked
    # Two names for one command are no rivals.
    rivals = [each for each in rest if not best or not _same(ctx, best, each[0])]
    margin = score - rivals[0][1]
    verb = best if best and score >= _FLOOR else None
    opinion = IntentOpinion(
        verb=verb,
        confidence=round(min(max((score + margin) / 2, 0), 1), 3) if verb else 0,
        runner_up=next((name for name, _ in (rivals if verb else ranked) if name), None),
        toss_up=bool(verb and rivals[0][0] and margin < _TOSS_UP),
        method="embedding" if by_meaning else "words",
    )
    return opinion, margin >= _SURE and score >= _FLOOR


def mistyped(text: str, verbs: dict[str, list[str]]) -> str | None:
    """The verb that the first word is one slip away from, unless it is a word of its own."""
    first = text.split()[0].lower()
    known = {word for each in (*verbs.values(), _off_topic()) for word in words(" ".join(each))}
    if first in known or len(first) < 4 or not first.isalpha():
        return None
    for name in get_close_matches(first, verbs, cutoff=0.75):
        swapped = sorted(first) == sorted(name)
        dropped = any(name[:at] + name[at + 1 :] == first for at in range(1, len(name)))
        added = any(first[:at] + first[at + 1 :] == name for at in range(1, len(name)))
        if swapped or dropped or added or (len(name) > 5 and len(first) == len(name)):
            return name
    return None


def _rank(
    ctx: FacultyContext, verbs: dict[str, list[str]], text: str
) -> tuple[list[tuple[str, float]], bool]:
    labelled = {**verbs, _NONE: _off_topic()}
    examples = tuple((_plain(each), name) for name, known in labelled.items() for each in known)
    texts, settings = [each for each, _ in examples], ctx.settings.embedding
    code = language(" ".join(texts))
    # A hosted embedder would be sent every example on every call.
    vector = ctx.embed([_plain(text)], code) if settings.provider == "local" else None
    key = (examples, vector is None, settings.model)
    if not (classifier := _fitted.get(key)):
        classifier = Classifier(examples, None if vector is None else ctx.embed(texts, code))
        _fitted.clear()
        _fitted[key] = classifier
    return classifier.rank(_plain(text), None if vector is None else vector[0]), vector is not None


def _plain(text: str) -> str:
    """A path's own words say nothing of what to do with it."""
    return PATH.sub(lambda at: "file" if re.search(r"\.\w+$", at[0]) else "this folder", text)


def _off_topic() -> Sequence[str]:
    return Path(__file__).with_name("off_topic.txt").read_text("utf-8").splitlines()


def _same(ctx: FacultyContext, one: str, other: str) -> bool:
    if not other:
        return False
    first, second = ctx.verbs.get(one), ctx.verbs.get(other)
    return (first.agent, first.fixed) == (second.agent, second.fixed)
