"""article → which post → description and tags → gate → delivery → record → close-out"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from organism import (
    Ask,
    Checkpoint,
    ConductorContext,
    InputError,
    Next,
    Order,
    Record,
    Step,
)
from organism.packs.writing.delivery import deliveries, editions
from organism.packs.writing.delivery.identity import (
    Article,
    Identity,
    claim,
    identify,
    make_current,
)
from organism.packs.writing.delivery.protocol import Drift, Edition, Receipt
from organism.packs.writing.delivery.publishing import Publishing
from organism.text.slug import slugify

from . import messages, plan, record
from .closing import (  # noqa: F401  A resume finds its stage by name in this module.
    begin_closing,
    clean_up,
    clear_draft,
    close_issue,
    complete_task,
    inspect_merge,
    merge_head,
    take_merge_answer,
    weigh_yellow,
)
from .contract import PublishDecision, PublishRequest
from .dry_run import rehearse
from .withdrawing import begin_withdrawing, withdraw  # noqa: F401


class State(Record):
    request: PublishRequest
    task: str
    target: str
    offered: str | None = None
    """A hash of all that the open question would let leave."""
    approved: str | None = None
    drift: Drift | None = None
    """The difference that the open question shows."""
    overwrite: Drift | None = None


class Delivered(Record):
    task: str
    decision: PublishDecision


def run(request: PublishRequest, ctx: ConductorContext) -> Step:
    if request.close:
        return begin_closing(request, ctx)
    if not request.article:
        raise InputError("Name the article to publish.", "As in: brain publish ARTICLE --to site")
    target = request.to or ("folder" if request.folder else ctx.settings.publish.target)
    if ctx.hands.target_kind(target) != "folder" and request.folder:
        raise InputError(f"--folder does not apply to {target}.", "Use --to folder, or drop it.")
    if request.withdraw:
        return begin_withdrawing(request, ctx, target)
    _refuse_near_miss(request.article, ctx)
    # Refuses a broken article or target first: broken front matter hides the task that it names.
    blank = Edition(id="", slug="", date=plan.now())
    ctx.hands.open(Publishing).preview(Order(target=target, article=request.article), blank)
    if request.dry_run:
        return rehearse(request, ctx, target, Article.at(request.article))
    return Next(recognise, State(request=request, task="", target=target))


def _refuse_near_miss(article: Path, ctx: ConductorContext) -> None:
    """A path is read from where the person stands, which is often not the workspace."""
    saved = ctx.mind.locate("workspace:articles") / f"{article.name.removesuffix('.md')}.md"
    with suppress(OSError):  # Reading the article names that cause.
        if not article.exists() and saved.is_file():
            raise InputError(f"There is no {article}.", f"Did you mean {saved}?")


def recognise(state: State, ctx: ConductorContext) -> Step:
    """Settle which task's article this is. Its file is not touched."""
    if ctx.answer and ctx.answer.text == "no":
        return _not_sent(state)
    assert state.request.article
    article = Article.at(state.request.article)
    found = identify(ctx.mind, article)
    asking = deliveries.digest(found.task or "", found.doubt)
    if found.doubt and not (ctx.answer and state.offered == asking):
        # Nobody is asked about an article that could not go whatever they said.
        gate = ctx.gate(Order(target=state.target, article=article.file))
        if gate.verdict == "RED":
            red = PublishDecision(verdict="RED", reasons=gate.reasons, target=state.target)
            return _blocked(red, gate.show(), ctx)
        state.offered = asking
        question = Checkpoint(
            name="identity",
            policy="person",
            question=messages.which_post(article.file.name, found.doubt),
            options=["yes", "same", "no"],
            file=article.file,
        )
        return Ask(question, recognise, state)
    same = None if found.doubt and ctx.answer and ctx.answer.yes else found.task
    # Named after the run, so that a resumed run files no second task.
    state.task = found.free or same or f"{slugify(article.title, 40)}-{ctx.run[:6]}"
    ctx.mind.file_task(state.task, article.title, {"Type": "article", "Autonomy": "safe"}, "active")
    claim(ctx.mind, state.task, article, post_of=same)
    ctx.work_on(state.task)
    state.offered = None
    return Next(deliver, state)


