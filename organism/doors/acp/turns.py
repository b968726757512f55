"""Run one message from the editor as a turn, and give the reply as Markdown."""

from dataclasses import dataclass

from organism.doors import conversation
from organism.errors import StaleError
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.text.markdown import escape

NO_MODEL = "no model"
KEYLESS = (
    "I have no model to work with. To use Claude, set `ANTHROPIC_API_KEY` under `env` in the "
    "editor's settings for this agent, leave `BRAIN_MODEL` unset, and restart the agent.\n\n"
    f"Or reply `{NO_MODEL}`, and we go on now with your notes' own sentences. "
    "`BRAIN_MODEL=none` makes that the default."
)


@dataclass
class Seen:
    """The last turn that the editor has shown, which is the one that its person answers."""

    turn: int = 0


def take(brain: Brain, thread: str, said: str, seen: Seen) -> str | None:
    """None if there is no model: with no key, or under `host`, which an editor cannot be."""
    model = brain.model(None)
    if not (model.off or model.calls_tools):
        return None
    try:
        if paused := conversation.answered_by(brain, thread, said, seen.turn):
            decision = brain.resume(paused.id, Reply(said, "acp"))
        else:
            decision = brain.start(conversation.request(brain, thread, said, seen.turn))
    except StaleError:
        seen.turn, reply = conversation.last_turn(brain, thread)
        return f"{conversation.MOVED_ON}\n\n{reply}"
    if decision.status == "done":
        seen.turn = getattr(decision, "turn", 0) or conversation.last_turn(brain, thread)[0]
    if asked := decision.checkpoint:
        return f"{plain(asked.question)} ({', '.join(asked.options)})"
    if decision.error:
        return f"{plain(decision.error)}\n\nYour place is kept. Once that is mended, say it again."
    return str(getattr(decision, "reply", "")) or plain(decision.message)


def plain(text: str) -> str:
    return "  \n".join(escape(line) for line in text.split("\n"))
