"""Find or file the task that a request is about."""

from pathlib import Path
from typing import get_args

from organism import ConductorContext, InputError, Task, read_text
from organism.packs.writing.text.citations import footnotes
from organism.packs.writing.text.fields import fields_of
from organism.packs.writing.voice.store import Voices
from organism.text import frontmatter
from organism.text.headers import read_title
from organism.text.markdown import hide
from organism.text.slug import slugify

from . import guideline, mcp_sources, research
from .contract import LONGEST_DRAFT, LONGEST_INSTRUCTIONS, Format, WriteRequest
from .job import ORIGIN, State, WriteJob


def open_task(request: WriteRequest, ctx: ConductorContext) -> State | None:
    """None if it would be a new task, and there is nothing to write it from."""
    if article := request.revise or request.refresh:
        return _existing(request, ctx, _task_of(article, ctx))
    if request.cite:
        return _for_citing(request, ctx, request.cite)
    if request.task:
        named = ctx.mind.task(Path(request.task).name)
        if named and (work := ctx.verbs.work(named.type, named.headers)) and work.source:
            mend = f"Use `{ctx.command(work.driver, '--task', named.id)}`."
            raise InputError(
                f"{named.id} is a change to its {work.source}, not a piece to write.", mend
            )
        return _existing(request, ctx, Path(request.task).name)  # its folder's path will do too
    if request.from_:
        return _derived(request, ctx, request.from_)
    addresses = research.addresses_in(f"{request.topic} {request.instructions}")
    beyond = request.web or addresses or mcp_sources.servers(ctx)
    if beyond or research.about(ctx, request.topic, request.notes):
        return _filed(request, ctx, request.topic, request.format or "article")
    return None


def refresh_notes(request: WriteRequest, ctx: ConductorContext) -> None:
    paths = [request.notes] if request.notes else []
    report = ctx.memory.ingest(paths, embed=False, progress=ctx.status)
    for skipped in report.skipped:
        ctx.status(f"Skipped {skipped.path}: {skipped.reason}")
    if report.notice:
        ctx.status(report.notice)


def _filed(request: WriteRequest, ctx: ConductorContext, topic: str, format: Format) -> State:
    # Named after the run, so that a resumed run files no second task.
    name = f"{slugify(topic, 40)}-{ctx.run[:6]}"
    ctx.mind.file_task(name, topic, {"Type": format, "Autonomy": "safe"}, "active")
    return State(request=request, task=name, topic=topic, format=format)


def _existing(request: WriteRequest, ctx: ConductorContext, name: str) -> State:
    if not (task := ctx.mind.task(name)):
        raise InputError(f"There is no task {name!r}.", "Use a folder's name from mind/.")
    typed: Format = next((each for each in get_args(Format) if each == task.type), "article")
    topic = request.topic or task.headers.get("topic") or task.title
    state = State(request=request, task=name, topic=topic, format=request.format or typed)
    if request.revise or request.refresh or request.cite:
        return state  # Nothing changes before the person's yes.
    job = WriteJob(state, ctx)
    state.request = _as_filed(request, task, job)
    job.take_up()
    flags = {
        "Topic": request.topic,
        "Format": request.format,
        "Profile": request.profile,
        "Instructions": request.instructions,
    }
    if (text := job.read("guideline.md")) and (given := {k: v for k, v in flags.items() if v}):
        job.write("guideline.md", guideline.amend(text, given))
    return state


def _as_filed(request: WriteRequest, task: Task, job: WriteJob) -> WriteRequest:
    """What task.md asks for, where no flag says otherwise."""
    # A guideline that is there already may be a person's, and holds the instructions itself.
    filed = "" if job.read("guideline.md") else task.headers.get("instructions", "")
    # Once its research is done, going on with a research task means writing from it.
    stops = task.type == "research" and (task.state == "draft" or job.outdated("research"))
    changes = {
        "instructions": request.instructions or filed[:LONGEST_INSTRUCTIONS],
        "until": request.until or ("research" if stops else None),
    }
    return request.model_copy(update=changes)


def _derived(request: WriteRequest, ctx: ConductorContext, article: Path) -> State:
    """A new task that starts with a copy of an article, its research and its profile."""
    origin = _task_of(article, ctx)
    if not (found := ctx.mind.read(origin, "research.md")):
        raise InputError(f"The task {origin} has no research.md.", "Write from a topic instead.")
    text = read_text(article)
    fields = frontmatter.split(text)[0]
    title = read_title(text) or str(fields.get("title") or article.stem)
    if not request.profile and (profile := fields.get("profile")):
        ctx.mind.open(Voices).profile(str(profile))  # refuses one that is gone
        request = request.model_copy(update={"profile": str(profile)})
    state = _filed(request, ctx, request.topic or title, request.format or "post")
    for source in ctx.mind.sources(origin).values():
        ctx.mind.keep_source(state.task, source)
    ctx.mind.write(state.task, "research.md", found)
    ctx.mind.write(state.task, ORIGIN, text)
    return state


def _for_citing(request: WriteRequest, ctx: ConductorContext, file: Path) -> State:
    """A draft that was cited before stays in its task, which has the sources that it names."""
    text = read_text(file, LONGEST_DRAFT)
    fields = fields_of(text, file)
    if any(note.source for note in footnotes(text).values()):
        return _existing(request, ctx, _task_of(file, ctx))
    if not hide(text).strip():
        raise InputError(f"{file} has no text.", "Check that this is the right file.")
    if not ctx.memory.topics():
        raise InputError("There are no notes to cite.", "Name a folder of them with --notes.")
    title = str(fields.get("title") or read_title(text) or file.stem)
    return _filed(request, ctx, " ".join(title.split())[:200], "article")


def _task_of(article: Path, ctx: ConductorContext) -> str:
    task = str(frontmatter.split(read_text(article))[0].get("task", ""))
    if not ctx.mind.task(task):
        cause = f"{article} names no task of this workspace, so it has no research to work from."
        raise InputError(cause, "Use an article that `brain write` made.")
    return task
