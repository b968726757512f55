"""topic → guideline.md → research.md → draft ⇄ review → draft.md → articles/<slug>.md"""

from collections.abc import Callable

from organism import Ask, Checkpoint, ConductorContext, InputError, Next, Step
from organism.packs.writing.delivery.publishing import Publishing
from organism.packs.writing.text import article
from organism.packs.writing.text.article import BRIEF
from organism.packs.writing.voice.store import Voices
from organism.text import frontmatter
from organism.text.counts import counted
from organism.text.slug import slugify

from ...faculties.vitals.contract import VitalsRequest
from . import brief, changes, opening, prose, reviews
from . import draft as drafting
from . import guideline as planning
from . import research as researching
from .contract import StageFile, WriteDecision, WriteRequest
from .job import UNFINISHED, Attempt, Job, State

_QUESTIONS: dict[StageFile, str] = {
    "guideline": "Research to this guideline?",
    "research": "Write from this research?",
    "draft": "Save this draft as the article?",
}


def run(request: WriteRequest, ctx: ConductorContext) -> Step:
    if not ctx.model.off:
        ctx.model.require()
    ctx.mind.open(Voices).profile(
        request.profile or ctx.settings.write.profile
    )  # refuses an unknown name
    opening.refresh_notes(request, ctx)
    if not (state := opening.open_task(request, ctx)):
        message = researching.uncovered(ctx, request.topic, request.notes)
        return WriteDecision(status="blocked", message=message)
    ctx.work_on(state.task)
    ctx.report(Job(state, ctx).decision())
    return Next(offer_change if request.revise else go_on, state)


def go_on(state: State, ctx: ConductorContext) -> Step:
    """Make the first file that is missing or outdated, or show the first that is not yet seen."""
    job = Job(state, ctx)
    if ctx.answer and not ctx.answer.yes:
        message = f"Stopped, and the task is kept. To go on: {ctx.command('resume', ctx.run)}"
        return job.decision(status="blocked", message=message)
    for name, make in _STAGES.items():
        path = job.folder / f"{name}.md"
        if job.outdated(name):
            state.shown = [each for each in state.shown if each != name]
            return Next(make, state)
        issues = reviews.still_open(job, job.read("draft.md")) if name == "draft" else []
        ctx.report(job.decision(open=issues))
        if name == state.request.until:
            message = f"Wrote {path}\nTo go on: {ctx.command('write', '--task', state.task)}"
            return job.decision(open=issues, message=message)
        if name not in state.shown:
            state.shown.append(name)
            question = reviews.listing(issues) + _QUESTIONS[name]
            policy = "sign-off" if name == "draft" else "review"
            asked = Checkpoint(name=name, policy=policy, question=question, file=path)
            return Ask(asked, go_on, state)
    return Next(save, state)


def guideline(state: State, ctx: ConductorContext) -> Step:
    ctx.status("Planning the piece")
    job = Job(state, ctx)
    order = job.agreed()[0]
    findings = job.findings()
    sectioned = any(finding.section for finding in findings)
    passages = [] if sectioned else researching.about(ctx, order.topic, state.request.notes)
    job.propose(planning.write(order, planning.plan(ctx, order, passages, findings, job.origin())))
    return Next(go_on, state)


def research(state: State, ctx: ConductorContext) -> Step:
    ctx.status("Researching")
    job, request = Job(state, ctx), state.request
    inputs, (order, plan) = job.inputs("research"), job.agreed()
    ctx.memory.ingest([request.notes] if request.notes else [], embed=False)
    text = researching.gather(
        ctx,
        state.task,
        order.topic,
        plan,
        notes=request.notes,
        web=request.web,
        addresses=job.addresses(),
        code=order.format == "docs",
        on_progress=lambda so_far: job.save("research", so_far, UNFINISHED),
    )
    if not text:
        message = researching.uncovered(ctx, order.topic, request.notes)
        return job.decision(status="blocked", message=message)
    job.save("research", text, inputs)
    return Next(draft if request.revise else go_on, state)


def draft(state: State, ctx: ConductorContext) -> Step:
    ctx.status("Drafting")
    job = Job(state, ctx)
    state.inputs, state.attempts = job.inputs("draft"), []
    if not (findings := job.findings()):
        raise InputError("research.md has no source left.", "Add one, or delete it to start over.")
    if ctx.model.off:
        body = frontmatter.join({"kind": BRIEF}, brief.assemble(*job.agreed(), findings))
    elif state.request.revise:
        earlier = changes.body(job, findings)
        body = prose.compose(job, findings, earlier, change=state.request.instructions)
    else:
        body = prose.compose(job, findings)
    return _attempted(job, drafting.frame(job, body, findings))


def review(state: State, ctx: ConductorContext) -> Step:
    job, latest = Job(state, ctx), state.attempts[-1]
    ctx.status(f"Reviewing draft {latest.draft}")
    issues = reviews.review(job, latest.draft)
    latest.penalty = reviews.penalty(issues)
    may_revise = not ctx.model.off and len(state.attempts) < ctx.settings.write.max_iterations
    return Next(revise if may_revise and reviews.mendable(issues) else keep_best, state)


