from organism import FacultyContext, Order

from .contract import VitalsOpinion, VitalsRequest


def run(request: VitalsRequest, ctx: FacultyContext) -> VitalsOpinion:
    named = Order(target=request.to, article=request.article) if request.to else None
    health = ctx.heart.examine(request.article, request.order or named)
    return VitalsOpinion(verdict=health.verdict, reasons=health.reasons)
