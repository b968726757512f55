"""One task as `write` sees it: its saved state, and its files as they stand on disk."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

from organism import ConductorContext, InputError, Record
from organism.packs.writing.delivery import deliveries
from organism.packs.writing.sources import for_a_model, usable
from organism.packs.writing.text.article import body_of
from organism.packs.writing.text.citations import without_marks
from organism.packs.writing.text.research import Finding, read_research
from organism.text.markdown import hide

from . import guideline, research
from .contract import Format, StageFile, WriteDecision, WriteRequest

ORIGIN = "from.md"
REVIEW = "review.json"
_LEDGER = ".made.json"
_PROPOSED = ".proposed-addresses"
UNFINISHED = "unfinished"
"""The inputs of a file that is still being made, which no real inputs equal."""


class Attempt(Record):
    draft: int
    """Its number in the task's drafts/ and reviews/."""
    penalty: int = 0
    unsupported: int = 0
    gutted: bool = False
    """It has lost much of what the loop's first draft said."""


class State(Record):
    request: WriteRequest
    task: str
    topic: str
    format: Format = "article"
    shown: list[StageFile] = []
    """The files that have been put to their checkpoint since they were last made."""
    iterations: int = 0
    attempts: list[Attempt] = []
    """The drafts of the review loop that is going on."""
    inputs: str = ""
    """A digest of the guideline and research that they were made from."""
    least_words: int = 0
    """A revision with fewer is gutted."""
    file: StageFile = "draft"
    """The one that a question about an edit concerns."""
    made_from: str = ""
    """The inputs of the new version of that file, while it waits in proposed/."""
    replaceable: str = ""
    """A digest of the person's own version that they have agreed to have replaced."""
    article: str = ""
    """A digest of the saved article, as the change that is under way found it."""


