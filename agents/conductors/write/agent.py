"""topic → guideline.md → research.md → draft.md → articles/<slug>.md"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import Field

from organism import Ask, Checkpoint, ConductorContext, InputError, Next, Record, Step
from organism.text.headers import read_title
from organism.text.research import Finding, read_research, write_research
from organism.text.slug import slugify

from ...faculties.vitals.contract import VitalsRequest
from . import draft as drafting
from . import guideline as planning
from . import research as researching
from .contract import StageFile, WriteDecision, WriteRequest
from .stage_files import StageFiles

_QUESTIONS: dict[StageFile, str] = {
    "guideline": "Research to this guideline?",
    "research": "Write from this research?",
    "draft": "Save this draft as the article?",
}


class State(Record):
    request: WriteRequest
    task: str
    topic: str
    shown: list[StageFile] = Field(default_factory=list)
    """The files that have been put to their checkpoint since they were last made."""
    iterations: int = 0


def run(request: WriteRequest, ctx: ConductorContext) -> Step:
    if not ctx.model.off:
        ctx.model.require()
    ctx.status("Reading the notes")
    report = ctx.memory.ingest([request.notes] if request.notes else [], progress=ctx.status)
    for skipped in report.skipped:
        ctx.status(f"Skipped {skipped.path}: {skipped.reason}")
    if report.notice:
        ctx.status(report.notice)
    if request.task:
        name = request.task.rstrip("/").rpartition("/")[2]  # its folder's path will do too
        if not (task := ctx.mind.task(name)):
            raise InputError(f"There is no task {name!r}.", "Use a folder's name from mind/.")
    elif researching.search(ctx, request.topic, request.notes):
        # Named after the run, so that a resumed run files no second task.
        name = f"{slugify(request.topic, 40)}-{ctx.run[:6]}"
        task = ctx.mind.file_task(name, request.topic, {"Type": "article", "Autonomy": "safe"})
    else:
        message = researching.uncovered(ctx, request.topic, request.notes)
        return WriteDecision(status="blocked", message=message)
    ctx.mind.move(task.id, "active")
    ctx.work_on(task.id)
    state = State(request=request, task=task.id, topic=request.topic or task.title)
    ctx.report(_decision(state, ctx))
    return Next(go_on, state)


def go_on(state: State, ctx: ConductorContext) -> Step:
    """Make the first file that is missing or outdated, or show the first that is not yet seen."""
    if ctx.answer and not ctx.answer.yes:
        message = f"Stopped, and the task is kept. To go on: brain resume {ctx.run}"
        return _decision(state, ctx, status="blocked", message=message)
    files = StageFiles(ctx.mind, state.task)
    for name, make in _STAGES.items():
        path = _folder(state, ctx) / f"{name}.md"
        if files.outdated(name):
            state.shown = [each for each in state.shown if each != name]
            return Next(make, state)
        if name == state.request.until:
            message = f"Wrote {path}\nTo go on: brain write --task {state.task}"
            return _decision(state, ctx, message=message)
        if name not in state.shown:
            state.shown.append(name)
            return Ask(Checkpoint(name=name, question=_QUESTIONS[name], file=path), go_on, state)
    return Next(save, state)


def guideline(state: State, ctx: ConductorContext) -> Step:
    ctx.status("Planning the piece")
    request = state.request
    if not (passages := researching.survey(ctx, state.topic, request.notes)):
        return _uncovered(state, ctx, state.topic)
    plan = planning.plan(ctx, state.topic, request.instructions, passages)
    text = planning.write(plan, state.topic, request.instructions)
    StageFiles(ctx.mind, state.task).save("guideline", text, inputs="")
    return Next(go_on, state)


def research(state: State, ctx: ConductorContext) -> Step:
    ctx.status("Researching")
    files = StageFiles(ctx.mind, state.task)
    inputs = files.inputs("research")
    topic, plan = planning.read(files.read("guideline"), state.topic)
    ctx.memory.ingest([state.request.notes] if state.request.notes else [])
    if not (findings := researching.gather(ctx, topic, plan, state.request.notes)):
        return _uncovered(state, ctx, topic)
    for heading in plan.outline:
        if not any(finding.section == heading for finding in findings):
            ctx.status(f"The notes have nothing more for “{heading}”.")
    for finding in findings:
        ctx.mind.keep_source(state.task, finding.source)
    files.save("research", write_research(topic, findings), inputs)
    return Next(go_on, state)


def draft(state: State, ctx: ConductorContext) -> Step:
    ctx.status("Drafting")
    files = StageFiles(ctx.mind, state.task)
    inputs, agreed = files.inputs("draft"), files.read("guideline")
    if not (findings := _findings(state, ctx)):
        raise InputError("research.md has no source left.", "Add one, or delete it to start over.")
    fields: dict[str, object] = {"task": state.task}
    if ctx.model.off:
        body = drafting.brief(planning.read(agreed, state.topic)[1].title, findings)
        fields["kind"] = "extractive brief"
    else:
        body = drafting.compose(ctx, agreed, findings)
    files.save(
        "draft", drafting.frame(body, fields, findings, ctx.settings.write.signature), inputs
    )
    state.iterations += 1
    ctx.report(_decision(state, ctx))
    return Next(go_on, state)


def save(state: State, ctx: ConductorContext) -> Step:
    files = StageFiles(ctx.mind, state.task)
    if any(files.outdated(name) for name in _STAGES):
        return Next(go_on, state)
    text = drafting.frame(
        files.read("draft"),
        {"task": state.task},
        _findings(state, ctx),
        ctx.settings.write.signature,
        final=True,
    )
    slug = slugify(read_title(text) or state.topic)
    if other := ctx.hands.article_in_the_way(slug, text):
        if not ctx.answer:
            question = f"{other.name} exists. Replace it (a copy is kept), or keep both?"
            options = ["yes", "no", "both"]
            checkpoint = Checkpoint(
                name="overwrite", question=question, options=options, file=other
            )
            return Ask(checkpoint, save, state)
        if ctx.answer.text == "no":
            message = f"Kept {other} as it is. The new draft is in {_folder(state, ctx)}"
            return _decision(state, ctx, status="blocked", message=message)
        if ctx.answer.text == "both":
            slug = f"{slug}-{ctx.run[:6]}"
    path = ctx.hands.save_article(slug, text, replace=bool(ctx.answer and ctx.answer.yes))
    ctx.artifact(path)
    vitals = ctx.consult(VitalsRequest(article=path))
    message = f"Wrote {path}\n{drafting.measure(text)}\n{vitals.show()}"
    return _decision(state, ctx, article=path, verdict=vitals.verdict, message=message)


_STAGES: dict[StageFile, Callable[[State, ConductorContext], Step]] = {
    "guideline": guideline,
    "research": research,
    "draft": draft,
}


def _findings(state: State, ctx: ConductorContext) -> list[Finding]:
    """The research as it stands on disk. What the user typed there is kept as a source."""
    text = StageFiles(ctx.mind, state.task).read("research")
    found = read_research(text, ctx.mind.sources(state.task))
    for reason in found.left_out:
        ctx.status(f"Left out of research.md: {reason}.")
    for finding in found.findings:
        if finding.source.kind == "typed":
            ctx.mind.keep_source(state.task, finding.source)
    return found.findings


def _uncovered(state: State, ctx: ConductorContext, topic: str) -> WriteDecision:
    message = researching.uncovered(ctx, topic, state.request.notes)
    return _decision(state, ctx, status="blocked", message=message)


def _folder(state: State, ctx: ConductorContext) -> Path:
    if not (task := ctx.mind.task(state.task)):
        raise InputError(f"The task {state.task} is gone.", "Put its folder back, or start anew.")
    return task.folder


def _decision(state: State, ctx: ConductorContext, **more: Any) -> WriteDecision:
    return WriteDecision(task=_folder(state, ctx), iterations=state.iterations, **more)
