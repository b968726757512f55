"""The model's review. An issue counts only if code finds its quote in the piece."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from pydantic import Field

from organism import FacultyContext, ModelError, Prompt, Record, render
from organism.packs.writing.text.piece import Aspect, Finding, Piece, Severity
from organism.packs.writing.voice.profiles import Profile
from organism.packs.writing.voice.store import Voices
from organism.text.markdown import plain
from organism.text.quotes import fold

_PROMPTS = Path(__file__).with_name("prompts")
_ROOM_FOR_THE_SHAPE = 1200
_BRIEF = ("audience", "purpose", "tone", "instructions")


class Remark(Record):
    quote: str = Field(description="The words at fault, copied exactly from one sentence")
    profile: Aspect
    comment: str = Field(description="What is wrong, and how to mend it")
    severity: Severity


class Review(Record):
    issues: list[Remark] = Field(description="Empty if the piece is good")


def judge(
    ctx: FacultyContext,
    piece: Piece,
    profile: Profile,
    format: str | None,
    guideline: Mapping[str, str],
    known: Sequence[Finding],
) -> tuple[list[Finding], str | None]:
    """The findings, and a notice if the review is incomplete."""
    craft = ctx.mind.open(Voices).craft(format or "prose", profile.without)
    system = render(_PROMPTS / "review.md", voice=profile.prose, craft=craft)
    brief = {name: guideline[name] for name in _BRIEF if guideline.get(name)}

    def asking(text: str) -> Prompt:
        user = render(_PROMPTS / "piece.md", brief=brief, text=text)
        return Prompt(system=system, user=user, label="style", effort="medium")

    text = whole = "\n".join(piece.lines).strip()
    while ctx.model.room(asking(text)) < _ROOM_FOR_THE_SHAPE:
        text = text[: len(text) * 3 // 4]
        if len(text) < 200:
            raise ModelError("the piece does not fit in its window")
    remarks = ctx.model.structured(asking(text), Review).issues
    found = [finding for remark in remarks if (finding := _anchored(piece, remark))]
    notices = []
    if text != whole:
        notices.append(f"The model had room for the first {len(text) / len(whole):.0%} only.")
    if dropped := len(remarks) - len(found):
        notices.append(f"Left out {dropped} of the model's remarks: the quote is not in the text.")
    said = {(finding.line, fold(finding.quote)) for finding in known}
    return [f for f in found if (f.line, fold(f.quote)) not in said], " ".join(notices) or None


def _anchored(piece: Piece, remark: Remark) -> Finding | None:
    folded = [fold(sentence.text) for sentence in piece.sentences]
    ends = list(accumulate(len(text) + 1 for text in folded))
    for quote in filter(fold, (remark.quote.strip(), plain(remark.quote))):
        if (at := " ".join(folded).find(fold(quote))) >= 0:
            sentence = piece.sentences[bisect_right(ends, at)]
            line, location = piece.line_of(sentence, quote), piece.locate(sentence)
        elif lines := [n for n, text in enumerate(piece.masked, 1) if fold(quote) in fold(text)]:
            line, location = lines[0], f"line {lines[0]}"
        else:
            continue
        comment, quote = " ".join(remark.comment.split()), " ".join(quote.split())
        return Finding("model", remark.severity, comment, line, quote, location, remark.profile)
    return None
