"""What ingest is asked, and what it reports."""

from typing import Annotated

from pydantic import Field

from organism import Decision, Positional, Record, Request, UserPath


class SkippedFile(Record):
    path: str
    reason: str


class IngestDecision(Decision):
    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    passages: int = 0
    """How many passages the ingested paths now hold."""
    skipped: list[SkippedFile] = Field(default_factory=list)

    def cautious(self) -> bool:
        return bool(self.skipped)

    def show(self) -> str:
        if self.status != "done":
            return super().show()
        changes = self.model_dump(include={"added", "updated", "removed", "unchanged"})
        notes = ", ".join(f"{count} {change}" for change, count in changes.items() if count)
        passages = f"{self.passages} passage{'' if self.passages == 1 else 's'}"
        summary = f"Notes: {notes}. {passages} to search." if notes else "No notes were read."
        return "\n".join([summary, *(f"Skipped {s.path}: {s.reason}" for s in self.skipped)])


class IngestRequest(Request[IngestDecision]):
    paths: Annotated[list[UserPath], Positional] = Field(
        default_factory=list, description="Notes or folders. With none, refresh the known ones."
    )
    topic: str | None = Field(
        default=None, description="File these notes under one topic, not their folders' names."
    )
    public: bool | None = Field(
        default=None, description="Whether published writing may cite these notes."
    )
    no_embed: bool = Field(default=False, description="Build only the word index.")
