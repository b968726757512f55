"""topic → guideline.md → research.md → draft ⇄ review → draft.md → articles/<slug>.md"""

from collections.abc import Callable

from organism import Ask, Checkpoint, ConductorContext, InputError, Next, Step, read_text
from organism.packs.writing.delivery import identity
from organism.packs.writing.text import article
from organism.packs.writing.text.article import BRIEF
from organism.packs.writing.voice.store import Voices
from organism.text import frontmatter
from organism.text.counts import counted
from organism.text.slug import slugify

from . import brief, changes, hand_edits, opening, prose, reviews, saving
from . import draft as drafting
from . import guideline as planning
from . import research as researching
from .citing import cite
from .contract import StageFile, WriteDecision, WriteRequest
from .job import UNFINISHED, Attempt, State, WriteJob, digest
from .refreshing import refresh

_QUESTIONS: dict[StageFile, str] = {
    "guideline": "Research to this guideline?",
    "research": "Write from this research?",
    "draft": "Save this draft as the article?",
}


def run(request: WriteRequest, ctx: ConductorContext) -> Step:
    if not (request.cite or request.refresh):
        if not ctx.model.off:
            ctx.model.require()
        profile = request.profile or ctx.settings.write.profile
        ctx.mind.open(Voices).profile(profile)  # refuses an unknown name
    opening.refresh_notes(request, ctx)
    if not (state := opening.open_task(request, ctx)):
        message = researching.uncovered(ctx, request.topic, request.notes)
        return WriteDecision(status="blocked", message=message)
    ctx.work_on(state.task)
    ctx.report(WriteJob(state, ctx).decision())
    if request.cite or request.refresh:
        return Next(cite if request.cite else refresh, state)
    return Next(offer_change if request.revise else go_on, state)


def go_on(state: State, ctx: ConductorContext) -> Step:
    """Make the first file that is missing or outdated, or show the first that is not yet seen."""
    job = WriteJob(state, ctx)
    if ctx.answer and not ctx.answer.yes:
        message = f"Stopped, and the task is kept. To go on: {ctx.command('resume', ctx.run)}"
        return job.decision(status="blocked", message=message)
    for name, make in _STAGES.items():
        path = job.folder / f"{name}.md"
        if job.outdated(name):
            state.shown = [each for each in state.shown if each != name]
            return Next(make, state)
        if job.overtaken(name):
            state.file = name
            return Ask(hand_edits.offer_to_redo(job, name), redo, state)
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


def redo(state: State, ctx: ConductorContext) -> Step:
    """Take the answer to whether a person's own file should follow a later edit."""
    job = WriteJob(state, ctx)
    if not (ctx.answer and ctx.answer.yes):
        job.settle(state.file)
        return Next(go_on, state)
    state.replaceable = digest(job.read(f"{state.file}.md"))
    state.shown = [each for each in state.shown if each != state.file]
    return Next(_STAGES[state.file], state)


def choose(state: State, ctx: ConductorContext) -> Step:
    """Take the answer to whether a new file replaces the one that was edited as it was made."""
    job, name = WriteJob(state, ctx), state.file
    if ctx.answer and ctx.answer.yes:
        _keep(job, name, job.read(f"proposed/{name}.md"), state.made_from)
    else:
        job.settle(name)
    return _after(state, name)


def guideline(state: State, ctx: ConductorContext) -> Step:
    ctx.status("Planning the piece")
    job = WriteJob(state, ctx)
    order = job.agreed()[0]
    findings = job.findings()
    sectioned = any(finding.section for finding in findings)
    passages = [] if sectioned else researching.about(ctx, order.topic, state.request.notes)
    plan = planning.plan(ctx, order, passages, findings, job.origin())
    return _made(job, "guideline", planning.write(order, plan), "")


def research(state: State, ctx: ConductorContext) -> Step:
    ctx.status("Researching")
    job, request = WriteJob(state, ctx), state.request
    inputs, (order, plan) = job.inputs("research"), job.agreed()
    ctx.memory.ingest([request.notes] if request.notes else [], embed=False)

    def grow(so_far: str) -> None:
        # A stage that is run again after a crash may have finished the file already.
        if not job.is_edited("research") and job.made_from("research") != inputs:
            job.save("research", so_far, UNFINISHED)

    text = researching.gather(
        ctx,
        state.task,
        order.topic,
        plan,
        notes=request.notes,
        web=request.web,
        addresses=job.addresses(),
        code=order.format == "docs",
        on_progress=grow,
    )
    if not text:
        message = researching.uncovered(ctx, order.topic, request.notes)
        return job.decision(status="blocked", message=message)
    return _made(job, "research", text, inputs)


def draft(state: State, ctx: ConductorContext) -> Step:
    ctx.status("Drafting")
    job = WriteJob(state, ctx)
    state.inputs, state.attempts = job.inputs("draft"), []
    if not (findings := job.findings()):
        raise InputError("research.md has no source left.", "Add one, or delete it to start over.")
    if state.request.revise:
        state.article = digest(read_text(state.request.revise))
    if ctx.model.off:
        order, plan = job.agreed()
        lines = brief.assemble(order, plan, findings, ctx.mind.open(Voices).profile(order.profile))
        body = frontmatter.join({"kind": BRIEF}, lines)
    elif state.request.revise:
        earlier = changes.body(job, read_text(state.request.revise), findings)
        body = prose.compose(job, findings, earlier, change=state.request.instructions)
    elif job.is_edited("draft") and not job.in_the_way("draft"):
        earlier = changes.body(job, job.read("draft.md"), findings)
        body = prose.compose(job, findings, earlier, change=hand_edits.CATCH_UP)
    else:
        body = prose.compose(job, findings)
    return _attempted(job, drafting.frame(job, body, findings))


