"""One task as `write` sees it: its saved state, and its files as they stand on disk."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

from organism import ConductorContext, InputError, Record
from organism.packs.writing.sources import usable
from organism.packs.writing.text.article import body_of
from organism.packs.writing.text.citations import without_marks
from organism.packs.writing.text.research import Finding, read_research
from organism.text.markdown import hide

from . import guideline, research
from .contract import Format, StageFile, WriteDecision, WriteRequest

ORIGIN = "from.md"
_LEDGER = ".made.json"
_PROPOSED = ".proposed-addresses"
UNFINISHED = "unfinished"
"""The inputs of a file that is still being made, which no real inputs equal."""


class Attempt(Record):
    draft: int
    """Its number in the task's drafts/ and reviews/."""
    penalty: int = 0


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


class Job:
    """The ledger maps the digest of each file that `write` made to the digest of its inputs.

    So only what depends on an edit is redone. A file whose digest is not there is a person's
    work, and is never made again.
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

    def read(self, name: str) -> str:
        return self.ctx.mind.read(self.state.task, name) or ""

    def write(self, name: str, text: str, *, keep: bool = True) -> Path:
        return self.ctx.mind.write(self.state.task, name, text, keep=keep)

    def agreed(self) -> tuple[guideline.Order, guideline.Guideline]:
        request = self.state.request
        profile = request.profile or self.ctx.settings.write.profile
        given = guideline.Order(self.state.topic, self.state.format, profile, request.instructions)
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

    def origin(self) -> str:
        """The words of the article that `--from` named. Its marks are not this task's numbers."""
        body = body_of(self.read(ORIGIN), self.ctx.settings.write.signature, keep_footnotes=False)
        return without_marks(hide(body), lambda label: True).strip()

    def addresses(self) -> list[str]:
        """The web addresses that the user gave. One that a model put in the guideline is not."""
        order = self.agreed()[0]
        typed = research.addresses_in(self.read("guideline.md"))
        proposed = self.read(_PROPOSED).split()
        own = research.addresses_in(f"{order.topic} {order.instructions}")
        return list(dict.fromkeys([*own, *(each for each in typed if each not in proposed)]))

    def propose(self, text: str) -> None:
        """Save a guideline that no person has seen yet."""
        self.write(_PROPOSED, "\n".join(research.addresses_in(text)), keep=False)
        self.save("guideline", text, inputs="")

    def keep_draft(self, text: str) -> int:
        """Save the next of drafts/N.md. A resumed stage finds the one that it saved before."""
        number = 1
        while self.read(f"drafts/{number}.md") not in ("", text):
            number += 1
        self.write(f"drafts/{number}.md", text)
        return number

    def outdated(self, name: StageFile) -> bool:
        text = self.read(f"{name}.md")
        made_from = self._ledger().get(_digest(text))
        return not text.strip() or made_from not in (None, self.inputs(name))

    def inputs(self, name: StageFile) -> str:
        """A digest of what the file is made from, to be taken before making it."""
        if name == "guideline":
            return ""
        if name == "research":
            order, plan = self.agreed()
            return _digest(json.dumps([order.topic, plan.words, plan.outline]))
        return _digest(hide(self.read("guideline.md")) + hide(self.read("research.md")))

    def save(self, name: StageFile, text: str, inputs: str) -> None:
        ledger = self._ledger()
        growing = ledger.get(_digest(self.read(f"{name}.md"))) == UNFINISHED
        # The ledger first: after a crash between the two, the file would pass for a person's.
        self.write(_LEDGER, json.dumps(ledger | {_digest(text): inputs}), keep=False)
        self.write(f"{name}.md", text, keep=not growing)

    def decision(self, **more: Any) -> WriteDecision:
        return WriteDecision(task=self.folder, iterations=self.state.iterations, **more)

    def _ledger(self) -> dict[str, str]:
        try:
            return dict(json.loads(self.read(_LEDGER) or "{}"))
        except (ValueError, TypeError):
            return {}


def _digest(text: str) -> str:
    """Blind to spacing, which editors change on saving."""
    return sha256(" ".join(text.split()).encode()).hexdigest()[:16]
