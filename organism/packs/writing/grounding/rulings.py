"""What the language model made of a draft, kept with its review for checks that ask no model."""

from dataclasses import replace
from typing import Self

from pydantic import ValidationError

from organism import Record
from organism.packs.writing.grounding.document import Judged


class Rulings(Record):
    """Two fields of review.json. The model's doubts are among that file's issues."""

    read: list[str] = []
    """The sentences that it read beside their sources."""
    voice: list[str] = []
    """Those that it took for the author's voice."""

    @classmethod
    def of(cls, review: str) -> Self:
        try:
            return cls.model_validate_json(review)
        except ValidationError:
            return cls()  # The `review` check says that the file cannot be read.

    def applied(self, judged: Judged) -> Judged:
        by_model = replace(judged, checked_by=(*judged.checked_by, "model"))
        if judged.may_be_voice and judged.claim.text in self.voice:
            return replace(by_model, verdict="voice", reasons=())
        return by_model if judged.support and judged.claim.text in self.read else judged
