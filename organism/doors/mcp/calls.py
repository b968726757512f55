"""What a tool call does in the kernel. The caller is a model, so nothing here is `by_person`."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from organism.disk.files import write_atomic
from organism.doors import conversation
from organism.doors.mcp.tools import Auto, Resume, RunAgent
from organism.errors import InputError
from organism.kernel import answers, hosted
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.kernel.contract import Decision, Result
from organism.record import explain

M = TypeVar("M", bound=BaseModel)


def call(brain: Brain, tool: str, arguments: dict[str, Any], thread: str) -> Result:
    if tool == "resume":
        return _resume(brain, _checked(Resume, arguments))
    if tool == "run_agent":
        turn = _checked(RunAgent, arguments)
        request = conversation.request(brain, turn.thread or thread, turn.prompt, turn.turn)
        decision: Decision = brain.start(request, by_person=False)
        return decision
    fields, form = dict(arguments), brain.verbs.form(tool)
    acts = brain.verbs.get(tool).tier == "conductor"
    auto = acts and _checked(Auto, {"auto": fields.pop("auto", False)}).auto
    _checked(form, fields)  # The request itself would take internal and fixed fields too.
    request = brain.request(tool, **fields)
    result: Result = (
        brain.start(request, auto=auto, by_person=False)
        if acts
        else hosted.consult(brain, request, by_person=False)
    )
    return result


def _resume(brain: Brain, given: Resume) -> Decision:
    reply = Reply(given.answer, "mcp", given.checkpoint, given.auto, by_person=False)
    pause = brain.question(given.run)
    composing = pause is not None and pause.name == "compose"
    if composing and given.answer is not None:
        raise InputError("This run is waiting for the model's reply.", "Pass it as `reply`.")
    if given.reply is not None:
        if not (composing and pause and pause.file):
            cause = "This run is not waiting for the model's reply."
            raise InputError(cause, "Resume it with `answer`, or with neither.")
        answers.match(pause, reply)  # A reply to an earlier prompt must not be written.
        write_atomic(pause.file, given.reply)
    return brain.resume(given.run, reply)


def _checked(form: type[M], arguments: dict[str, Any]) -> M:
    try:
        return form.model_validate(arguments)
    except ValidationError as error:
        names = ", ".join(field.alias or name for name, field in form.model_fields.items())
        cause = f"{explain(error).rstrip('.')}."
        raise InputError(cause, f"The arguments are: {names or 'none'}.") from error