def revise(state: State, ctx: ConductorContext) -> Step:
    job, number = Job(state, ctx), state.attempts[-1].draft
    issues = reviews.mendable(reviews.stored(job, f"reviews/{number}.json"))
    ctx.status(f"Revising, for {counted(len(issues), 'issue')}")
    findings = job.findings()
    earlier = article.body_of(job.read(f"drafts/{number}.md"), ctx.settings.write.signature)
    try:
        body = prose.compose(job, findings, earlier, issues)
    except prose.NoRoom:
        ctx.status("The model's window is too small to revise in.")
        return Next(keep_best, state)
    if body == earlier:
        return Next(keep_best, state)
    return _attempted(job, drafting.frame(job, body, findings))


def keep_best(state: State, ctx: ConductorContext) -> Step:
    job = Job(state, ctx)
    best = min(reversed(state.attempts), key=lambda attempt: attempt.penalty)
    if best is not state.attempts[-1]:
        ctx.status(f"Keeping draft {best.draft}, which was better than the later ones")
    reviews.adopt(job, best.draft)
    job.save("draft", job.read(f"drafts/{best.draft}.md"), state.inputs)
    return Next(replace if state.request.revise else go_on, state)


def save(state: State, ctx: ConductorContext) -> Step:
    job = Job(state, ctx)
    if any(job.outdated(name) for name in _STAGES):
        return Next(go_on, state)
    text = drafting.frame(job, job.read("draft.md"), job.findings(), final=True)
    fields = frontmatter.split(text)[0]
    slug = slugify(str(fields["title"])) + ("-post" if fields["format"] == "post" else "")
    if other := ctx.hands.open(Publishing).article_in_the_way(slug, text):
        if not ctx.answer:
            question = f"{other.name} exists. Replace it (a copy is kept), or keep both?"
            options = ["yes", "no", "both"]
            asked = Checkpoint(
                name="overwrite", policy="person", question=question, options=options, file=other
            )
            return Ask(asked, save, state)
        if ctx.answer.text == "no":
            message = f"Kept {other} as it is. The new draft is in {job.folder}"
            return job.decision(status="blocked", message=message)
        if ctx.answer.text == "both":
            slug = f"{slug}-{ctx.run[:6]}"
    return _saved(job, slug, text, replacing=bool(ctx.answer and ctx.answer.yes))


def offer_change(state: State, ctx: ConductorContext) -> Step:
    """Restate a change to a saved article. Nothing is touched, or paid for, before a yes."""
    job, file = Job(state, ctx), state.request.revise
    if (
        not file
        or ctx.hands.open(Publishing).article_in_the_way(slugify(file.stem, 200), "") != file
    ):
        mend = "Move it there, under a lower-case name with hyphens."
        raise InputError(f"{file} is not in the workspace's articles/.", mend)
    amended = changes.amended(job)
    if not ctx.answer:
        how = " The brief is assembled afresh, without any edits of yours." * ctx.model.off
        change = " ".join(state.request.instructions.split())
        question = f"The change to {file.name}: “{change}”.{how} A copy is kept. Make it?"
        return Ask(
            Checkpoint(name="overwrite", policy="person", question=question, file=file),
            offer_change,
            state,
        )
    if not ctx.answer.yes:
        return job.decision(status="blocked", article=file, message=f"Kept {file} as it is.")
    ctx.mind.move(state.task, "active")
    job.write("guideline.md", amended)
    return Next(research if ctx.model.off and job.outdated("research") else draft, state)


def replace(state: State, ctx: ConductorContext) -> Step:
    job, file = Job(state, ctx), state.request.revise
    assert file
    text = changes.with_its_front_matter(job, job.read("draft.md"))
    text = drafting.frame(job, text, job.findings(), final=True)
    return _saved(job, file.stem, text, replacing=True)


_STAGES: dict[StageFile, Callable[[State, ConductorContext], Step]] = {
    "guideline": guideline,
    "research": research,
    "draft": draft,
}


def _attempted(job: Job, text: str) -> Step:
    state = job.state
    state.iterations += 1
    state.attempts.append(Attempt(draft=job.keep_draft(text)))
    job.ctx.report(job.decision())
    return Next(review, state)


def _saved(job: Job, slug: str, text: str, *, replacing: bool) -> WriteDecision:
    ctx = job.ctx
    path = ctx.hands.open(Publishing).save_article(slug, text, replace=replacing)
    ctx.artifact(path)
    vitals, issues = ctx.consult(VitalsRequest(article=path)), reviews.still_open(job, text)
    told = " ".join(reason.message for reason in vitals.reasons)
    untold = reviews.listing([i for i in issues if not i.quote or i.quote not in told])
    summary = drafting.measure(text, ctx.settings.write.signature)
    message = f"Wrote {path}\n{summary}\n{untold}{vitals.show()}"
    return job.decision(article=path, verdict=vitals.verdict, open=issues, message=message)
