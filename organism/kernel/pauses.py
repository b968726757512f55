"""The kernel's own checkpoints, which stop a run within a stage: `compose` and `budget`.

They are stored apart from the stage's checkpoint, whose answer must outlast them.
"""

import os

from organism.kernel.contract import Answer, Checkpoint
from organism.kernel.journal import Journal
from organism.kernel.model.pause import Pause

NAMES = ("compose", "budget")
DECLINED = (
    "Stopped at the token budget. Nothing is lost: resume this run by its id to be asked again, "
    "or first raise `run_tokens` under [model] in brain.toml."
)


def begin(journal: Journal, pause: Pause) -> Checkpoint:
    checkpoint = Checkpoint(
        name=pause.name,
        question=pause.question,
        options=list(pause.options),
        file=pause.file,
        prompt=pause.prompt,
        id=f"{journal.run.id}.{journal.run.steps}.{os.urandom(4).hex()}",
        policy=pause.name,
    )
    checkpoint = journal.with_policy(checkpoint)
    checkpoint.waits = journal.action(checkpoint) == "wait"
    journal.update(pause=journal.dump(checkpoint))
    journal.emit("checkpoint", {"name": checkpoint.name, "question": checkpoint.question})
    return checkpoint


def settle_budget(journal: Journal, checkpoint: Checkpoint, answer: Answer) -> None:
    """Log a person's answer. A yes is used up as it is granted, so that it counts only once."""
    asked = {"name": checkpoint.name, "question": checkpoint.question}
    journal.emit("checkpoint", {**asked, "answer": answer.text, "by": answer.origin})
    if answer.yes:
        journal.grant()
        journal.update(pause=None, status="running")
