"""Correct the classifier's scores by what the sentence names, and the workspace holds."""

import re
from collections.abc import Collection
from contextlib import suppress

from organism import BrainError, FacultyContext

from .acts import turns
from .mentions import PATH
from .referents import Mention, Referents
from .speech import clauses
from .uses import Use, slots, starts_anew, takes_words

Scores = dict[Use, float]

_MENTIONED = 0.15
"""What a use that needs a thing gains if the sentence has one, and loses if not."""
_UNFIT = 0.5
"""What is left of the score of a verb that has no place for the thing, or acts when asked."""
_MOSTLY_CONTRARY, _A_CHANGE = 0.4, 0.5
_ENQUIRES = re.compile(r"(?i)(?:is|are|does|did|has|have|was|who|why) (?!you|we|i |it possible)")


def by_verb(scores: Scores, *, summed: bool) -> list[tuple[str, float]]:
    """Summed, a verb with many uses gathers a little from each, though none of them fits."""
    own: dict[str, list[float]] = {}
    for use, score in scores.items():
        own.setdefault(use.verb, []).append(score)
    totals = {verb: (sum if summed else max)(each) for verb, each in own.items()}
    return sorted(totals.items(), key=lambda each: -each[1])


def for_what_exists(
    ctx: FacultyContext, scores: Scores, things: Referents, there: Mention, said: str
) -> None:
    """A request about something that exists starts nothing new, unless it asks for "a" new one."""

    def takes_it(use: Use) -> bool:
        return any(slot.kind == there.kind for slot in slots(ctx, use))

    for_a_question(ctx, scores, said)
    for use in [each for each in scores if each.verb and scores[each] > 0]:
        with suppress(BrainError):  # A verb that is broken or off says so, if it is chosen.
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


def for_a_question(ctx: FacultyContext, scores: Scores, said: str) -> None:
    """Whoever asks whether something is so does not ask to have it done."""
    for use in [
        each for each in scores if each.verb and scores[each] > 0 and _ENQUIRES.match(said)
    ]:
        with suppress(BrainError):
            scores[use] *= _UNFIT if ctx.verbs.get(use.verb).tier == "conductor" else 1


def for_a_statement(ctx: FacultyContext, scores: Scores) -> None:
    """Whoever says that an article is dull has judged it already, and wants it mended."""
    for use in [each for each in scores if each.verb and scores[each] > 0]:
        with suppress(BrainError):
            scores[use] *= _UNFIT if ctx.verbs.get(use.verb).tier == "faculty" else 1


def for_a_change(ctx: FacultyContext, scores: Scores, clause: str) -> None:
    """What is to be done within a thing is a change to it, unless it is plainly another act.

    "In the task, remove the logging" removes no task, as "remove it" would.
    """
    if not (changes := [use for use in scores if "*" in use.values.values()]):
        return
    for use in [] if re.match(r"\S+ it\b", clause) else [each for each in scores if each.verb]:
        with suppress(BrainError):
            scores[use] *= _UNFIT if ctx.verbs.get(use.verb).tier == "conductor" else 1
    scores |= {use: max(scores[use], _A_CHANGE) for use in changes}


def right_way_round(ctx: FacultyContext, use: Use, scores: Scores, clause: str) -> Use:
    """An act and its undoing share most words: "take it online", "take it offline".

    So a clause that negates or reverses never gets a use that has an undoing, unless that use's
    own examples speak so ("send it off"). It gets the undoing, or no verb.
    """
    with suppress(BrainError):
        verb = ctx.verbs.get(use.verb)
        undoing = [
            Use(use.verb, flags)
            for flags, examples in verb.uses.items()
            if sum(bool(turns(each)) for each in examples) > _MOSTLY_CONTRARY * len(examples)
        ]
        if use.flags or not undoing or any(map(takes_words, ctx.verbs.arguments(use.verb))):
            return use
        usual = (turns(each) for example in verb.examples for each in clauses(example).said)
        if turns(clause).difference(*usual):
            return next((each for each in undoing if scores.get(each, 0) > 0), Use(""))
    return use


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
    # Nobody gives a mere subject a title's capital in the middle of a sentence.
    as_titled = title.words == title.name and title.name[0].isupper() and " " in title.name
    lead = -_MENTIONED if as_titled else _MENTIONED
    if not best.verb or as_a_thing[best] < max(as_words.values()) + lead:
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
