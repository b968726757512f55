"""Bring Memory up to date with the notes on disk."""

from organism import ConductorContext, InputError

from .contract import IngestDecision, IngestRequest


def run(request: IngestRequest, ctx: ConductorContext) -> IngestDecision:
    if not request.paths and not ctx.memory.folders():
        raise InputError("There are no notes to refresh.", "Name a folder: brain ingest FOLDER.")
    report = ctx.memory.ingest(
        request.paths, topic=request.topic, public=request.public, progress=ctx.status
    )
    return IngestDecision(**report.model_dump())
