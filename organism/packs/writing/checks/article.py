"""The article that Heart is examining, with its task and its sources."""

from functools import cached_property, lru_cache
from typing import Any

from organism import Subject
from organism.packs.writing.grounding.document import Judged, Sources
from organism.packs.writing.grounding.rulings import Rulings
from organism.packs.writing.text.citations import footnotes
from organism.packs.writing.text.unwrapping import unwrapped
from organism.text import frontmatter


@lru_cache(1)
def examined(subject: Subject) -> "ExaminedArticle":
    """The checks of one verdict share one reading."""
    return ExaminedArticle(subject)


class ExaminedArticle:
    def __init__(self, subject: Subject) -> None:
        self.text, self.mind, self._subject = unwrapped(subject.text), subject.mind, subject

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
        signature: str | None = self._subject.settings.write.signature
        return signature

    def as_reviewed(self, judged: Judged) -> Judged:
        return self._rulings.applied(judged)

    @cached_property
    def _rulings(self) -> Rulings:
        return Rulings.of(self.read("review.json"))

    def read(self, name: str) -> str:
        """A file of its task, or nothing."""
        return (self.task and self.mind().read(self.task, name)) or ""
