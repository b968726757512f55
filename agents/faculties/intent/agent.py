"""sentence → verb, by the classifier → arguments, by rules → the model, if either falls short"""

from organism import FacultyContext, InputError, ModelError, RuleError

from . import choosing, claude, filling
from .contract import IntentOpinion, IntentRequest


def run(request: IntentRequest, ctx: FacultyContext) -> IntentOpinion:
    verbs = choosing.offered(ctx.verbs.all())
    names = [name for name, _ in verbs]
    first, *others = request.text.split()
    named = request.verb
    if first.startswith("/") and first[1:].lower() in names:  # A skill's name, and no path.
        first = first[1:].lower()
        named = named or first
    mended = choosing.speller(verbs).word(first)
    if mended.startswith(first.lower()) and mended not in names:
        mended = first  # "word" is no typo for "words", and may be part of an argument.
    text = " ".join([mended, *others])
    if named:
        opinion, sure = IntentOpinion(verb=named, confidence=1), True
    else:
        opinion, sure = choosing.choose(ctx, verbs, text)
        opinion.suggestion = mended if mended != first and mended in names else None

    complete = True
    if verb := opinion.verb:
        try:
            opinion.args = ctx.verbs.words(verb, filling.fill(ctx, verb, text))
            ctx.verbs.request(verb, opinion.args)
        except RuleError as error:
            opinion.notices.append(str(error))
            return opinion
        except InputError:
            complete = False
    if (sure and complete) or not ctx.model.calls_tools:
        return opinion

    try:
        meant, args = claude.read(ctx, text, [verb] if sure and verb else names)
    except ModelError as error:
        opinion.notices.append(f"The model gave no usable answer, so rules decided: {error.cause}")
        return opinion
    if meant != verb:
        opinion.runner_up, opinion.confidence = verb, 0.5 if meant else 0
    return opinion.model_copy(
        update={"verb": meant, "args": args, "toss_up": False, "method": "model"}
    )
