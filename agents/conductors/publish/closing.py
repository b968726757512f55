"""`publish --close`: checks, a person's yes, the merge, the issue, the task, the clean-up."""

from typing import Literal

from organism import (
    Ask,
    Checkpoint,
    ConductorContext,
    InputError,
    Next,
    Order,
    Record,
    Step,
    UserPath,
)
from organism.packs.writing.delivery import deliveries, editions
from organism.packs.writing.delivery.identity import Article, identify
from organism.packs.writing.delivery.proposal import Proposal, Review
from organism.packs.writing.delivery.protocol import Receipt
from organism.packs.writing.delivery.publishing import Publishing

from . import record
from .contract import PublishDecision, PublishRequest

_NO_CHECKS = "YELLOW checks: No check has run on {}, so nothing shows that the site builds."


class Closing(Record):
    task: str
    target: str
    receipt: Receipt
    article: UserPath | None = None
    issue: int | None = None
    checked: bool = False
    """Whether the head that the person saw had any checks."""
    unchecked_is_fine: bool = False
    head: str = ""
    """The only commit that may be merged."""
    verdict: Literal["GREEN", "YELLOW", "RED"] | None = None
    merged: Receipt | None = None
    said: list[str] = []

    @property
    def order(self) -> Order:
        return Order(action="merge", target=self.target, article=self.article, issue=self.issue)


def begin_closing(request: PublishRequest, ctx: ConductorContext) -> Step:
    waiting = [
        (task.id, delivery)
        for task in ctx.mind.tasks()
        for name, delivery in deliveries.read(ctx.mind, task.id).items()
        if delivery.receipt.state == "review" and request.to in (None, name)
        if request.task in (None, task.id)
    ]
    if article := request.article:
        own = identify(ctx.mind, Article.at(article)).task
        waiting = [(id, each) for id, each in waiting if id == own]
    if not waiting:
        cause = f"No delivery{f' of {article}' if article else ''} waits for a merge."
        raise InputError(cause, "`brain publish ARTICLE --to git` makes one.")
    if len(waiting) > 1:
        rows = (
            f"\n  {editions.current_article(ctx.mind, id) or id} --to {each.order.target}"
            for id, each in waiting
        )
        raise InputError(f"{len(waiting)} deliveries wait.", f"Name one:{''.join(rows)}")
    task, delivery = waiting[0]
    ctx.work_on(task)
    withdraws = delivery.order.action == "withdraw"
    state = Closing(
        task=task,
        target=delivery.order.target,
        receipt=delivery.receipt,
        # Taking a post down must not wait for its article to be mended.
        article=None if withdraws else article or editions.current_article(ctx.mind, task),
        issue=request.issue,
        unchecked_is_fine=request.accept_yellow and ctx.by_person,
    )
    return Next(inspect_merge, state)


def inspect_merge(state: Closing, ctx: ConductorContext) -> Step:
    where = state.receipt.location
    ctx.report(PublishDecision(location=where))
    review = _proposal(state, ctx).review()
    if review.merged:
        state.merged, state.said = review.merged, ["It had been merged already."]
        return Next(close_issue, state)
    if stop := _not_green({**review.checks}, where):
        return stop
    unchecked = "" if review.checks else _NO_CHECKS.format(where)
    gate = ctx.gate(state.order, unchecked)
    state.verdict = "YELLOW" if unchecked and gate.verdict == "GREEN" else gate.verdict
    ctx.report(PublishDecision(location=where, verdict=state.verdict))
    if gate.verdict == "RED":
        return PublishDecision(status="blocked", verdict="RED", location=where, message=gate.show())
    if gate.question or (unchecked and not state.unchecked_is_fine):
        state.checked = not unchecked
        own = Checkpoint(
            name="yellow", policy="yellow", question=f"{unchecked}\nGo on despite this?"
        )
        return Ask(gate.question or own, weigh_yellow, state)
    state.head, state.checked = review.head, not unchecked
    lines = [
        f"Merge {where} at {review.head[:12]} into {review.into}?",
        f" {review.changes}",
        unchecked or f"Checks passed: {len(review.checks)}.",
        review.of_issue,
        _what_readers_see(review),
    ]
    options = ["yes", "live", "no"] if review.draft else ["yes", "no"]
    question = Checkpoint(
        name="merge", policy="person", question="\n".join(filter(None, lines)), options=options
    )
    return Ask(question, take_merge_answer, state)


