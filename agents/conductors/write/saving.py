"""Save an article, never over another unasked, and report how it stands."""

from collections.abc import Sequence
from pathlib import Path

from organism import Checkpoint, ConductorContext, InputError
from organism.packs.writing.delivery import identity
from organism.packs.writing.delivery.publishing import Publishing
from organism.text.slug import slugify

from ...faculties.vitals.contract import VitalsRequest
from . import reviews
from .contract import OpenIssue, WriteDecision
from .draft import measure
from .job import WriteJob


def is_saved(ctx: ConductorContext, file: Path) -> bool:
    return ctx.hands.open(Publishing).article_in_the_way(slugify(file.stem, 200), "") == file


def require_saved(ctx: ConductorContext, file: Path) -> None:
    if not is_saved(ctx, file):
        mend = "Move it there, under a lower-case name with hyphens."
        raise InputError(f"{file} is not in the workspace's articles/.", mend)


def save(
    job: WriteJob, slug: str, text: str, issues: Sequence[OpenIssue] | None = None
) -> Checkpoint | WriteDecision:
    """The question to ask, if another article has that name. Call it again with the answer."""
    ctx = job.ctx
    if other := ctx.hands.open(Publishing).article_in_the_way(slug, text):
        if not ctx.answer:
            question = f"{other.name} exists. Replace it (a copy is kept), or keep both?"
            options = ["yes", "no", "both"]
            return Checkpoint(
                name="overwrite", policy="person", question=question, options=options, file=other
            )
        if ctx.answer.text == "no":
            message = f"Kept {other} as it is. The new draft is in {job.folder}"
            return job.decision(status="blocked", message=message)
        if ctx.answer.text == "both":
            slug = f"{slug}-{ctx.run[:6]}"
    return saved(job, slug, text, replacing=bool(ctx.answer and ctx.answer.yes), issues=issues)


def saved(
    job: WriteJob,
    slug: str,
    text: str,
    *,
    replacing: bool,
    issues: Sequence[OpenIssue] | None = None,
) -> WriteDecision:
    """`issues` are by default those that the review left open."""
    ctx, request = job.ctx, job.state.request
    path = ctx.hands.open(Publishing).save_article(slug, text, replace=replacing)
    if not (request.revise or request.refresh):
        identity.make_current(ctx.mind, job.state.task, path)
    ctx.artifact(path)
    vitals = ctx.consult(VitalsRequest(article=path))
    if issues is None:
        issues = reviews.still_open(job, text)
        told = " ".join(reason.message for reason in vitals.reasons)
        listing = reviews.listing([i for i in issues if not i.quote or i.quote not in told])
        health = vitals.show()
    else:
        listing = reviews.listing(issues, "Not borne out by the notes")
        rest = [r for r in vitals.reasons if not any(i.quote in r.message for i in issues)]
        health = vitals.model_copy(update={"reasons": rest}).show() if rest else vitals.verdict
    message = f"Wrote {path}\n{measure(text, ctx.settings.write.signature)}\n{listing}{health}"
    return job.decision(article=path, verdict=vitals.verdict, open=[*issues], message=message)
