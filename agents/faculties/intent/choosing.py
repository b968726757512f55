"""Which verb a sentence means: by its likeness to the examples, and then by its act on a thing."""

import re
from contextlib import suppress

from organism import BrainError, FacultyContext

from . import acts, ranking, rescoring, speech
from .contract import IntentOpinion, IntentRequest
from .mentions import PATH
from .ranking import NONE, Offered
from .referents import REPO, Mention, Referents
from .uses import Use, slots

_FLOOR = {"embedding": 0.15, "words": 0.18}
_FLOOR_FOR_AN_ACT = {"embedding": 0.25, "words": 0.14}
_ANOTHER_VERB = {True: 0.2, False: 0.25}
_TOSS_UP = 0.04
_SURE = 0.15
_SHARE_OF_LIKENESS = 0.5


def choose(
    ctx: FacultyContext, verbs: Offered, text: str, things: Referents, request: IntentRequest
) -> tuple[IntentOpinion, Use, bool]:
    """The opinion without its arguments, the use, and whether it is sure."""
    opinion, there, named = IntentOpinion(), things.existing(), request.verb
    verbs = verbs if things.is_any_meant() else _without_things(verbs, things)
    verbs = tuple(each for each in verbs if named or not _lacks_its_thing(ctx, each[0], things))
    checkout = things.checkout

    def scored(thing: Mention | None) -> tuple[rescoring.Scores, str]:
        # A thing's name says nothing of what to do with it.
        said = text.replace(checkout, f"the {REPO}") if checkout else text
        said = said.replace(thing.words, f"the {things.called[thing.kind][0]}") if thing else said
        plain = ranking.speller(verbs).sentence(ranking.plain(said))
        labels, by_meaning = ranking.rank(ctx, ranking.labelled(verbs), plain)
        opinion.method = "embedding" if by_meaning else "words"
        return {Use.of(label): score for label, score in labels.items()}, said

    scores, said = scored(there)
    if not there and (title := things.spelled()):
        as_a_thing, other = scored(title)
        if rescoring.reads_better(ctx, as_a_thing, scores, title):
            there, scores, said = title, as_a_thing, other
    if there:
        rescoring.for_what_exists(ctx, scores, things, there, said)
    floor, clause = _FLOOR[opinion.method], ""
    kind = things.kind_called(REPO) if checkout else there.kind if there else ""
    if absent := None if kind else things.absent():
        kind, noun = absent.kind, things.called[absent.kind][0]
        # A path stays, since some uses want one.
        said = said if absent.words == absent.name else said.replace(absent.words, f"the {noun}")
    takers = _takers(ctx, verbs, things, kind, with_a_file=bool(PATH.search(said))) if kind else ()
    if named:
        by_act = any(Use.of(label).verb == named for label, _ in takers)
    else:
        by_act = bool(takers) and not _is_for_another_verb(ctx, scores, takers, is_there=not absent)
    if by_act:
        floor, opinion.about, alike = _FLOOR_FOR_AN_ACT[opinion.method], kind, scores
        scores, clause = _by_the_act(ctx, verbs, takers, things, kind, said)
        # Likeness helps to choose among the acts that fit, and never makes one fit.
        floor = max(floor, scores[Use(NONE)] + _TOSS_UP)
        for use in [each for each in scores if scores[each] >= floor]:
            scores[use] += _SHARE_OF_LIKENESS * max(alike.get(use, 0), 0)
    if named:
        scores = {use: score for use, score in scores.items() if use.verb == named}
        opinion.verb, opinion.confidence = named, 1
        return opinion, rescoring.use_of(ctx, named, scores, things, said), True
    ranked = rescoring.by_verb(scores, summed=not clause)
    (best, score), *rest = ranked
    # Two names for one command are no rivals.
    rivals = [each for each in rest if not _same(ctx, best, each[0])]
    margin, use = score - rivals[0][1], Use(NONE)
    if best and score >= floor:
        use = rescoring.use_of(ctx, best, scores, things, said)
        use = rescoring.right_way_round(ctx, use, scores, clause or _last_clause(said))
    if use.verb:
        opinion.verb = best
        opinion.confidence = round(min((score + margin) / 2, 1), 3)
        opinion.toss_up = bool(rivals[0][0]) and margin < _TOSS_UP
    elif clause:
        opinion.instead = _one_of_each(takers, things.called[kind][0])
    opinion.runner_up = next((name for name, _ in (rivals if use.verb else ranked) if name), None)
    is_sure = score >= floor and margin >= _SURE and use.verb == best
    return opinion, use, is_sure


