"""What Heart's checks look at."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from organism.order import Order
from organism.organs.heart.protocol import Reason
from organism.packs.writing.grounding.document import Sources
from organism.packs.writing.text.citations import footnotes
from organism.text import frontmatter
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.organs.memory.protocol import MemoryView
    from organism.organs.mind.protocol import MindView


@dataclass(frozen=True)
class Subject:
    workspace: Workspace
    mind: Callable[[], "MindView"]
    memory: Callable[[], "MemoryView"]
    order: Order | None = None
    file: Path | None = None
    text: str = ""
    """The article under examination, or what an effect is given."""

    @cached_property
    def fields(self) -> dict[str, Any]:
        return frontmatter.split(self.text)[0]

    @cached_property
    def task(self) -> str | None:
        """The task in which `write` made the article. None for one that a person wrote."""
        task = self.fields.get("task")
        if not task or not self.mind().task(task := str(task)):
            return None
        staged = (self.mind().read(task, name) for name in ("guideline.md", "research.md"))
        return task if any(staged) or self.mind().sources(task) else None

    @cached_property
    def cited(self) -> list[str]:
        """The ids of the sources that its footnotes name."""
        return list(dict.fromkeys(n.source for n in footnotes(self.text).values() if n.source))

    @cached_property
    def sources(self) -> Sources | None:
        if not self.task:
            return None
        return Sources(self.mind().sources(self.task), self.read("research.md"))

    @property
    def signature(self) -> str | None:
        return self.workspace.settings.write.signature

    def read(self, name: str) -> str:
        """A file of its task, or nothing."""
        return (self.task and self.mind().read(self.task, name)) or ""


Check = Callable[[Subject], Iterable[Reason]]


def red(check: str, message: str, mend: str) -> Reason:
    """Only for what is certainly wrong and can be mended: RED has no override."""
    return Reason(check=check, level="RED", message=message, mend=mend)


def yellow(check: str, message: str, mend: str) -> Reason:
    return Reason(check=check, level="YELLOW", message=message, mend=mend)
