"""sentence → verb → its files → a yes, where one is needed → consult or hand off"""

import shlex
from pathlib import Path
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

from ...faculties.intent.contract import IntentOpinion, IntentRequest
from . import articles, consent
from .contract import RouteDecision, RouteRequest

_NEITHER = "none of these"
_WRITING = ("article", "file", "from", "revise")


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
    verb, dry = ctx.verbs.get(plan.verb), plan.request.dry_run
    ctx.report(RouteDecision(verb=plan.verb))
    for argument in ctx.verbs.arguments(plan.verb):
        name, value = argument.name, plan.values.get(argument.name, "")
        if argument.kind != "path" or name in plan.settled:
            continue
        needed = argument.required or (argument.spelling.isupper() and _needs_one(plan.verb))
        if not value and not (needed and name in _WRITING):
            continue
        if name not in _WRITING or argument.many:
            if ctx.remote:
                raise articles.refusal()
            each = [ctx.mind.refer(Path(one).expanduser().resolve()) for one in _listed(value)]
            plan.values[name] = each if argument.many else each[0]
        elif value and (path := articles.typed(ctx, value)):
            plan.values[name] = ctx.mind.refer(path)
        elif len(fits := articles.candidates(ctx, value)) == 1:
            plan.values[name] = ctx.mind.refer(fits[0])
        elif dry:
            ctx.status(f"{len(fits) or 'No'} articles fit, so the file is still open")
            continue
        elif fits:
            plan.asking, options = name, [*(file.name for file in fits), _NEITHER]
            question = f"Which article is `{verb.name}` for?"
            return Ask(Checkpoint(name="article", question=question, options=options), named, plan)
        else:
            cause = f"The workspace has no article{f' called {value!r}' if value else ''}."
            raise InputError(cause, f"Give its path, as in: brain {verb.name} FILE")
        plan.settled.append(name)
    return _decide(plan, ctx)


def _decide(plan: Plan, ctx: ConductorContext) -> Step:
    delivers = plan.verb == "publish"
    if delivers and not plan.values.keys() & {"to", "folder", "close"}:
        plan.values["to"] = ctx.settings.publish.target  # The question must name the destination.
    decision = _chosen(plan, ctx)
    command = _command(decision, ctx)
    ctx.report(decision)
    why = consent.reason(ctx, plan.verb, plan.values | ctx.verbs.fixed(plan.verb))
    if plan.request.dry_run:
        decision.message = command + (f"\nThat {why}, so it would wait for a yes." if why else "")
        return decision
    if not why:
        return _carry_out(plan, ctx, approved=False)
    ctx.verbs.request(plan.verb, decision.args)  # Nobody is asked to approve what cannot run.
    # This run has no task, so no autonomy level answers for the person.
    question = f"{command}\nThat {why}. Run it?"
    checkpoint = Checkpoint(name="deliver" if delivers else "confirm", question=question)
    return Ask(checkpoint, confirmed, plan)


def _carry_out(plan: Plan, ctx: ConductorContext, *, approved: bool) -> Step:
    decision = _chosen(plan, ctx)
    ctx.status(f"Running: {_command(decision, ctx)}")
    request = ctx.verbs.request(plan.verb, decision.args)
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
    values = {
        name: [ctx.mind.locate(one) for one in _listed(value)] if name in plan.settled else value
        for name, value in plan.values.items()
    }
    return RouteDecision(verb=plan.verb, args=ctx.verbs.words(plan.verb, values), **outcome)


def _command(decision: RouteDecision, ctx: ConductorContext) -> str:
    root = f"{ctx.mind.locate('workspace:')}/"
    args = [word.removeprefix(root) if ctx.remote else word for word in decision.args]
    return shlex.join(["brain", decision.verb or "", *args])


def _needs_one(verb: str) -> bool:
    """These take a file that their contracts call optional, since a flag can stand in for it."""
    return verb in ("publish", "grounding")


def _listed(value: str | list[str]) -> list[str]:
    return value if isinstance(value, list) else [value]
