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
    Thing,
)

from ...faculties.intent.contract import IntentOpinion, IntentRequest, Referent
from . import consent, files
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
    referent: Referent | None = None
    """The thing that is meant, until that is settled."""


def run(request: RouteRequest, ctx: ConductorContext) -> Step:
    opinion = ctx.consult(IntentRequest(text=request.text, local=not ctx.remote))
    for notice in opinion.notices:
        ctx.status(notice)
    if opinion.off:
        return RouteDecision(status="blocked", message=opinion.off)
    if not opinion.verb:
        return _otherwise(request, opinion, ctx)
    if opinion.suggestion:
        ctx.status(f"Reading the first word as `{opinion.suggestion}`")
    plan = Plan(request=request, verb=opinion.verb, referent=opinion.referent)
    plan.values = ctx.verbs.values(plan.verb, opinion.args)
    if not (opinion.toss_up and opinion.runner_up):
        return _find_files(plan, ctx)
    if request.dry_run:
        ctx.status(f"It would ask whether you mean `{opinion.verb}` or `{opinion.runner_up}`.")
        return _find_files(plan, ctx)
    ctx.report(RouteDecision(verb=opinion.verb, args=opinion.args))
    names = [opinion.verb, opinion.runner_up]
    lines = [f"  {name}: {ctx.verbs.get(name).summary}" for name in names]
    question = "\n".join(["Which do you mean?", *lines])
    return Ask(Checkpoint(name="verb", question=question, options=[*names, _NEITHER]), picked, plan)


def picked(plan: Plan, ctx: ConductorContext) -> Step:
    if not ctx.answer or ctx.answer.text == _NEITHER:
        return RouteDecision(status="blocked", message="Nothing was run.")
    asked = IntentRequest(text=plan.request.text, verb=ctx.answer.text, local=not ctx.remote)
    opinion = ctx.consult(asked)
    plan.verb, plan.referent = ctx.answer.text, opinion.referent
    plan.values = ctx.verbs.values(plan.verb, opinion.args)
    return _find_files(plan, ctx)


def named(plan: Plan, ctx: ConductorContext) -> Step:
    if not ctx.answer or ctx.answer.text == _NEITHER:
        return RouteDecision(verb=plan.verb, status="blocked", message="Nothing was run.")
    # A run that release 0.1.0 parked here has no referent, and offered the names of articles.
    saved = Thing(name=ctx.answer.text, path=f"workspace:articles/{ctx.answer.text}")
    fits = [*plan.referent.fits, *plan.referent.others] if plan.referent else []
    _settle(plan, ctx, plan.asking, next((t for t in fits if t.name == saved.name), saved))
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
    if plan.referent and (asking := _find_thing(plan, plan.referent, ctx)):
        return asking
    for argument in ctx.verbs.arguments(plan.verb):
        name, value = argument.name, plan.values.get(argument.name)
        open_ = plan.referent and plan.referent.argument == name
        if argument.kind == "path" and value and name not in plan.settled and not open_:
            each = [ctx.mind.refer(files.path(ctx, one)) for one in _listed(value)]
            plan.values[name] = each if argument.many else each[0]
            plan.settled.append(name)
    return _decide(plan, ctx)


def _find_thing(plan: Plan, meant: Referent, ctx: ConductorContext) -> Step | None:
    argument = next(each for each in ctx.verbs.arguments(plan.verb) if each.name == meant.argument)
    kind = meant.kind.replace("-", " ")
    lacking = f"The workspace has no {kind}{f' called {meant.name!r}' if meant.name else ''}."
    offered = meant.fits or meant.others
    if argument.kind == "path" and files.is_spelled(ctx, meant.name):
        plan.referent = None
        if plan.values.get("text") and not files.is_there(ctx, meant.name):
            del plan.values[argument.name]  # It was a part of the idea, such as `api/orders`.
    elif meant.certain:
        _settle(plan, ctx, argument.name, meant.fits[0])
    elif plan.request.dry_run:
        told = [lacking] * (not meant.fits) + [f"It would ask which {kind}."] * bool(offered)
        ctx.status(" ".join(told))
        plan.asking = argument.name
    elif offered:
        plan.asking, options = argument.name, [*(each.name for each in offered), _NEITHER]
        lines = [lacking] * (not meant.fits)
        lines += [f"  {each.name}: {each.title}" for each in offered if each.title]
        question = "\n".join([*lines, f"Which {kind} is `{plan.verb}` for?"])
        return Ask(Checkpoint(name=meant.kind, question=question, options=options), named, plan)
    else:
        raise InputError(lacking, f"To give it yourself, see: brain {plan.verb} --help")
    return None


def _settle(plan: Plan, ctx: ConductorContext, name: str, thing: Thing) -> None:
    plan.referent, plan.values[name] = None, thing.name
    if any(each.name == name and each.kind == "path" for each in ctx.verbs.arguments(plan.verb)):
        plan.values[name] = files.of(ctx, thing)
        plan.settled.append(name)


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
        if plan.referent and plan.asking:
            decision.message = f"Which {plan.referent.kind} is not settled, in: {decision.message}"
        return decision
    if not why:
        return _carry_out(plan, ctx, approved=False)
    ctx.verbs.request(plan.verb, _words(plan, ctx))  # Nobody is asked to approve what cannot run.
    # This run has no task, so no autonomy level answers for the person.
    question = f"{command}\nThat {why}. Run it?"
    checkpoint = Checkpoint(
        name="deliver" if delivers and not plan.values.get("withdraw") else "confirm",
        policy="ask",
        question=question,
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
    asks = first in ("what", "why", "how", "when", "where", "who", "which") or "?" in request.text
    if asks and not opinion.instead:
        found = ctx.consult(ctx.verbs.request("retrieval", ["--", request.text]))
        if found.favourable():
            return _decide(
                Plan(request=request, verb="ask", values={"question": request.text}), ctx
            )
    if opinion.instead:
        lines = [f"No verb does that to the {opinion.about}. You can say, for example:"]
        lines += [f"  {each}" for each in opinion.instead]
        return RouteDecision(status="blocked", message="\n".join(lines))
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


def _listed(value: str | list[str]) -> list[str]:
    return value if isinstance(value, list) else [value]
