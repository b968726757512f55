"""Follow a run in the terminal: its progress, its questions, and how it ended."""

import sys
import traceback
from collections.abc import Callable

from organism.doors.cli import output
from organism.doors.cli.asking import ask
from organism.doors.cli.invocation import Invocation
from organism.doors.cli.main import INTERRUPTED
from organism.doors.cli.progress import Progress
from organism.doors.cli.verbs import exit_code
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.kernel.contract import Checkpoint, Decision
from organism.organs.mind.events import Event
from organism.organs.mind.history import History
from organism.text.counts import counted

PARKED = 3


def conduct(invocation: Invocation, begin: Callable[[Brain], Decision]) -> int:
    with invocation.brain() as brain:
        progress = Progress(invocation.workspace)
        unshown: dict[str, History] = {}

        def listen(event: Event) -> None:
            # A run is stored as parked before that is printed, and a kill can fall in between.
            if event.type == "checkpoint" and not event.data["by"]:
                history = unshown[event.run] = brain.history
                history.set_unshown(event.run, True)
            progress(event)

        brain.listener, brain.attended = listen, output.person_present()
        try:
            with output.aside():
                decision = follow(brain, begin(brain), progress)
        except KeyboardInterrupt:
            if not progress.run:
                raise
            progress.end_line()
            message = f"Stopped. Go on with: {invocation.workspace.command('resume', progress.run)}"
            if invocation.json:
                output.say_json({"run": progress.run, "status": "failed", "error": message})
            output.notice(f"\n{message}")
            return INTERRUPTED
        progress.end_line()
    code = report(invocation, decision, resumable=progress.past_first_stage, trim=progress.unsaid)
    sys.stdout.flush()
    for run, history in unshown.items():
        history.set_unshown(run, False)
    if (usage := decision.usage).tokens and not invocation.json:
        calls = counted(usage.calls, "model call")
        output.notice(f"Used {usage.tokens:,} tokens in {calls}.", "dim")
    return code


def follow(brain: Brain, decision: Decision, progress: Progress) -> Decision:
    while (checkpoint := decision.checkpoint) and checkpoint.waits and output.person_present():
        progress.end_line()
        if (text := ask(checkpoint)) is None:
            break
        decision = brain.resume(decision.run, Reply(text, "terminal", checkpoint.id))
    return decision


def report(
    invocation: Invocation, decision: Decision, *, resumable: bool, trim: Callable[[str], str] = str
) -> int:
    resume = invocation.workspace.command("resume", decision.run)
    if decision.checkpoint:
        decision.message = _parked(decision.checkpoint, resume)
    data = decision.model_dump(mode="json", by_alias=True)
    if decision.error is None:
        del data["error"]
    if cause := decision._cause:
        if invocation.debug:
            traceback.print_exception(cause)
        if invocation.json:
            output.say_json(data)
        output.notice(str(cause), "red")
        if resumable:
            output.notice(f"Nothing is lost. Once that is mended: {resume}")
        return cause.exit_code
    invocation.show(data, decision.message if decision.checkpoint else trim(decision.show()))
    waits = decision.checkpoint and not (invocation.strict and decision.cautious())
    return PARKED if waits else exit_code(invocation, decision)


def _parked(checkpoint: Checkpoint, resume: str) -> str:
    if checkpoint.policy == "change":
        return f"Waiting: {checkpoint.question}\n  Look again: {resume}"
    lines = [f"Waiting for you: {checkpoint.question}"]
    if checkpoint.prompt:
        files = [f"  Prompt: {checkpoint.prompt}", f"  Reply:  {checkpoint.file}"]
        return "\n".join([*lines, *files, f"  Go on:  {resume}"])
    if checkpoint.file:
        lines.append(f"  File:   {checkpoint.file}")
    if not checkpoint.options:
        resume += " --answer TEXT"
    elif not checkpoint.editable:
        # Not `yes|no`: pasted into a shell, that is a pipe, and it answers yes.
        lines.append(f"  Choose: {', '.join(checkpoint.options)}")
        resume += " --answer CHOICE"
    return "\n".join([*lines, f"  Go on:  {resume}"])
