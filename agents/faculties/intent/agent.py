"""sentence → verb, by the classifier → arguments, by rules → the model, if either falls short"""

from organism import FacultyContext, InputError, ModelError, RuleError

from . import choosing, claude, filling
from .contract import IntentOpinion, IntentRequest


def run(request: IntentRequest, ctx: FacultyContext) -> IntentOpinion:
    verbs, text = choosing.offered(ctx), request.text
    if typo := choosing.mistyped(text, verbs):
        text = " ".join([typo, *text.split()[1:]])
    if request.verb:
        opinion, sure = IntentOpinion(verb=request.verb, confidence=1), True
    else:
        opinion, sure = choosing.choose(ctx, text)
        opinion.suggestion = typo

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
        meant, args = claude.read(ctx, text, [verb] if sure and verb else [*verbs])
    except ModelError as error:
        opinion.notices.append(f"The model gave no usable answer, so rules decided: {error.cause}")
        return opinion
    if meant != verb:
        opinion.runner_up, opinion.confidence = verb, 0.5 if meant else 0
    return opinion.model_copy(
        update={"verb": meant, "args": args, "toss_up": False, "method": "model"}
    )
