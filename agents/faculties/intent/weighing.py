"""Correct the classifier's scores by what the sentence names, and the workspace holds."""

import re
from collections.abc import Collection
from contextlib import suppress

from organism import BrainError, FacultyContext

from .mentions import PATH
from .referents import Mention, Referents
from .uses import Use, slots, starts_anew

Scores = dict[Use, float]

_MENTIONED = 0.15
"""What a use that needs a thing gains if the sentence has one, and loses if not."""
_UNFIT = 0.5
"""What is left of the score of a verb that has no place for the thing, or acts when asked."""
_ENQUIRES = re.compile(r"(?i)(?:is|are|does|did|has|have|was|who|why) (?!you|we|i |it possible)")


def by_verb(scores: Scores) -> list[tuple[str, float]]:
    totals: dict[str, float] = {}
    for use, score in scores.items():
        totals[use.verb] = totals.get(use.verb, 0) + score
    return sorted(totals.items(), key=lambda each: -each[1])


def for_what_exists(
    ctx: FacultyContext, scores: Scores, things: Referents, there: Mention, said: str
) -> None:
    """A request about something that exists starts nothing new, unless it asks for "a" new one."""

    def takes_it(use: Use) -> bool:
        return any(slot.kind == there.kind for slot in slots(ctx, use))

    enquires = _ENQUIRES.match(said)
    for use in [each for each in scores if each.verb and scores[each] > 0]:
        with suppress(BrainError):  # A verb that is broken or off says so, if it is chosen.
            if enquires and ctx.verbs.get(use.verb).tier == "conductor":
                scores[use] *= _UNFIT
            if takes_it(use):
                continue
            if not starts_anew(ctx, use, there.kind):
                # "The task" is a dropped one too.
                others = (things.of(slot.kind) for slot in slots(ctx, use))
                scores[use] *= 1 if any(each and each.words for each in others) else _UNFIT
            elif not _wants_a_new_one(things, said):
                del scores[use]
            elif takers := [
                u for u in scores if u.verb == ctx.verbs.get(use.verb).agent and takes_it(u)
            ]:
                # It is to be made from the one that exists.
                scores[max(takers, key=scores.__getitem__)] += scores.pop(use)


def refuse_a_new_start(
    ctx: FacultyContext, things: Referents, text: str, verb: str, given: Collection[str]
) -> None:
    """Hold a model's reading to the same rule. `given` names its arguments."""
    there = things.existing()
    refers = any(each.refers and each.name in given for each in ctx.verbs.arguments(verb))
    if not there or refers or _wants_a_new_one(things, text):
        return
    if starts_anew(ctx, Use(verb), there.kind):
        raise ValueError(f"“{there.words}” exists, so give the argument that takes it, or no verb.")


def reads_better(ctx: FacultyContext, as_a_thing: Scores, as_words: Scores, title: Mention) -> bool:
    """A task's title names it in "drop tidal range", and not in "teach me tidal range"."""
    best = max(as_a_thing, key=as_a_thing.__getitem__)
    if not best.verb or as_a_thing[best] < max(as_words.values()) + _MENTIONED:
        return False
    with suppress(BrainError):
        return any(slot.kind == title.kind for slot in slots(ctx, best))
    return False


def use_of(ctx: FacultyContext, verb: str, scores: Scores, things: Referents, said: str) -> Use:
    own = {use: score for use, score in scores.items() if use.verb == verb} or {Use(verb): 0}
    with suppress(BrainError):
        for use in own if len(own) > 1 and not PATH.search(said) else ():
            for slot in slots(ctx, use):
                if slot.argument.name not in use.values:
                    continue
                if (found := things.of(slot.kind)) and found.words:
                    own[use] += _MENTIONED
                else:
                    own[use] -= 1 if _wants_a_new_one(things, said) else _MENTIONED * (not found)
    return max(own, key=own.__getitem__)


def _wants_a_new_one(things: Referents, said: str) -> bool:
    nouns = "|".join(re.escape(noun) for called in things.called.values() for noun in called)
    indefinite = r"\b(?:an?|another) (?:(?!the |my |that |this )[\w-]+ ){0,3}?"
    return bool(re.search(rf"(?i){indefinite}(?:{nouns})\b|^(?:new )?(?:{nouns})[:,]", said))
