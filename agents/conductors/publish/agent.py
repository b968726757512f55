"""article → description and tags → gate → delivery → record → close-out"""

from contextlib import suppress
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
    read_text,
)
from organism.packs.writing.delivery.protocol import Drift, Post, Receipt
from organism.packs.writing.delivery.publishing import Publishing
from organism.text import frontmatter

from ...faculties.vitals.contract import VitalsRequest
from . import editions, listing, messages, record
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
    _refuse_near_miss(request.article, ctx)
    target = request.to or ("folder" if request.folder else ctx.settings.publish.target)
    if ctx.hands.target_kind(target) != "folder" and request.folder:
        raise InputError(f"--folder does not apply to {target}.", "Use --to folder, or drop it.")
    # Refuses a broken article or target first: broken front matter hides the task that it names.
    ctx.hands.open(Publishing).preview(
        Order(target=target, article=request.article), editions.blank()
    )
    task = editions.open_task(ctx, request.article)
    ctx.work_on(task)
    return Next(deliver, State(request=request, task=task, target=target))


def _refuse_near_miss(article: Path, ctx: ConductorContext) -> None:
    """A path is read from where the person stands, which is often not the workspace."""
    saved = ctx.mind.locate("workspace:articles") / f"{article.name.removesuffix('.md')}.md"
    with suppress(OSError):  # Reading the article names that cause.
        if not article.exists() and saved.is_file():
            raise InputError(f"There is no {article}.", f"Did you mean {saved}?")


def deliver(state: State, ctx: ConductorContext) -> Step:
    """Every answer leads back here, so what leaves is always what was last checked and shown."""
    if ctx.answer and not ctx.answer.yes:
        return PublishDecision(status="blocked", target=state.target, message="Nothing was sent.")
    if ctx.answer:
        state.approved, state.overwrite = state.offered, state.drift or state.overwrite
    article, task = state.request.article, state.task
    assert article
    text = read_text(article)
    edition = editions.edition(ctx, task, article, text)
    order = Order(target=state.target, article=article, issue=state.request.issue)
    order.folder = _folder(state, ctx)
    preview = ctx.hands.open(Publishing).preview(order, edition)
    listed, author = _describe(ctx, task, article, text, preview.post)
    order = order.model_copy(update=dict(listed))
    post = preview.post.model_copy(update=dict(listed))
    manifest = "\n".join([messages.manifest(post, preview.withheld, author), *preview.notices])
    earlier = record.read(ctx, task).get(state.target)
    previous = earlier.receipt if earlier else None
    live = previous is not None and previous.state == "live"
    what = f"“{post.title}” to {messages.destination(order)}{', where it is live' * live}"

    ctx.status("Checking")
    gate = ctx.gate(order, f"To deliver: {what}\n{manifest}")
    decision = PublishDecision(
        verdict=gate.verdict, reasons=gate.reasons, target=state.target, **dict(listed)
    )
    decision.task = _task_folder(ctx, task)
    ctx.report(decision)
    state.offered, state.drift = editions.digest(text, what, manifest), None
    if gate.question:
        return Ask(gate.question, deliver, state)
    if not gate.clearance:
        again = ctx.command("resume", ctx.run)
        message = f"{gate.show()}\nNothing was sent. Once that is mended: {again}"
        return decision.model_copy(update={"status": "blocked", "message": message})
    if gate.clearance.cargo.text != text:
        return Next(deliver, state)
    if not _named(state.request, ctx) and state.approved != state.offered:
        name, policy = ("live", "person") if live else ("deliver", "reversible")
        question = f"“{post.title}” is ready to go.\n{manifest}\nDeliver {what}?"
        return Ask(
            Checkpoint(name=name, policy=policy, question=question, file=article), deliver, state
        )

    ctx.status(f"Delivering to {state.target}")
    # Before the effect, so that whatever follows a crash means the same post.
    editions.keep(ctx, task, slug=edition.slug, date=edition.date)
    receipt = ctx.hands.open(Publishing).deliver(
        gate.clearance, edition, previous, overwrite=state.overwrite
    )
    if isinstance(receipt, Drift):
        state.drift = receipt
        question = f"{state.target} holds something else:\n{receipt.difference}\nOverwrite it?"
        return Ask(
            Checkpoint(name="overwrite", policy="person", question=question, file=article),
            deliver,
            state,
        )
    order.issue = order.issue or (earlier.order.issue if earlier else None)
    delivery = record.Delivery(receipt=receipt, slug=edition.slug, date=edition.date, order=order)
    record.write(ctx, task, delivery)

    decision.location, decision.state = _hand_over(receipt, state, ctx), receipt.state
    decision.notices = [*preview.notices, *receipt.notices]
    accepted = [gate.show()] * (gate.verdict == "YELLOW")
    told = [messages.delivered(post, receipt, decision.location), manifest, *receipt.notices]
    decision.message = "\n".join([*told, *accepted])
    return Next(close_out, Delivered(task=task, decision=decision))


def close_out(state: Delivered, ctx: ConductorContext) -> Step:
    return state.decision.model_copy(update={"task": record.close_out(ctx, state.task)})


def _named(request: PublishRequest, ctx: ConductorContext) -> bool:
    """A person who names the destination has answered the deliver checkpoint."""
    return ctx.by_person and bool(request.to or request.folder or request.to_default)


def _task_folder(ctx: ConductorContext, task: str) -> Path:
    return ctx.mind.file_task(task, task, {}, "active").folder


def _folder(state: State, ctx: ConductorContext) -> Path | None:
    """A remote caller chooses no path on this machine."""
    if ctx.remote and state.target == "folder":
        return _task_folder(ctx, state.task).parents[2] / "outbox"
    return None if ctx.remote else state.request.folder


def _hand_over(receipt: Receipt, state: State, ctx: ConductorContext) -> str:
    """Announce the files, and return the location as this person can use it."""
    for file in receipt.files:
        ctx.artifact(file, destination=state.request.hint)
    return f"outbox/{receipt.files[0].name}" if ctx.remote and receipt.files else receipt.location


def _describe(
    ctx: ConductorContext, task: str, article: Path, text: str, post: Post
) -> tuple[listing.Listing, str]:
    """The listing, and who wrote what the author did not."""
    stated = listing.stated(frontmatter.split(text)[0])
    if stated.keys() == listing.Listing.model_fields.keys():
        return listing.Listing(**stated), ""
    kept, described = editions.read(ctx, task), editions.digest(post.title, post.deck, post.body)
    written = kept.listing if kept.described == described else None
    # A RED article may hold a credential, so not even the model is shown it.
    if not written and ctx.model.available:
        fit = ctx.consult(VitalsRequest(article=article)).favourable()
        if fit and (written := listing.by_model(post, ctx)):
            editions.keep(ctx, task, listing=written, described=described)
    author = "by the model" if written else "by rules"
    return (written or listing.by_rules(post)).model_copy(update=stated), author
