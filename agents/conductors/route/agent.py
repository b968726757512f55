"""sentence → verb → its files → a yes, where one is needed → consult or hand off"""

import shlex
from typing import Any

from organism import (
    Ask,
    Checkpoint,
    ConductorContext,
    Decision,
    HandOff,
    InputError,
    Record,
    Step,
)
from organism.text.analysis import words

from ...faculties.intent.contract import IntentOpinion, IntentRequest
from . import articles, consent
from .contract import RouteDecision, RouteRequest

_NEITHER = "none of these"


class Plan(Record):
    request: RouteRequest
    verb: str
    values: dict[str, Any] = {}
    """By argument name. A path is as `Mind.refer` gives it, once it is in `settled`."""
    settled: list[str] = []
    asking: str = ""
    """The argument that the open question is about."""


def run(request: RouteRequest, ctx: ConductorContext) -> Step:
    opinion = ctx.consult(IntentRequest(text=request.text))
    for notice in opinion.notices:
        ctx.status(notice)
    if not opinion.verb:
        return _otherwise(request, opinion, ctx)
    if opinion.suggestion:
        ctx.status(f"Reading the first word as `{opinion.suggestion}`")
    plan = Plan(request=request, verb=opinion.verb)
    plan.values = ctx.verbs.values(plan.verb, opinion.args)
    if not (opinion.toss_up and opinion.runner_up) or request.dry_run:
        return _find_files(plan, ctx)
    ctx.report(RouteDecision(verb=opinion.verb, args=opinion.args))
    names = [opinion.verb, opinion.runner_up]
    lines = [f"  {name}: {ctx.verbs.get(name).summary}" for name in names]
    question = "\n".join(["Which do you mean?", *lines])
    return Ask(Checkpoint(name="verb", question=question, options=[*names, _NEITHER]), picked, plan)


def picked(plan: Plan, ctx: ConductorContext) -> Step:
    if not ctx.answer or ctx.answer.text == _NEITHER:
        return RouteDecision(status="blocked", message="Nothing was run.")
    opinion = ctx.consult(IntentRequest(text=plan.request.text, verb=ctx.answer.text))
    plan.verb = ctx.answer.text
    plan.values = ctx.verbs.values(plan.verb, opinion.args)
    return _find_files(plan, ctx)


def named(plan: Plan, ctx: ConductorContext) -> Step:
    if not ctx.answer or ctx.answer.text == _NEITHER:
        return RouteDecision(verb=plan.verb, status="blocked", message="Nothing was run.")
    plan.values[plan.asking] = f"workspace:articles/{ctx.answer.text}"
    plan.settled.append(plan.asking)
    return _find_files(plan, ctx)


def confirmed(plan: Plan, ctx: ConductorContext) -> Step:
    if not (ctx.answer and ctx.answer.yes):
        return _chosen(plan, ctx, status="blocked", message="Nothing was run.")
    # Whoever approves the whole command has named its destination, unless it is an assistant.
    return _carry_out(plan, ctx, approved=ctx.answer.origin != "mcp")


def handed_back(plan: Plan, ctx: ConductorContext) -> Step:
    child = ctx.handed_back(Decision)
    told = {"status": child.status, "message": child.show(), "unfavourable": not child.favourable()}
    return _chosen(plan, ctx, **told).with_child(child)


def _find_files(plan: Plan, ctx: ConductorContext) -> Step:
    ctx.report(RouteDecision(verb=plan.verb))
    for argument in ctx.verbs.arguments(plan.verb):
        name, value = argument.name, plan.values.get(argument.name, "")
        positional = not argument.spelling.startswith("-")
        if argument.kind != "path" or name in plan.settled:
            continue
        if not value and not (positional and _needs_an_article(plan, argument.required)):
            continue
        if plan.verb == "prm" and positional and not {"/", "."} & {*value}:
            plan.values["task"] = plan.values.pop(name)  # It looks among the tasks that wait.
            continue
        if argument.many or not (positional or name in ("from", "revise")):
            each = [ctx.mind.refer(articles.path(ctx, one)) for one in _listed(value)]
            plan.values[name] = each if argument.many else each[0]
        elif len(fits := articles.meant(ctx, value, plan.request.text)) == 1:
            plan.values[name] = ctx.mind.refer(fits[0])
        elif plan.request.dry_run:
            ctx.status(f"{len(fits) or 'No'} articles fit, so the file is still open")
            continue
        elif fits:
            plan.asking, options = name, [*(file.name for file in fits), _NEITHER]
            question = f"Which article is `{plan.verb}` for?"
            return Ask(Checkpoint(name="article", question=question, options=options), named, plan)
        else:
            cause = f"The workspace has no article{f' called {value!r}' if value else ''}."
            raise InputError(cause, f"Give its path, as in: brain {plan.verb} FILE")
        plan.settled.append(name)
    return _decide(plan, ctx)


