"""Which of a task's files must be made again, so that only what depends on an edit is redone."""

import json
from hashlib import sha256

from organism import Mind
from organism.text.markdown import hide

from . import guideline
from .contract import StageFile

_LEDGER = ".made.json"


class StageFiles:
    """The ledger maps the digest of each file that `write` made to the digest of its inputs.

    A file whose digest is not there is a person's work, and is never made again.
    """

    def __init__(self, mind: Mind, task: str) -> None:
        self._mind = mind
        self._task = task

    def read(self, name: StageFile) -> str:
        return self._mind.read(self._task, f"{name}.md") or ""

    def outdated(self, name: StageFile) -> bool:
        text = self.read(name)
        made_from = self._ledger().get(_digest(text))
        return not text.strip() or made_from not in (None, self.inputs(name))

    def inputs(self, name: StageFile) -> str:
        """A digest of what the file is made from, to be taken before making it."""
        if name == "guideline":
            return ""
        if name == "research":
            topic, plan = guideline.read(self.read("guideline"), "")
            return _digest(json.dumps([topic, plan.words, plan.outline]))
        return _digest(hide(self.read("guideline")) + hide(self.read("research")))

    def save(self, name: StageFile, text: str, inputs: str) -> None:
        # The ledger first: after a crash between the two, the file would pass for a person's.
        ledger = self._ledger() | {_digest(text): inputs}
        self._mind.write(self._task, _LEDGER, json.dumps(ledger), keep=False)
        self._mind.write(self._task, f"{name}.md", text)

    def _ledger(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._mind.read(self._task, _LEDGER) or "{}"))
        except (ValueError, TypeError):
            return {}


def _digest(text: str) -> str:
    """Blind to spacing, which editors change on saving."""
    return sha256(" ".join(text.split()).encode()).hexdigest()[:16]
