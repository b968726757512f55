"""`publish --withdraw`: find the post, pass the gate, keep a copy, take it down."""

from pathlib import Path

from organism import Ask, Checkpoint, ConductorContext, InputError, Next, Order, Record, Step
from organism.packs.writing.delivery import deliveries, editions
from organism.packs.writing.delivery.identity import Article, identify
from organism.packs.writing.delivery.protocol import Edition, Receipt
from organism.packs.writing.delivery.publishing import Publishing

from . import messages, plan
from .contract import PublishDecision, PublishRequest


class Withdrawal(Record):
    request: PublishRequest
    task: str
    target: str
    doubt: str = ""
    approved: bool = False


def begin_withdrawing(request: PublishRequest, ctx: ConductorContext, target: str) -> Step:
    assert request.article
    task, doubt = _whose(request.article, ctx)
    state = Withdrawal(request=request, task=task, target=target, doubt=doubt)
    made, title = _deliveries(state, ctx), editions.every(ctx.mind)[task].title
    is_down = target not in made or made[target].receipt.state == "withdrawn"
    if is_down and not ctx.hands.open(Publishing).held(*_errand(state, ctx)):
        if target in made:
            told = f"“{title}” was already withdrawn from {target}. Nothing was changed."
            message = "\n".join([told, *_elsewhere(state, ctx)])
            return PublishDecision(target=target, state="withdrawn", message=message)
        mend = f"Use --to with one of: {', '.join(made)}." if made else "Check the target."
        raise InputError(f"{request.article.name} has not been delivered to {target}.", mend)
    if not request.dry_run:
        ctx.mind.file_task(task, title, {"Type": "article", "Autonomy": "safe"}, "complete")
        ctx.work_on(task)
    return Next(withdraw, state)


def withdraw(state: Withdrawal, ctx: ConductorContext) -> Step:
    """The article is not checked: one that has turned RED is the likeliest to be withdrawn."""
    if ctx.answer and not ctx.answer.yes:
        return PublishDecision(status="blocked", target=state.target, message="It stays up.")
    state.approved |= bool(ctx.answer)
    publishing, request = ctx.hands.open(Publishing), state.request
    order, edition, previous = _errand(state, ctx)
    title = editions.every(ctx.mind)[state.task].title
    what = f"“{title}” from {state.target}"
    if not publishing.can_withdraw(order):
        message = messages.by_hand(what, previous)
        return PublishDecision(status="blocked", target=state.target, message=message)
    gate = ctx.gate(order, "\n".join(filter(None, [f"To withdraw: {what}", state.doubt])))
    decision = PublishDecision(verdict=gate.verdict, reasons=gate.reasons, target=state.target)
    ctx.report(decision)
    if gate.verdict == "RED":
        message = f"{gate.show()}\nIt stays up."
        return decision.model_copy(update={"status": "blocked", "message": message})
    if request.dry_run:
        held = ", ".join(publishing.held(order, edition, previous)) or "nothing"
        lines = [f"A dry run: nothing was changed. It would withdraw {what}.", state.doubt]
        lines += [f"A copy would be kept of what is there: {held}.", gate.show()]
        return decision.model_copy(update={"message": "\n".join(filter(None, lines))})
    if gate.question:
        return Ask(gate.question, withdraw, state)
    if not state.approved and (state.doubt or not request.names_its_target(ctx.by_person)):
        question = f"{state.doubt} Withdraw {what}? A copy is kept.".lstrip()
        return Ask(Checkpoint(name="withdraw", policy="person", question=question), withdraw, state)

    ctx.status(f"Withdrawing from {state.target}")
    receipt = publishing.withdraw(gate.clearance, edition, previous)
    deliveries.write(
        ctx.mind,
        state.task,
        deliveries.Delivery(receipt=receipt, slug=edition.slug, date=edition.date, order=order),
    )
    if receipt.state == "review":
        ctx.mind.move(state.task, "active")
    decision.status = "blocked" if receipt.state in ("live", "local") else "done"
    decision.state, decision.notices, decision.kept = receipt.state, receipt.notices, receipt.kept
    decision.location = None if receipt.state == "withdrawn" else receipt.location
    told = [messages.withdrawn(what, receipt), *receipt.notices, messages.copy(receipt, ctx.remote)]
    decision.message = "\n".join(filter(None, [*told, *_elsewhere(state, ctx)]))
    return decision


def _elsewhere(state: Withdrawal, ctx: ConductorContext) -> list[str]:
    others = [to for to in deliveries.still_out(ctx.mind, state.task) if to != state.target]
    return [f"It is still at {', '.join(others)}. Withdraw it there with --to."] * bool(others)


def _whose(file: Path, ctx: ConductorContext) -> tuple[str, str]:
    """The task, and any doubt. A file that has been deleted is named by its path or its slug."""
    known = {task: kept for task, kept in editions.every(ctx.mind).items() if kept.slug}
    if file.is_file():
        found = identify(ctx.mind, Article.at(file))
        if found.task and found.task in known:
            return found.task, found.doubt
        raise InputError(f"{file.name} has not been published.", "Name the post by its slug.")
    for task, kept in known.items():
        if editions.file_of(ctx.mind, kept) == file:
            return task, ""
    for task, kept in known.items():
        if file.name in (task, kept.slug):
            return task, ""
    raise InputError(f"There is no {file}, and no post was made of it.", "Name the post's slug.")


def _deliveries(state: Withdrawal, ctx: ConductorContext) -> dict[str, deliveries.Delivery]:
    return deliveries.read(ctx.mind, state.task) if ctx.mind.task(state.task) else {}


def _errand(state: Withdrawal, ctx: ConductorContext) -> tuple[Order, Edition, Receipt | None]:
    kept, earlier = editions.every(ctx.mind)[state.task], _deliveries(state, ctx).get(state.target)
    edition = Edition(
        id=kept.post or state.task,
        slug=kept.slug or "",
        date=kept.date or plan.now(),
        others=deliveries.of_others(ctx.mind, state.task, state.target),
    )
    order = Order(action="withdraw", target=state.target, payload=edition.id)
    order.folder = plan.folder(state.request, state.target, ctx)
    order.folder = order.folder or (earlier.order.folder if earlier else None)
    return order, edition, earlier.receipt if earlier else None
