"""Review a piece by rule, and then by the model's judgement if there is a model."""

from organism import FacultyContext, ModelError, read_text
from organism.packs.writing.text.article import BRIEF
from organism.packs.writing.text.layout import check_layout
from organism.packs.writing.text.piece import Finding, Piece
from organism.packs.writing.text.requirements import read_requirements
from organism.packs.writing.text.unwrapping import unwrapped
from organism.packs.writing.voice.store import Voices
from organism.text.headers import read_headers, stated_length

from . import judgement, rhythm, wording
from .contract import StyleIssue, StyleOpinion, StyleRequest

_MAX_BYTES = 1_000_000
_ORDER = ("high", "medium", "low")


def run(request: StyleRequest, ctx: FacultyContext) -> StyleOpinion:
    piece = Piece(unwrapped(read_text(request.file, _MAX_BYTES)), ctx.settings.write.signature)
    stated = {name: value for name, value in piece.fields.items() if isinstance(value, str)}
    task = stated.get("task", "")
    guideline = read_headers((ctx.mind.task(task) and ctx.mind.read(task, "guideline.md")) or "")
    profile = ctx.mind.open(Voices).profile(
        request.profile or (task and stated.get("profile")) or ctx.settings.write.profile
    )
    format = request.format or next(
        (name for name in ("article", "post", "docs") if name == stated.get("format")), None
    )
    instructions = request.instructions
    if instructions is None:
        instructions = guideline.get("instructions", "")
    asked = read_requirements(instructions)

    found = check_layout(piece, format, asked, stated_length(guideline), profile)
    found += wording.forbidden(piece, asked)
    notice = None
    if stated.get("kind") == BRIEF:
        notice = "An extractive brief quotes the notes, so only the instructions were checked."
    elif piece.sentences:
        found += wording.check(piece, profile, asked)
        found += rhythm.check(piece, profile, asked)
        notice = "No model was used: these are the rule checks alone."
        if ctx.model.available:
            try:
                judged, notice = judgement.judge(
                    ctx, piece, profile, format, {**guideline, "instructions": instructions}, found
                )
                found += judged
            except ModelError as error:
                notice = (
                    f"The model failed ({error.cause.rstrip('.')}): only the rules were checked."
                )
    found.sort(key=lambda finding: (_ORDER.index(finding.severity), finding.line))
    return StyleOpinion(iteration=request.iteration, issues=[*map(_issue, found)], notice=notice)


def _issue(finding: Finding) -> StyleIssue:
    return StyleIssue.model_validate({**vars(finding), "profile": finding.aspect})