def review(state: State, ctx: ConductorContext) -> Step:
    job, latest = WriteJob(state, ctx), state.attempts[-1]
    if again := _start_again(job):
        return again
    ctx.status(f"Reviewing draft {latest.draft}")
    issues = reviews.review(job, latest)
    may_revise = not ctx.model.off and len(state.attempts) < ctx.settings.write.max_iterations
    return Next(revise if may_revise and reviews.mendable(issues) else keep_best, state)


def revise(state: State, ctx: ConductorContext) -> Step:
    job = WriteJob(state, ctx)
    if again := _start_again(job):
        return again
    number, issues = reviews.to_mend(job)
    ctx.status(f"Revising draft {number}, for {counted(len(issues), 'issue')}")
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
    job, best = WriteJob(state, ctx), reviews.best(state.attempts)
    if again := _start_again(job):
        return again
    if best is not state.attempts[-1]:
        ctx.status(f"Keeping draft {best.draft}, which was better than the later ones")
    text = job.read(f"drafts/{best.draft}.md")
    if job.is_edited("draft") and not job.in_the_way("draft") and not state.request.revise:
        text = changes.with_front_matter(job.read("draft.md"), text)
    return _made(job, "draft", text, state.inputs)


def save(state: State, ctx: ConductorContext) -> Step:
    job = WriteJob(state, ctx)
    if any(job.outdated(name) or job.overtaken(name) for name in _STAGES):
        return Next(go_on, state)
    text = drafting.frame(
        job, hand_edits.honoured(job, job.read("draft.md")), job.findings(), final=True
    )
    fields = frontmatter.split(text)[0]
    slug = slugify(str(fields["title"])) + ("-post" if fields["format"] == "post" else "")
    slug = identity.name_in_articles(ctx.mind, state.task, str(fields["title"])) or slug
    outcome = saving.save(job, slug, text)
    return Ask(outcome, save, state) if isinstance(outcome, Checkpoint) else outcome


def offer_change(state: State, ctx: ConductorContext) -> Step:
    """Restate a change to a saved article. Nothing is touched, or paid for, before a yes."""
    job, file = WriteJob(state, ctx), state.request.revise
    assert file
    saving.require_saved(ctx, file)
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
    job.take_up()
    job.write("guideline.md", amended)
    state.replaceable = digest(job.read("draft.md"))
    return Next(research if ctx.model.off and job.outdated("research") else draft, state)


def replace(state: State, ctx: ConductorContext) -> Step:
    job, file = WriteJob(state, ctx), state.request.revise
    assert file
    now = read_text(file)
    text = changes.with_front_matter(now, job.read("draft.md"))
    text = drafting.frame(job, text, job.findings(), final=True)
    answer = ctx.answer.text if ctx.answer else None
    if answer == "again":
        return Next(draft, state)
    if answer == "no":
        message = f"Kept {file} as you left it. The revision is {job.folder / 'draft.md'}"
        return job.decision(status="blocked", article=file, message=message)
    if not answer and state.article not in ("", digest(now)) and now != text:
        return Ask(hand_edits.article_edited(file), replace, state)
    return saving.saved(job, file.stem, text, replacing=True)


_STAGES: dict[StageFile, Callable[[State, ConductorContext], Step]] = {
    "guideline": guideline,
    "research": research,
    "draft": draft,
}


def _made(job: WriteJob, name: StageFile, text: str, inputs: str) -> Step:
    state = job.state
    if job.in_the_way(name):
        state.file, state.made_from = name, inputs
        proposed = job.write(f"proposed/{name}.md", text, keep=False)
        return Ask(hand_edits.edited_meanwhile(job, name, proposed), choose, state)
    _keep(job, name, text, inputs)
    return _after(state, name)


def _keep(job: WriteJob, name: StageFile, text: str, inputs: str) -> None:
    if name == "guideline":
        job.note_addresses(text)
    if name == "draft":
        reviews.adopt(job, reviews.best(job.state.attempts).draft)
    job.save(name, text, inputs)


def _after(state: State, name: StageFile) -> Step:
    if not state.request.revise:
        return Next(go_on, state)
    return Next(replace if name == "draft" else draft, state)


def _start_again(job: WriteJob) -> Step | None:
    """No more is spent on drafts whose guideline or research has been edited since."""
    if job.state.inputs == job.inputs("draft"):
        return None
    job.ctx.status("The guideline or the research was edited, so the draft starts again.")
    return Next(draft if job.state.request.revise else go_on, job.state)


def _attempted(job: WriteJob, text: str) -> Step:
    state = job.state
    state.iterations += 1
    state.attempts.append(Attempt(draft=job.keep_draft(text)))
    job.ctx.report(job.decision())
    return Next(review, state)
