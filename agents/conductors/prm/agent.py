"""the task that is meant → the closer that its work type declares"""

from contextlib import suppress

from organism import ConductorContext, Decision, HandOff, InputError, Step, Task, WorkType
from organism.text.analysis import terms

from .contract import PrmDecision, PrmRequest


def run(request: PrmRequest, ctx: ConductorContext) -> Step:
    task, article = _meant(request, ctx), request.article
    work = _work(task, ctx)
    if not work.closer:
        raise InputError(f"A task of the type {work.name} has nothing to merge.", "Name another.")
    kind = ctx.verbs.request_type(work.closer)
    given = dict(request) | {"close": True, "task": task and task.id}
    given["article"] = None if task else article
    order = kind.model_validate({k: v for k, v in given.items() if v and k in kind.model_fields})
    return HandOff(order, closed, request, chosen=True)


def closed(request: PrmRequest, ctx: ConductorContext) -> Step:
    child = ctx.handed_back(Decision)
    return PrmDecision(status=child.status, message=child.show()).with_child(child)


def _meant(request: PrmRequest, ctx: ConductorContext) -> Task | None:
    """None leaves it to the closer of articles, which knows one by its file or its target."""
    article = request.article
    if not request.task and (request.to if not article else article.is_file()):
        return None
    name = request.task or (article.name if article else "")
    if task := ctx.mind.task(name):
        return task
    waiting = [task for task in ctx.mind.tasks() if task.state == "active" and _waits(task, ctx)]
    wanted = {*terms(name, "en")}
    fits = [task for task in waiting if wanted <= {*terms(f"{task.id} {task.title}", "en")}]
    if not request.task and article and article.suffix:
        return None
    if not name and fits and not any(_work(task, ctx).source for task in fits):
        return None
    if len(fits) == 1:
        return fits[0]
    rows = "".join(f"\n  {ctx.command('prm', t.id)}   # {t.title}" for t in fits or waiting)
    if fits:
        raise InputError(f"{len(fits)} deliveries wait.", f"Name one:{rows}")
    cause = f"No delivery{f' called {name!r}' * bool(name)} waits for a merge."
    mend = (
        "`brain feature` makes one of a code task, and `brain publish ARTICLE --to git` of a post."
    )
    raise InputError(cause, f"These do:{rows}" if rows else mend)


def _work(task: Task | None, ctx: ConductorContext) -> WorkType:
    """Any task can have had an article published from it."""
    work = task and ctx.verbs.work(task.type, task.headers)
    work = work if work and (work.closer or work.driver) else ctx.verbs.work("article", {})
    assert work
    return work


def _waits(task: Task, ctx: ConductorContext) -> bool:
    with suppress(InputError):  # Its pack is off.
        receipt = _work(task, ctx).receipt
        return bool(receipt) and (task.folder / receipt).exists()
    return False
