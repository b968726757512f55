"""idea → topic, type, size and autonomy, and for code its repository → mind/draft/<task>/task.md"""

from datetime import date
from pathlib import Path
from typing import get_args

from organism import Ask, Checkpoint, ConductorContext, InputError, Next, Step, Task
from organism.text.slug import slugify

from . import dropping, duplicates, parsing, software
from .contract import Autonomy, IntakeDecision, IntakeRequest, Size

_LEVELS: tuple[Autonomy, ...] = get_args(Autonomy)
_CODE = ("feature", "bug", "refactor")
_NOT_CODE = ("article", "post", "docs", "research", "chore")


def run(request: IntakeRequest, ctx: ConductorContext) -> Step:
    if request.drop:
        return dropping.drop(request.drop, ctx)
    if request.restore:
        return dropping.restore(request.restore, ctx)
    if request.repo or request.type in _CODE:
        ctx.verbs.work("feature", {})  # Refuses, if the pack that would work on it is off.
    if request.repo:
        return _file(request, _repository(request.repo, request), ctx)
    doubt = (
        "feature" in ctx.verbs.work_types()
        and parsing.read(request.text, request.type, coder=bool(_known(ctx))).may_be_code
    )
    return _ask(request, ctx) if doubt or request.type in _CODE else _file(request, None, ctx)


def placed(request: IntakeRequest, ctx: ConductorContext) -> Step:
    """The answer is a folder, a yes to the one that was offered, or another type."""
    typed = ctx.answer.text.strip().strip("`\"'") if ctx.answer else ""
    if (word := typed.lower().replace("writing", "article")) in _NOT_CODE:
        return Next(run, request.model_copy(update={"type": word}))
    if word in ("no", "n"):
        return IntakeDecision(status="blocked", message="Nothing was filed.")
    known = _known(ctx)
    chosen = [each for each in known if typed in (each.name, str(each))]
    if word in ("yes", "y") and request.offered:
        chosen = [request.offered]
    try:
        if ctx.remote and not chosen:
            raise InputError("From here, only a repository that another task has can be named.")
        folder = chosen[0] if len(chosen) == 1 else Path(typed).expanduser().resolve()
        return Next(run, request.model_copy(update={"repo": _repository(folder, request)}))
    except (InputError, OSError, RuntimeError, ValueError) as error:
        return _ask(request, ctx, getattr(error, "cause", f"{typed!r} names no folder."))


def _ask(request: IntakeRequest, ctx: ConductorContext, problem: str = "") -> Step:
    """The folder that one happens to be in is offered, and never assumed."""
    known = _known(ctx)
    here = None if ctx.remote else _top(Path.cwd())
    request.offered = (
        here if here and here != ctx.mind.locate("workspace:") else next(iter(known), None)
    )
    lines = [
        problem,
        "If this is a change to code, which repository is it for? Answer with its folder,",
        f"  or `yes` for {request.offered}," * bool(request.offered),
        *(f"  or `{each.name}` for {each}," for each in known[:5] if each != request.offered),
        "  or `article` if it is something to write about, or `chore` if it is yours to do.",
    ]
    question = "\n".join(filter(None, lines))
    return Ask(Checkpoint(name="repository", question=question, options=[]), placed, request)


def _known(ctx: ConductorContext) -> list[Path]:
    """The repositories of other tasks, the latest first."""
    tasks = sorted(ctx.mind.tasks(), key=lambda task: task.headers.get("filed", ""), reverse=True)
    return [*dict.fromkeys(Path(named) for t in tasks if (named := t.headers.get("repository")))]


def _top(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def _repository(folder: Path, request: IntakeRequest) -> Path:
    if request.type in ("article", "post", "chore"):
        cause = f"A task of the type {request.type} has no repository."
        raise InputError(cause, "Leave out --repo, or give --type docs, research or feature.")
    if not (top := folder.exists() and _top(folder)):
        raise InputError(f"{folder} is not in a git checkout.", "Name the folder of your clone.")
    if str(top) != " ".join(str(top).split()):
        cause = f"{str(top)!r} has white space that a line of task.md cannot hold."
        raise InputError(cause, "Rename the folder.")
    return top


def _file(request: IntakeRequest, repository: Path | None, ctx: ConductorContext) -> IntakeDecision:
    idea = parsing.read(request.text, request.type, code=bool(repository))
    # Named after the run, so that a resumed run files no second task, nor finds its own.
    name = f"{slugify(idea.topic, 40)}-{ctx.run[:6]}"
    place = str(repository or "")
    others = [
        t for t in ctx.mind.tasks() if t.id != name and t.headers.get("repository", "") == place
    ]
    if not request.again and (twin := duplicates.duplicate(idea, others)):
        told = f"Already filed, in {twin.folder}\nNothing was changed. To file it anyway: --again"
        return _decision(twin, told).model_copy(update={"duplicate": True})

    similar = duplicates.similar(idea, others, ctx)
    size = request.size or idea.size
    autonomy = _autonomy(idea, size, request.autonomy, ctx.by_person)
    issue = request.issue or software.issue(request.text)
    headers = {
        "Type": idea.type,
        "Size": size,
        "Autonomy": autonomy,
        "Priority": request.priority,
        **({"Repository": place} if repository else {}),
        **({"Issue": str(issue)} if repository and issue else {}),
        "Filed": date.today().isoformat(),
        "Instructions": request.text,
    }
    task = ctx.mind.file_task(name, idea.topic[:1].upper() + idea.topic[1:], headers)
    codes = "feature" in ctx.verbs.work_types() and not request.type
    filed = ctx.mind.read(name, "task.md") or ""
    if repository and "\n" in request.text and "\n## " not in filed:
        # A header is one line, and a traceback or a snippet needs its own.
        ctx.mind.write(name, "task.md", f"{filed}\n## In full\n\n{request.text}\n", keep=False)
    lines = [
        f"Filed “{task.title}”: {idea.type}, {size}, {autonomy}.",
        *[f"In {repository}{f', closing issue #{issue}' * bool(issue)}"] * bool(repository),
        str(task.folder / "task.md"),
        *(f"Similar: “{other.title}” ({other.state}/{other.id})" for other in similar),
        *["If it is a change to code, file it with --repo FOLDER."]
        * (codes and idea.type == "chore"),
        f"Nothing was started. For what to do next: {ctx.command('feature')}",
    ]
    decision = _decision(task, "\n".join(lines))
    decision.similar = [other.id for other in similar]
    return decision


def _autonomy(idea: parsing.Idea, size: Size, asked: Autonomy | None, by_person: bool) -> Autonomy:
    usual: Autonomy = "supervised" if size == "large" else "safe"
    if idea.type == "chore" or idea.wants_a_person:
        usual = "human-required"
    if asked and by_person:
        return asked
    # A model or a guess may ask for more oversight, never for less.
    return max(usual, asked or usual, key=_LEVELS.index)


def _decision(task: Task, message: str) -> IntakeDecision:
    return IntakeDecision(
        task=task.folder,
        title=task.title,
        type=task.type,
        size=task.headers.get("size", ""),
        autonomy=task.autonomy,
        repository=Path(named) if (named := task.headers.get("repository")) else None,
        message=message,
    )
