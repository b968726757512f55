from organism import FacultyContext

from .contract import VitalsOpinion, VitalsRequest


def run(request: VitalsRequest, ctx: FacultyContext) -> VitalsOpinion:
    health = ctx.heart.examine(request.article, request.order)
    return VitalsOpinion(verdict=health.verdict, reasons=health.reasons)
