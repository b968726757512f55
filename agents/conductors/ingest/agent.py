"""Bring Memory up to date with the notes on disk, or draft a voice from past writing."""

from organism import ConductorContext, InputError

from .contract import IngestDecision, IngestedFolder, IngestRequest


def run(request: IngestRequest, ctx: ConductorContext) -> IngestDecision:
    ingesting = bool(request.paths) or request.topic is not None or request.public is not None
    if ingesting + request.list_folders + (request.forget is not None) > 1:
        raise InputError("--list and --forget each stand alone.", "Run them as separate commands.")
    if request.voice is not None:
        if not request.paths:
            raise InputError(
                "--voice needs your writing.", "Run: brain ingest FOLDER --voice NAME."
            )
        if request.topic is not None or request.public is not None:
            raise InputError(
                "--voice indexes nothing, so it takes no --topic or --public.",
                "To cite this writing too, ingest it in a separate command.",
            )
        from . import voice  # It brings in the writing pack, which an ingest of notes never needs.

        return voice.draft(request.voice, request.paths, ctx)
    if request.list_folders:
        return IngestDecision(folders=_folders(ctx))
    if request.forget is not None:
        removed = ctx.memory.forget(request.forget)
        notice = f"Forgot {request.forget}. Its files were not touched."
        return IngestDecision(removed=removed, notice=notice, folders=_folders(ctx))
    report = ctx.memory.ingest(
        request.paths,
        topic=request.topic,
        public=request.public,
        embed=not request.no_embed,
        progress=ctx.status,
    )
    idle = not (request.paths or report.passages or report.removed)
    if idle and not ctx.memory.folders():
        raise InputError("There are no notes to refresh.", "Name a folder: brain ingest FOLDER.")
    return IngestDecision(**report.model_dump())


def _folders(ctx: ConductorContext) -> list[IngestedFolder]:
    return [IngestedFolder(**folder.model_dump(mode="json")) for folder in ctx.memory.folders()]