class WriteJob:
    """The ledger maps the digest of each file that `write` made to the digest of its inputs.

    So only what depends on an edit is redone. A file whose digest is not there is a person's
    work, and is made again only with their leave. Under each stage's name the ledger also has the
    inputs that its file last agreed with, which outlasts such an edit.
    """

    def __init__(self, state: State, ctx: ConductorContext) -> None:
        self.state = state
        self.ctx = ctx

    @property
    def folder(self) -> Path:
        if not (task := self.ctx.mind.task(self.state.task)):
            mend = "Put its folder back, or start anew."
            raise InputError(f"The task {self.state.task} is gone.", mend)
        return task.folder

    def take_up(self) -> None:
        """A task that has been published stays complete: its post then reads "changed since"."""
        mind, task = self.ctx.mind, self.ctx.mind.task(self.state.task)
        if not (task and task.state == "complete" and self.read(deliveries.FILE)):
            mind.move(self.state.task, "active")

    def read(self, name: str) -> str:
        return self.ctx.mind.read(self.state.task, name) or ""

    def write(self, name: str, text: str, *, keep: bool = True) -> Path:
        return self.ctx.mind.write(self.state.task, name, text, keep=keep)

    def agreed(self) -> tuple[guideline.Assignment, guideline.Guideline]:
        request = self.state.request
        profile = request.profile or self.ctx.settings.write.profile
        given = guideline.Assignment(
            self.state.topic, self.state.format, profile, request.instructions
        )
        return guideline.read(self.read("guideline.md"), given)

    def findings(self) -> list[Finding]:
        """The research as it stands. What the user typed there is kept as a source."""
        mind = self.ctx.mind
        found = read_research(self.read("research.md"), mind.sources(self.state.task))
        found = usable(self.ctx.memory, found)
        for reason in found.left_out:
            self.ctx.status(f"Left out of research.md: {reason}.")
        for finding in found.findings:
            if finding.source.kind == "typed":
                mind.keep_source(self.state.task, finding.source)
        return found.findings

    def sendable(self, text: str) -> str:
        """The text as a model may see it: without what rests on a note that was taken back."""
        return for_a_model(self.ctx.memory, self.ctx.mind.sources(self.state.task), text)

    def origin(self) -> str:
        """The words of the article that `--from` named. Its marks are not this task's numbers."""
        if not (text := self.read(ORIGIN)):
            return ""
        body = body_of(self.sendable(text), self.ctx.settings.write.signature, keep_footnotes=False)
        return without_marks(hide(body), lambda label: True).strip()

    def addresses(self) -> list[str]:
        """The web addresses that the user gave. One that a model put in the guideline is not."""
        order = self.agreed()[0]
        typed = research.addresses_in(self.read("guideline.md"))
        proposed = self.read(_PROPOSED).split()
        own = research.addresses_in(f"{order.topic} {order.instructions}")
        return list(dict.fromkeys([*own, *(each for each in typed if each not in proposed)]))

    def note_addresses(self, text: str) -> None:
        """Remember those of a guideline that no person has seen yet."""
        self.write(_PROPOSED, "\n".join(research.addresses_in(text)), keep=False)

    def keep_draft(self, text: str) -> int:
        """Save the next of drafts/N.md. A resumed stage finds the one that it saved before."""
        number = 1
        while self.read(f"drafts/{number}.md") not in ("", text):
            number += 1
        self.write(f"drafts/{number}.md", text)
        return number

    def outdated(self, name: StageFile) -> bool:
        """Whether it is missing, or was made by code from what has changed since."""
        text = self.read(f"{name}.md")
        return not text.strip() or not self._current(name, self._ledger().get(digest(text)))

    def is_edited(self, name: StageFile) -> bool:
        text = self.read(f"{name}.md")
        return bool(text.strip()) and digest(text) not in self._ledger()

    def overtaken(self, name: StageFile) -> bool:
        """Whether it is a person's work, and what it follows from has changed since."""
        if name == "guideline" or not self.is_edited(name):
            return False
        ledger = self._ledger()
        # Release 0.1.0 kept no entry by name, but its ledger has the draft that was chosen.
        basis = ledger.get(name) or (ledger.get(digest(self.made())) if name == "draft" else None)
        if basis is None:
            self.settle(name)
        return not self._current(name, basis)

    def settle(self, name: StageFile) -> None:
        """Take the file, as it stands, to agree with what it follows from."""
        self._record({name: self.inputs(name)})

    def made(self) -> str:
        """The draft that the review loop last chose, as it was before any edit."""
        try:
            return self.read(f"drafts/{int(json.loads(self.read(REVIEW))['iteration'])}.md")
        except (ValueError, KeyError, TypeError):
            return ""

    def inputs(self, name: StageFile, *, addresses: bool = True) -> str:
        """A digest of what the file is made from, to be taken before making it."""
        if name == "guideline":
            return ""
        if name == "research":
            order, plan = self.agreed()
            given = self.addresses() if addresses else []
            return digest(json.dumps([order.topic, plan.words, plan.outline, *given]))
        return digest(hide(self.read("guideline.md")) + hide(self.read("research.md")))

    def in_the_way(self, name: StageFile) -> bool:
        """Whether saving would replace a person's work without their leave."""
        return self.is_edited(name) and digest(self.read(f"{name}.md")) != self.state.replaceable

    def made_from(self, name: StageFile) -> str | None:
        """The inputs from which code made the file as it stands, or None if it is a person's."""
        return self._ledger().get(digest(self.read(f"{name}.md")))

    def save(self, name: StageFile, text: str, inputs: str) -> None:
        growing = self.made_from(name) == UNFINISHED
        # The ledger first: after a crash between the two, the file would pass for a person's.
        self._record({digest(text): inputs, name: inputs})
        self.write(f"{name}.md", text, keep=not growing)

    def amend(self, name: StageFile, text: str) -> None:
        """Change a file by code. It stays a person's work if it was one."""
        if self.is_edited(name):
            self.write(f"{name}.md", text)
        else:
            self.save(name, text, self.inputs(name))

    def take_as_draft(self, text: str) -> None:
        """Make draft.md this article, which is the person's and is never made again unasked."""
        self.write("draft.md", text)
        self.settle("draft")

    def decision(self, **more: Any) -> WriteDecision:
        return WriteDecision(task=self.folder, iterations=self.state.iterations, **more)

    def _current(self, name: StageFile, made_from: str | None) -> bool:
        if made_from in (None, self.inputs(name)):
            return True
        # Release 0.1.0 left the addresses out.
        return name not in self._ledger() and made_from == self.inputs(name, addresses=False)

    def _record(self, entries: dict[str, str]) -> None:
        self.write(_LEDGER, json.dumps(self._ledger() | entries), keep=False)

    def _ledger(self) -> dict[str, str]:
        try:
            return dict(json.loads(self.read(_LEDGER) or "{}"))
        except (ValueError, TypeError):
            return {}


def digest(text: str) -> str:
    """Blind to spacing, which editors change on saving."""
    return sha256(" ".join(text.split()).encode()).hexdigest()[:16]