def _lacks_its_thing(ctx: FacultyContext, label: str, things: Referents) -> bool:
    """A verb that can do nothing but go on with a thing is meant only where one is named."""
    with suppress(BrainError):
        for each in ctx.verbs.arguments(Use.of(label).verb):
            if each.required and each.refers and each.spelling.startswith("-"):
                found = things.of(each.refers)
                return not (found and found.fits)
    return False


def _takers(
    ctx: FacultyContext, verbs: Offered, things: Referents, kind: str, *, with_a_file: bool
) -> Offered:
    """The uses that have a place for such a thing. "The task" may be a dropped one too.

    A use stays though the workspace has nothing for it, or its opposite would take its place.
    """
    kinds = things.akin(kind)

    def takes_it(label: str) -> bool:
        with suppress(BrainError):  # A verb that is broken or off says so, if it is chosen.
            if own := [*slots(ctx, use := Use.of(label))]:
                return any(slot.kind in kinds for slot in own)
            files = (each.name for each in ctx.verbs.arguments(use.verb) if each.kind == "path")
            return with_a_file and any(name in use.values for name in files)
        return False

    return tuple(each for each in verbs if takes_it(each[0]))


def _is_for_another_verb(
    ctx: FacultyContext, scores: rescoring.Scores, takers: Offered, *, is_there: bool
) -> bool:
    """As in "teach me what the article says", or "file an idea for a sequel to the article".

    If the workspace has no such thing, the words may name none: "my ticket", "the best idea".
    """
    best = max(scores, key=scores.__getitem__)
    if scores[best] < _ANOTHER_VERB[is_there] or best.flags:
        return False
    if not best.verb:
        return not is_there
    if best.label not in dict(takers):
        return True
    return not is_there and not any(slot.needed for slot in slots(ctx, best))


def _by_the_act(
    ctx: FacultyContext, verbs: Offered, takers: Offered, things: Referents, kind: str, said: str
) -> tuple[rescoring.Scores, str]:
    examples, wording = ranking.about_a_kind(takers, tuple(things.called[kind]))
    plain = ranking.speller(verbs, of_acts=True).sentence(ranking.plain(said))
    within = speech.within(plain, things.called[kind][0])
    labels, clause = acts.scores(
        within or plain, wording, lambda text: ranking.rank(ctx, examples, text, wording)[0]
    )
    scores = {Use.of(label): score for label, score in labels.items()}
    if within and not acts.asks(clause):
        rescoring.for_a_change(ctx, scores, clause)
    rescoring.for_a_question(ctx, scores, clause)
    if not (acts.asks(clause) or "?" in said or wording.is_an_order(clause)):
        rescoring.for_a_statement(ctx, scores)
    return scores, clause


def _one_of_each(takers: Offered, noun: str) -> list[str]:
    """Of each use, the shortest example about such a thing. One that says its name is best."""
    found = []
    for label, known in takers:
        name = next(iter((use := Use.of(label)).values), use.verb).replace("_", " ")
        if about := [each for each in known if re.search(rf"\bthe {noun}\b(?!')", each)]:
            found.append(min(about, key=lambda each: (not each.startswith(name), len(each))))
    return found


def _last_clause(text: str) -> str:
    return "".join(speech.clauses(text).said[-1:]) or text


def _without_things(verbs: Offered, things: Referents) -> Offered:
    """Less the examples that are all about a thing, which would only draw other requests."""
    unnamed = re.compile("|".join(rf"\bthe {called[0]}\b" for called in things.called.values()))
    return tuple(
        (label, (*known[:2], *(each for each in known[2:] if not unnamed.search(each))))
        for label, known in verbs
        if not Use.of(label).flags or 2 * sum(map(things.points, known)) < len(known)
    )


def _same(ctx: FacultyContext, one: str, other: str) -> bool:
    known = {verb.name: verb for verb in ctx.verbs.all()}
    if not (first := known.get(one)) or not (second := known.get(other)):
        return False
    return (first.agent, first.fixed) == (second.agent, second.fixed)
