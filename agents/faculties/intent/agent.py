"""sentence → verb, by the classifier → arguments, by rules → the model, if either falls short"""

from organism import FacultyContext, InputError, ModelError, RuleError

from . import arguments, choosing, claude, ranking, speech
from .contract import IntentOpinion, IntentRequest
from .referents import Referents
from .uses import Use


def run(request: IntentRequest, ctx: FacultyContext) -> IntentOpinion:
    off = {verb.name: (verb, why) for verb, why in ctx.verbs.off()}
    verbs = ranking.offered([*ctx.verbs.all(), *(verb for verb, _ in off.values())])
    names = [*dict.fromkeys(Use.of(label).verb for label, _ in verbs)]
    first, *others = speech.fluent(request.text).split()
    named = request.verb
    if first.startswith("/") and first[1:].lower() in names:  # A skill's name, and no path.
        first = first[1:].lower()
        named = named or first
    mended = ranking.speller(verbs).word(first)
    if mended.startswith(first.lower()) and mended not in names:
        mended = first  # "word" is no typo for "words", and may be part of an argument.
    text = " ".join([mended, *others])
    things = Referents(ctx, text, local=request.local)
    if named and (named in off or not ctx.verbs.get(named).uses):
        opinion, use, sure = IntentOpinion(verb=named, confidence=1), Use(named), True
    else:
        opinion, use, sure = choosing.choose(
            ctx, verbs, text, things, request.model_copy(update={"verb": named})
        )
        opinion.suggestion = mended if mended != first and mended in names else None
    opinion.notices = things.notices  # One list, since reading the arguments may add to it.
    if opinion.verb in off:
        return opinion.model_copy(update={"verb": None, "off": str(off[opinion.verb][1])})
    opinion.toss_up &= opinion.runner_up not in off
    names = [name for name in names if name not in off]

    complete = True
    if verb := opinion.verb:
        try:
            values, opinion.referent = arguments.read(ctx, use, text, things)
            opinion.args = ctx.verbs.words(verb, values)
            if not opinion.referent:  # Which thing is meant is for the person to say, not a model.
                ctx.verbs.request(verb, opinion.args)
        except RuleError as error:
            opinion.notices.append(str(error))
            return opinion
        except InputError:
            complete = False
    if (sure and complete) or not ctx.model.calls_tools:
        return opinion

    try:
        meant, args = claude.read(ctx, text, [verb] if sure and verb else names, things)
    except ModelError as error:
        opinion.notices.append(f"The model gave no usable answer, so rules decided: {error.cause}")
        return opinion
    if meant != verb:
        opinion.runner_up, opinion.confidence = verb, 0.5 if meant else 0
    opinion.verb, opinion.args, opinion.toss_up, opinion.method = meant, args, False, "model"
    opinion.referent = arguments.referent_in(ctx, meant, args, things) if meant else None
    return opinion
