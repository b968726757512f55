"""A piece of writing with each sentence's verdict, sources and style issues attached to it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from organism.packs.writing.checks.reviews import StoredIssue
from organism.packs.writing.grounding.document import Judged, Sources
from organism.packs.writing.grounding.support import WORST_FIRST
from organism.packs.writing.text.citations import KeptSource
from organism.packs.writing.text.piece import Piece
from organism.text.inline import Rendered
from organism.text.markdown import Block
from organism.text.quotes import fold
from organism.text.sentences import Sentence

from . import spans
from .spans import SourceBlock, Stretch

_UNREAD = "unread"
"""Shown in place of `supported` where only the words were compared."""


@dataclass(frozen=True)
class Cited:
    source: KeptSource
    lines: list[SourceBlock]


@dataclass
class Marked:
    """A sentence."""

    text: str
    labels: Sequence[str] = ()
    number: int = 0
    """From 1, among those about which there is something to say."""
    spans: list[Stretch] = field(default_factory=list)
    verdict: str = ""
    reasons: list[str] = field(default_factory=list)
    checked_by: Sequence[str] = ()
    verbatim: bool = False
    cited: list[Cited] = field(default_factory=list)
    issues: list[StoredIssue] = field(default_factory=list)

    @property
    def troubled(self) -> bool:
        return self.verdict not in ("", "supported", "voice", _UNREAD) or bool(self.issues)


@dataclass
class Part:
    """A block, or a figure's place."""

    kind: str
    line: int
    text: str
    sentences: list[Marked] = field(default_factory=list)
    level: int = 0
    bullet: str = ""
    aside: bool = False


class Marking:
    """`issues` are style's, by rule. `stored` is a review, of which a model's remarks are used."""

    def __init__(
        self,
        text: str,
        sources: Sources,
        signature: str | None,
        issues: Sequence[StoredIssue],
        stored: Sequence[StoredIssue],
        judged: Sequence[Judged],
    ) -> None:
        self._piece = piece = Piece(text, signature)
        self._sources = sources
        self._judged = list(judged)
        self._doubts = {
            fold(issue.quote): issue.comment
            for issue in stored
            if issue.profile == "grounding" and issue.by_a_model
        }
        words = fold(" ".join(sentence.text for sentence in piece.sentences))
        remarks = [each for each in stored if each.rule == "model" and fold(each.quote) in words]
        self.general = [*issues, *remarks]
        """The style issues that belong to no one sentence."""
        self.issues = len(self.general)
        self.language = piece.language
        self.kind = str(piece.fields.get("kind", ""))
        self.parts = sorted(self._parts(), key=lambda part: part.line)
        # A verdict on what is not running text, such as a callout's title, must still be seen.
        for left in self._judged:
            marked = Marked(left.claim.text, spans=[Stretch(left.claim.text, ())])
            self.parts.append(Part("paragraph", 0, "", [self._weigh(marked, left)], aside=True))
        every = (sentence for part in self.parts for sentence in part.sentences)
        self.marked = [each for each in every if each.verdict or each.issues]
        for number, each in enumerate(self.marked, 1):
            each.number = number

    @property
    def tally(self) -> Mapping[str, int]:
        counts = Counter(each.verdict for each in self.marked)
        return {verdict: counts[verdict] for verdict in (*WORST_FIRST, _UNREAD) if counts[verdict]}

    def _parts(self) -> Iterator[Part]:
        piece = self._piece
        yield from (Part("figure", figure.line, figure.alt) for figure in piece.figures)
        said: dict[int, list[Sentence]] = {}
        for sentence in piece.sentences:
            said.setdefault(sentence.block, []).append(sentence)
        for index, block in enumerate(piece.blocks):
            if block.text and block.kind != "footnote":
                line = block.lines[0]
                inside = any(c.first <= line < (c.last or c.first) for c in piece.callouts)
                bullet = re.sub(r"^[-*+]$", "•", block.label) if block.kind == "item" else ""
                marked = list(self._sentences(block, said.get(index, [])))
                aside = inside or block.quoted
                yield Part(block.kind, line, block.text, marked, block.level, bullet, aside)

    def _sentences(self, block: Block, said: list[Sentence]) -> Iterator[Marked]:
        rows = [shown for shown in block.rendered if shown.text.strip()]
        end = 0
        for number, sentence in enumerate(said):
            shown = rows[number] if block.kind == "table" else rows[0]
            start = shown.text.find(sentence.text, 0 if block.kind == "table" else end)
            end = start + len(sentence.text)
            yield self._mark(sentence, shown, start, end)

    def _mark(self, sentence: Sentence, shown: Rendered, start: int, end: int) -> Marked:
        marked = Marked(sentence.text, sentence.citations)
        marked.issues = [issue for issue in self.general if _is_about(issue, sentence)]
        self.general = [issue for issue in self.general if issue not in marked.issues]
        quoted = [
            found
            for issue in marked.issues
            for found in spans.occurrence(issue.quote, shown.text, start, end)
        ]
        marked.spans = spans.cut(shown, start, end, {"flagged": quoted})
        for index, judged in enumerate(self._judged):
            # Closing hashtags are no part of a claim.
            if judged.claim.line == sentence.lines[0] and sentence.text.startswith(
                judged.claim.text
            ):
                return self._weigh(marked, self._judged.pop(index))
        return marked

    def _weigh(self, marked: Marked, judged: Judged) -> Marked:
        marked.verdict, marked.reasons = judged.verdict, list(judged.reasons)
        if doubt := self._doubts.get(fold(judged.claim.text)):
            # The stored comment has the rules' reasons too.
            marked.reasons = [*(each for each in marked.reasons if each not in doubt), doubt]
            judged = replace(judged, checked_by=(*judged.checked_by, "model"))
            marked.verdict = "unsupported" if judged.verdict == "unsupported" else "doubtful"
        elif judged.unread:
            marked.verdict = _UNREAD
        marked.checked_by = judged.checked_by
        marked.verbatim = bool(judged.support and judged.support.verbatim)
        nearest = judged.support.spans if judged.support else ()
        language = judged.evidence.language if judged.evidence else self.language
        for id in judged.sources:
            if source := self._sources.listed.get(id):
                lines = spans.passage(source.text, judged.claim.text, nearest, language)
                marked.cited.append(Cited(source, lines))
        return marked


def _is_about(issue: StoredIssue, sentence: Sentence) -> bool:
    """A stored remark has no line, since the text may have moved since."""
    here = not issue.line or sentence.lines[0] <= issue.line <= sentence.lines[1]
    quote, text = fold(issue.quote).rstrip("…"), fold(sentence.text)
    return here and bool(quote) and (quote in text or quote.startswith(text))
