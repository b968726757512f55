"""Publish: describe, gate, deliver, close out."""

from organism import ConductorContext, Order, Step

from .contract import PublishDecision, PublishRequest


def run(request: PublishRequest, ctx: ConductorContext) -> Step:
    gate = ctx.gate(Order(target=request.to or "site", article=request.article))
    return PublishDecision(status="blocked", verdict=gate.verdict, message=gate.show())
