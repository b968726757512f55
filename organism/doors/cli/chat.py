"""A conversation in a terminal. Each turn is a run, as through every other door."""

import sys
from contextlib import suppress
from typing import Any

from organism.doors import conversation
from organism.doors.cli import output
from organism.doors.cli.conducting import follow
from organism.doors.cli.invocation import Invocation
from organism.doors.cli.main import INTERRUPTED
from organism.doors.cli.progress import Progress
from organism.errors import InputError, StaleError
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.kernel.contract import Decision


def chat(invocation: Invocation, thread: str | None, *, offer_last: bool) -> int:
    with suppress(ImportError):
        import readline  # noqa: F401  (importing it gives `input` line editing)
    with invocation.brain() as brain:
        progress = brain.listener = Progress(invocation.workspace, stream=False)
        thread = thread or (_last_thread(brain) if offer_last else None)
        said, started, seen = None, False, None
        while True:
            try:
                decision = _turn(brain, progress, thread, said, seen)
            except InputError as error:
                if not started:
                    raise
                if thread and isinstance(error, StaleError):
                    output.notice(conversation.MOVED_ON, "red")
                    seen, reply = conversation.last_turn(brain, thread)
                    output.markdown(reply)
                else:
                    output.notice(str(error), "red")
                if (said := _read("> ")) is None:
                    return error.exit_code
                continue
            fields: dict[str, Any] = decision.model_dump()
            thread = fields["thread"] or thread
            if decision._cause and not fields["thread"]:
                raise decision._cause
            started, seen = True, fields["turn"] or seen
            if decision.status == "done":
                output.say("")
                output.markdown(fields["reply"])
            else:
                output.notice(decision.error or decision.message or "That turn is parked.", "red")
                output.notice("Press Enter to try it again, or say something else.")
            again = invocation.workspace.command(invocation.word, "--thread", str(thread))
            try:
                said = None if fields["ended"] else _read("\n> ")
            except KeyboardInterrupt:
                output.notice(f"\nStopped. Go on with: {again}")
                return INTERRUPTED
            if said is None:
                output.notice(f"To go on: {again}", "dim")
                return 0
            if not said and decision.status != "done":
                said = None


def _turn(
    brain: Brain, progress: Progress, thread: str | None, said: str | None, seen: int | None
) -> Decision:
    known = brain.history.thread(thread) if thread and said is None else None
    with output.aside():
        # A turn that was cut off has kept its answer and its model calls.
        if known and known.run and not brain.history.cancelled(known.run):
            decision = brain.resume(known.run, Reply())
        else:
            decision = brain.start(conversation.request(brain, thread, said, seen))
        decision = follow(brain, decision, progress)
        while (asked := decision.checkpoint) and asked.prompt:
            progress.end_line()
            output.notice(f"{asked.question}\n  Prompt: {asked.prompt}\n  Reply:  {asked.file}")
            if _read("Press Enter once the reply is written. ") is None:
                break
            decision = follow(brain, brain.resume(decision.run, Reply()), progress)
    progress.end_line()
    return decision


def _last_thread(brain: Brain) -> str | None:
    for last in brain.history.threads(1):
        answer = _read(f"Go on with your last thread, from {last.updated[:10]}? [Y/n] ")
        if answer is not None and not answer.lower().startswith("n"):
            return last.id
    return None


def _read(prompt: str) -> str | None:
    sys.stderr.flush()
    try:
        return input(prompt).strip()
    except EOFError:
        output.notice("")
        return None
