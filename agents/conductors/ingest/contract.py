"""What ingest is asked, and what it reports."""

from typing import Annotated

from pydantic import Field

from organism import Decision, Flag, Local, Positional, Record, Request, UserPath
from organism.text.counts import counted

_KINDS_NAMED = 10


class SkippedFile(Record):
    path: str
    reason: str


class IngestedFolder(Record):
    path: str
    topic: str | None
    public: bool
    notes: int
    missing: bool
    changed: int
    """Notes added, edited or deleted since the last ingest."""

    def show(self) -> str:
        facts = [counted(self.notes, "note"), "public" if self.public else "private"]
        if self.topic:
            facts.append(f"topic {self.topic}")
        if self.missing:
            facts.append("missing")
        elif self.changed:
            facts.append(f"{self.changed} changed since the last ingest")
        return f"{self.path}: {', '.join(facts)}"


class DraftedVoice(Record):
    name: str
    profile: UserPath
    examples: list[UserPath]
    pieces: int
    words: int
    earlier: list[UserPath]
    """Copies of the files that were replaced."""

    def show(self) -> str:
        lines = [
            f"Drafted a voice from {counted(self.pieces, 'piece')}, {self.words:,} words. "
            "None of it was indexed, so none can be cited.",
            f"Profile: {self.profile}",
            *(f"Example: {path}" for path in self.examples),
            *(f"Replaced, and kept as: {path}" for path in self.earlier),
            f"Correct the profile, then: brain write TOPIC --profile {self.name}",
        ]
        return "\n".join(lines)


class IngestDecision(Decision):
    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    passages: int = 0
    """How many passages the ingested paths now hold."""
    skipped: list[SkippedFile] = Field(default_factory=list)
    unread: dict[str, int] = Field(default_factory=dict)
    """How many files there are of each suffix that no reader takes, commonest first."""
    unembedded: int = 0
    """Passages that can be found only by their words, until a later ingest embeds them."""
    notice: str | None = None
    folders: list[IngestedFolder] | None = None
    """With `--list`, the ingested folders; with `--forget`, those that remain."""
    voice: DraftedVoice | None = None

    def cautious(self) -> bool:
        return bool(self.skipped)

    def show(self) -> str:
        if self.status != "done":
            return super().show()
        if self.folders is None:
            lines = [self._summary(), *(f"Skipped {s.path}: {s.reason}" for s in self.skipped)]
            return "\n".join(filter(None, [*lines, self._unread(), self.notice]))
        lines = [folder.show() for folder in self.folders] or ["No folder is ingested."]
        return "\n".join(filter(None, [self.notice, *lines]))

    def _unread(self) -> str:
        kinds = [f"{count} {suffix or 'with no suffix'}" for suffix, count in self.unread.items()]
        if rest := sum(list(self.unread.values())[_KINDS_NAMED:]):
            kinds[_KINDS_NAMED:] = [f"{rest} of other kinds"]
        return f"Not read: {', '.join(kinds)}." if kinds else ""

    def _summary(self) -> str:
        if self.voice:
            return self.voice.show()
        changes = self.model_dump(include={"added", "updated", "removed", "unchanged"})
        notes = ", ".join(f"{count} {change}" for change, count in changes.items() if count)
        if not notes:
            return "No notes were read."
        waiting = f", {self.unembedded} not yet embedded" if self.unembedded else ""
        return f"Notes: {notes}. {counted(self.passages, 'passage')} to search{waiting}."


class IngestRequest(Request[IngestDecision]):
    paths: Annotated[list[UserPath], Positional, Local()] = Field(
        default_factory=list, description="Notes or folders. With none, refresh the known ones."
    )
    topic: str | None = Field(
        default=None, description="File these notes under one topic, not their folders' names."
    )
    public: bool | None = Field(
        default=None, description="Whether published writing may cite these notes."
    )
    voice: str | None = Field(
        default=None, description="Draft a profile of this name from your writing. Indexes nothing."
    )
    no_embed: bool = Field(default=False, description="Build only the word index.")
    list_folders: Annotated[bool, Flag("--list")] = Field(
        default=False, description="List the ingested folders, and change nothing."
    )
    forget: Annotated[UserPath | None, Local()] = Field(
        default=None, description="Stop following this folder, and erase it from the index."
    )