def weigh_yellow(state: Closing, ctx: ConductorContext) -> Step:
    if not (ctx.answer and ctx.answer.yes):
        return _stopped(state.receipt.location, "Nothing was merged.")
    ctx.gate(state.order)  # The gate takes note of the yes only in the stage that follows it.
    state.unchecked_is_fine |= not state.checked
    return Next(inspect_merge, state)


def take_merge_answer(state: Closing, ctx: ConductorContext) -> Step:
    answer = ctx.answer.text if ctx.answer else "no"
    if answer == "no":
        return _stopped(state.receipt.location, "Nothing was merged.")
    return Next(clear_draft if answer == "live" else merge_head, state)


def clear_draft(state: Closing, ctx: ConductorContext) -> Step:
    if not (clearance := ctx.gate(state.order).clearance):
        return Next(inspect_merge, state)
    head = _proposal(state, ctx).clear_draft(clearance, state.head)
    state.head = head or state.head
    return Next(merge_head, state)


def merge_head(state: Closing, ctx: ConductorContext) -> Step:
    where, proposal = state.receipt.location, _proposal(state, ctx)
    review = proposal.review()
    if not review.merged:
        if review.head != state.head:
            ctx.status("The branch has changed since you saw it")
            return Next(inspect_merge, state)
        if stop := _not_green({**review.checks}, where):
            return stop
        if state.checked and not review.checks:
            return _stopped(where, "The checks have not started yet. Resume once they have run.")
        if not (clearance := ctx.gate(state.order).clearance):
            return Next(inspect_merge, state)
        review.merged = proposal.merge(clearance, state.head)
    state.merged = review.merged
    return Next(close_issue, state)


def close_issue(state: Closing, ctx: ConductorContext) -> Step:
    if said := _proposal(state, ctx).close_issue():
        state.said.append(said)
    return Next(complete_task, state)


def complete_task(state: Closing, ctx: ConductorContext) -> Step:
    delivery = deliveries.read(ctx.mind, state.task).get(state.target)
    # Unless the article has gone out again since, on a branch that now waits in its turn.
    if delivery and state.merged and delivery.receipt.location == state.receipt.location:
        deliveries.write(
            ctx.mind, state.task, delivery.model_copy(update={"receipt": state.merged})
        )
    record.close_out(ctx, state.task)
    ctx.report(_decision(state, ctx))
    question = f"{_outcome(state)}\nRemove its worktree and its branch?"
    return Ask(Checkpoint(name="clean-up", policy="routine", question=question), clean_up, state)


def clean_up(state: Closing, ctx: ConductorContext) -> Step:
    if ctx.answer and ctx.answer.yes:
        state.said += _proposal(state, ctx).clean_up()
    else:
        state.said.append("Kept the worktree and the branch.")
    return _decision(state, ctx)


def _proposal(state: Closing, ctx: ConductorContext) -> Proposal:
    return ctx.hands.open(Publishing).proposal(state.order, state.merged or state.receipt)


def _decision(state: Closing, ctx: ConductorContext) -> PublishDecision:
    merged, task = state.merged or state.receipt, ctx.mind.task(state.task)
    return PublishDecision(
        verdict=state.verdict,
        target=state.target,
        location=merged.location,
        state=merged.state,
        task=task.folder if task else None,
        message=_outcome(state),
    )


def _outcome(state: Closing) -> str:
    merged = state.merged or state.receipt
    hows = {"live": "with no draft flag", "withdrawn": "to take the post down"}
    how = hows.get(merged.state, "as a draft")
    return "\n".join([f"Merged {how}: {merged.location}", *state.said])


def _what_readers_see(review: Review) -> str:
    if review.draft:
        return "`yes` merges it as a draft. `live` first clears the draft flag, for readers to see."
    if review.withdraws:
        return "This takes the post down."
    return "The post is not a draft: readers will see this."


def _not_green(checks: dict[str, str], where: str) -> PublishDecision | None:
    for outcome, words in (("fail", "Checks failed"), ("pending", "Checks are still pending")):
        if names := [f"  {name}" for name, each in checks.items() if each == outcome]:
            lines = [f"{words} on {where}:", *names, "Nothing was merged. Resume when they pass."]
            verdict = "RED" if outcome == "fail" else "YELLOW"
            return _stopped(where, "\n".join(lines)).model_copy(update={"verdict": verdict})
    return None


def _stopped(where: str, message: str) -> PublishDecision:
    return PublishDecision(status="blocked", location=where, message=message)
