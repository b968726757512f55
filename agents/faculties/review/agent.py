"""Review a diff by rule, and then by the model's judgement if there is a model."""

from pathlib import Path

from organism import FacultyContext, ModelError
from organism.packs.coding.diff_reader import Changes, Wanted

from . import judgement
from .contract import ReviewOpinion, ReviewRequest

_ORDER = ("high", "medium", "low")


def run(request: ReviewRequest, ctx: FacultyContext) -> ReviewOpinion:
    wanted = Wanted(folder=str(request.dir or Path.cwd()), base=request.base, commit=request.commit)
    # The files on disk may have changed since this run last read them. A commit cannot have.
    read = ctx.senses.read("code-diff", wanted.model_dump_json(), fresh=not request.commit)
    changes = Changes.model_validate_json(read)
    files = [file.path for file in changes.files]
    opinion = ReviewOpinion(issues=changes.issues, base=changes.base, files=files)
    if files and not ctx.model.available:
        opinion.notice = "No model was used: only rules have read the diff."
    elif files:
        try:
            judged, unread = judgement.judge(ctx, changes, request.goal)
            opinion.issues = [*changes.issues, *judged]
            if unread:
                opinion.notice = f"The model had no room for {', '.join(unread)}."
        except ModelError as error:
            opinion.notice = (
                f"The model failed ({error.cause.rstrip('.')}): only rules have read it."
            )
        opinion.whole = not opinion.notice
    if changes.base == "HEAD" and not request.base:
        lacking = "No main branch was found, so no commit was read. Name it with --base."
        opinion.notice, opinion.whole = f"{lacking} {opinion.notice or ''}".strip(), False
    opinion.issues.sort(key=lambda issue: (_ORDER.index(issue.severity), issue.file, issue.line))
    return opinion
