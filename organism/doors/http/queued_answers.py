"""Answers that were accepted and still wait in the queue, on disk so that a crash loses none."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from organism.disk.files import write_atomic
from organism.kernel.answers import Reply
from organism.organs.mind.runs import Run
from organism.organs.mind.state import now
from organism.record import Record


class QueuedAnswer(Record):
    run: str
    updated: str
    """The run's own stamp. Once that moves, the run has had this reply or another."""
    at: str
    text: str | None
    checkpoint: str | None

    @property
    def reply(self) -> Reply:
        return Reply(self.text, "http", self.checkpoint)


class QueuedAnswers:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, run: Run, text: str | None, checkpoint: str | None) -> QueuedAnswer:
        kept = QueuedAnswer(
            run=run.id, updated=run.updated, at=now(), text=text, checkpoint=checkpoint
        )
        write_atomic(self._folder / f"{run.id}.json", kept.model_dump_json())
        return kept

    def drop(self, run: str) -> None:
        (self._folder / f"{run}.json").unlink(missing_ok=True)

    def all(self) -> list[QueuedAnswer]:
        found = []
        for file in self._folder.glob("*.json"):
            with suppress(ValidationError):
                found.append(QueuedAnswer.model_validate_json(file.read_bytes()))
        return found