def deliver(state: State, ctx: ConductorContext) -> Step:
    """Every answer leads back here, so what leaves is always what was last checked and shown."""
    if ctx.answer and not ctx.answer.yes:
        return _not_sent(state)
    if ctx.answer:
        state.approved, state.overwrite = state.offered, state.drift or state.overwrite
    assert state.request.article
    article, task = Article.at(state.request.article), state.task
    # A run may be resumed long after its file stopped being the task's article.
    found = identify(ctx.mind, article)
    if replace(found, free=None) != Identity(task) or not ctx.mind.task(task):
        return Next(recognise, state)
    make_current(ctx.mind, task, article.file)
    planned = plan.make(ctx, state.request, state.target, article, task)
    order, edition, post, previous = planned.order, planned.edition, planned.post, planned.previous
    what = messages.errand(post.title, order, previous, ctx.remote)
    shown = "\n".join([planned.manifest, *planned.losses])

    ctx.status("Checking")
    gate = ctx.gate(order, f"To deliver: {what}\n{shown}")
    decision = planned.decision(gate.verdict, gate.reasons)
    decision.task = ctx.mind.locate(f"task:{task}")
    ctx.report(decision)
    state.offered, state.drift = deliveries.digest(article.text, what, planned.manifest), None
    if gate.question:
        return Ask(gate.question, deliver, state)
    if not gate.clearance:
        return _blocked(decision, gate.show(), ctx)
    if gate.clearance.cargo.text != article.text:
        return Next(deliver, state)
    if state.approved != state.offered:
        if _must_ask(state, planned, ctx):
            live = previous is not None and previous.state == "live"
            name, policy = ("live", "person") if live else ("deliver", "reversible")
            question = f"“{post.title}” is ready to go.\n{shown}\nDeliver {what}?"
            asked = Checkpoint(name=name, policy=policy, question=question, file=article.file)
            return Ask(asked, deliver, state)
        for loss in planned.losses:
            ctx.status(loss)

    ctx.status(f"Delivering to {state.target}")
    # Before the effect, so that whatever follows a crash means the same post.
    editions.keep(ctx.mind, task, slug=edition.slug, date=edition.date, **planned.described.to_keep)
    receipt = ctx.hands.open(Publishing).deliver(
        gate.clearance, edition, previous, overwrite=state.overwrite
    )
    if isinstance(receipt, Drift):
        state.drift = receipt
        question = f"{state.target} holds something else:\n{receipt.difference}\n"
        question += "A copy is kept. Overwrite it?"
        asked = Checkpoint(name="overwrite", policy="person", question=question, file=article.file)
        return Ask(asked, deliver, state)
    order.issue = order.issue or (planned.earlier.order.issue if planned.earlier else None)
    made = deliveries.Delivery(receipt=receipt, slug=edition.slug, date=edition.date, order=order)
    made.digest = deliveries.digest(article.text)
    made.attached = [*gate.clearance.cargo.attached.notes, *gate.clearance.cargo.pictures]
    deliveries.keep_as_delivered(ctx.mind, task, state.target, article.text)
    deliveries.write(ctx.mind, task, made)

    decision.location, decision.state = _hand_over(receipt, state, ctx), receipt.state
    decision.address, decision.kept = deliveries.address(receipt), receipt.kept
    decision.notices = list(dict.fromkeys([*planned.left_out, *receipt.notices]))
    told = [messages.delivered(post, receipt, ctx.remote), planned.manifest]
    told += [*messages.uncited(planned.withheld, choices=False), *decision.notices]
    told += [messages.copy(receipt, ctx.remote), gate.show() * (gate.verdict == "YELLOW")]
    decision.message = "\n".join(filter(None, told))
    return Next(close_out, Delivered(task=task, decision=decision))


def close_out(state: Delivered, ctx: ConductorContext) -> Step:
    return state.decision.model_copy(update={"task": record.close_out(ctx, state.task)})


def _must_ask(state: State, planned: plan.DeliveryPlan, ctx: ConductorContext) -> bool:
    """A script that names its target is told what is left out. A person there can still choose."""
    if not state.request.names_its_target(ctx.by_person):
        return True
    return ctx.attended and not ctx.auto and bool(planned.withheld or planned.left_out)


def _blocked(decision: PublishDecision, reasons: str, ctx: ConductorContext) -> PublishDecision:
    message = f"{reasons}\nNothing was sent. Once that is mended: {ctx.command('resume', ctx.run)}"
    return decision.model_copy(update={"status": "blocked", "message": message})


def _not_sent(state: State) -> PublishDecision:
    return PublishDecision(status="blocked", target=state.target, message="Nothing was sent.")


def _hand_over(receipt: Receipt, state: State, ctx: ConductorContext) -> str:
    """Announce the files, and return the location as this person can use it."""
    for file in receipt.files:
        ctx.artifact(file, destination=state.request.hint)
    return f"outbox/{receipt.files[0].name}" if ctx.remote and receipt.files else receipt.location
