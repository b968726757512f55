from organism import ConductorContext

from ...faculties.peek.contract import PeekRequest
from .contract import LookDecision, LookRequest


def run(request: LookRequest, ctx: ConductorContext) -> LookDecision:
    import surface_probe

    ctx.consult(PeekRequest())
    surface_probe.look(ctx)
    return LookDecision()
