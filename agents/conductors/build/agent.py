"""Mind → build → vitals → Heart → Hands: the shape to copy for any gated effect."""

from pathlib import Path

from organism import Ask, ConductorContext, InputError, Order, Step

from .contract import BuildDecision, BuildRequest


def run(request: BuildRequest, ctx: ConductorContext) -> Step:
    if request.name not in (known := {"site", *ctx.settings.commands}):
        mend = f"Choose from {', '.join(sorted(known))}, or add it to [commands] in brain.toml."
        raise InputError(f"There is no build named {request.name!r}.", mend)
    task = _join_task(request, ctx)
    if ctx.answer and not ctx.answer.yes:
        message = "Nothing was built."
        return BuildDecision(task=task, verdict="YELLOW", status="blocked", message=message)

    gate = ctx.gate(Order(action="build", target=request.name))
    decision = BuildDecision(task=task, verdict=gate.verdict, reasons=gate.reasons)
    ctx.report(decision)
    if gate.question:
        return Ask(gate.question, run, request)  # Things may change meanwhile, so gate it again.
    if not gate.clearance:
        decision.status, decision.message = "blocked", f"{gate.show()}\nNothing was built."
        return decision

    ctx.status(f"Building {request.name}")
    decision.output = ctx.hands.build(gate.clearance)
    decision.message = f"{decision.output}\n{gate.verdict}: built {request.name}.".lstrip()
    return decision


def _join_task(request: BuildRequest, ctx: ConductorContext) -> Path | None:
    if not request.task:
        return None
    if not (task := ctx.mind.task(request.task)):
        raise InputError(f"There is no task {request.task!r}.", "Name a task's folder in mind/.")
    ctx.work_on(task.id)
    return task.folder
