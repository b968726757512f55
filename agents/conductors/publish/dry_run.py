"""`publish --dry-run`: show what would leave. It files no task, and calls no model."""

from organism import BrainError, ConductorContext
from organism.packs.writing.delivery.identity import Article, identify
from organism.packs.writing.delivery.publishing import Publishing

from . import messages, plan
from .contract import PublishDecision, PublishRequest


def rehearse(
    request: PublishRequest, ctx: ConductorContext, target: str, article: Article
) -> PublishDecision:
    found = identify(ctx.mind, article)
    planned = plan.make(ctx, request, target, article, found.free if found.doubt else found.task)
    gate = ctx.gate(planned.order)
    decision = planned.decision(gate.verdict, gate.reasons)
    if gate.verdict == "RED":  # Its text may hold a credential, so it is not repeated.
        message = f"{gate.show()}\nA dry run: nothing was sent, and RED would stop it."
        return decision.model_copy(update={"status": "blocked", "message": message})
    assert decision.preview
    preview, unknown = decision.preview, []
    try:
        preview.text, preview.overwrites = ctx.hands.open(Publishing).rehearse(
            planned.order, planned.post, planned.edition, planned.previous
        )
    except BrainError as error:
        unknown = [f"What {target} would be given is not known. {error}"]
    what = messages.errand(planned.post.title, planned.order, planned.previous, ctx.remote)
    lines = [
        f"A dry run: nothing was sent. It would deliver {what}.",
        messages.standing(planned.previous, planned.changed, planned.edition.slug),
        found.doubt and f"It would first ask which post this is. {found.doubt}",
        planned.manifest,
        *dict.fromkeys([*planned.losses, *planned.drawings]),
        *unknown,
        preview.overwrites and f"It would ask before overwriting this:\n{preview.overwrites}",
        gate.show(),
        preview.text and f"\n{preview.text.rstrip()}",
    ]
    decision.message = "\n".join(filter(None, lines))
    return decision
