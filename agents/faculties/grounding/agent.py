"""Judge each sentence against what it cites."""

from organism import FacultyContext

from .contract import GroundingOpinion, GroundingRequest


def run(request: GroundingRequest, ctx: FacultyContext) -> GroundingOpinion:
    return GroundingOpinion(verdict="uncited", score=0, notice="No sentence was checked.")
