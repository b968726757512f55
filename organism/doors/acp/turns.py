"""One message from the person, as a turn of the journey, and the Markdown that answers it."""

from organism.doors.worker import pause_of
from organism.errors import InputError
from organism.kernel import answers
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.kernel.contract import Decision
from organism.text.markdown import escape

NO_MODEL = "no model"
KEYLESS = (
    "I have no model to work with. To use Claude, set `ANTHROPIC_API_KEY` under `env` in the "
    "editor's settings for this agent, leave `BRAIN_MODEL` unset, and restart the agent.\n\n"
    f"Or reply `{NO_MODEL}`, and we go on now with your notes' own sentences. "
    "`BRAIN_MODEL=none` makes that the default."
)


def take(brain: Brain, thread: str, said: str) -> str:
    if not _can_start(brain):
        return KEYLESS
    decision = _answer_pause(brain, thread, said) or brain.start(
        brain.request("journey", thread=thread, say=said)
    )
    if asked := decision.checkpoint:
        return f"{plain(asked.question)} ({', '.join(asked.options)})"
    if decision.error:
        return f"{plain(decision.error)}\n\nYour place is kept. Once that is mended, say it again."
    return str(getattr(decision, "reply", "")) or plain(decision.message)


def plain(text: str) -> str:
    return "  \n".join(escape(line) for line in text.split("\n"))


def _can_start(brain: Brain) -> bool:
    """Not so without a key. Nor under `BRAIN_MODEL=host`: an editor cannot be the model."""
    model = brain.model(None)
    try:
        if not model.off:
            model.require()
    except InputError:
        return False
    return True


def _answer_pause(brain: Brain, thread: str, said: str) -> Decision | None:
    """A turn that stopped at the token budget takes a yes or a no. Anything else is a new turn."""
    mind = brain.views.mind
    known = mind.thread(thread)
    if not known or not known.run or mind.store.get(known.run).status != "parked":
        return None
    reply = Reply(said, "acp")
    try:
        answers.match(pause_of(brain, known.run), reply)
    except InputError:
        return None
    return brain.resume(known.run, reply)