def _decide(plan: Plan, ctx: ConductorContext) -> Step:
    delivers = plan.verb == "publish"
    if delivers and not plan.values.keys() & {"to", "folder", "close"}:
        plan.values["to"] = ctx.settings.publish.target  # The question must name the destination.
    decision = _chosen(plan, ctx)
    command = _command(decision)
    ctx.report(decision)
    why = consent.reason(ctx, plan.verb, plan.values | ctx.verbs.fixed(plan.verb))
    if plan.request.dry_run:
        decision.message = command + (f"\nThat {why}, so it would wait for a yes." if why else "")
        return decision
    if not why:
        return _carry_out(plan, ctx, approved=False)
    ctx.verbs.request(plan.verb, _words(plan, ctx))  # Nobody is asked to approve what cannot run.
    # This run has no task, so no autonomy level answers for the person.
    question = f"{command}\nThat {why}. Run it?"
    checkpoint = Checkpoint(
        name="deliver" if delivers else "confirm", policy="ask", question=question
    )
    return Ask(checkpoint, confirmed, plan)


def _carry_out(plan: Plan, ctx: ConductorContext, *, approved: bool) -> Step:
    decision = _chosen(plan, ctx)
    ctx.status(f"Running: {_command(decision)}")
    request = ctx.verbs.request(plan.verb, _words(plan, ctx))
    if ctx.verbs.get(plan.verb).tier == "conductor":
        return HandOff(request, handed_back, plan, chosen=approved)
    opinion = ctx.consult(request)
    decision.message, decision.unfavourable = opinion.show(), not opinion.favourable()
    return decision.with_child(opinion)


def _otherwise(request: RouteRequest, opinion: IntentOpinion, ctx: ConductorContext) -> Step:
    """Whether a question is off the subject depends on the notes, which `intent` cannot see."""
    first = request.text.split()[0].lower().partition("'")[0]
    if first in ("what", "why", "how", "when", "where", "who", "which") or "?" in request.text:
        found = ctx.consult(ctx.verbs.request("retrieval", ["--", request.text]))
        if found.favourable():
            return _decide(
                Plan(request=request, verb="ask", values={"question": request.text}), ctx
            )
    verbs = [verb for verb in ctx.verbs.all() if verb.agent not in ("route", "intent")]
    width = max(len(verb.name) for verb in verbs)
    hint = f" Did you mean `{opinion.suggestion}`?" if opinion.suggestion else ""
    lines = [f"No verb does that.{hint} These are the verbs:"]
    lines += [f"  {verb.name:{width}}  {verb.summary}" for verb in verbs]
    return RouteDecision(status="blocked", message="\n".join(lines))


def _chosen(plan: Plan, ctx: ConductorContext, **outcome: Any) -> RouteDecision:
    root = f"{ctx.mind.locate('workspace:')}/" if ctx.remote else ""
    args = [word.removeprefix(root) for word in _words(plan, ctx)]
    return RouteDecision(verb=plan.verb, args=args, **outcome)


def _words(plan: Plan, ctx: ConductorContext) -> list[str]:
    paths = {name: [*map(ctx.mind.locate, _listed(plan.values[name]))] for name in plan.settled}
    return ctx.verbs.words(plan.verb, plan.values | paths)


def _command(decision: RouteDecision) -> str:
    return shlex.join(["brain", decision.verb or "", *decision.args])


def _needs_an_article(plan: Plan, required: bool) -> bool:
    """Some contracts call the file optional, since the verb has another use without one."""
    if plan.verb in ("vitals", "health"):
        return bool({*words(plan.request.text)} & {"article", "post", "draft", "piece", "essay"})
    return required or (plan.verb in ("publish", "grounding") and "claim" not in plan.values)


def _listed(value: str | list[str]) -> list[str]:
    return value if isinstance(value, list) else [value]
