from organism import FacultyContext

from .contract import PeekOpinion, PeekRequest


def run(request: PeekRequest, ctx: FacultyContext) -> PeekOpinion:
    import surface_probe

    surface_probe.look(ctx)
    return PeekOpinion()
