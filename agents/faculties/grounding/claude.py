"""Claude's rulings: which sentences do not follow from their sources, and which need none."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from pydantic import Field

from organism import FacultyContext, ModelError, Prompt, Record, render
from organism.packs.writing.grounding.document import Judged
from organism.packs.writing.grounding.evidence import content
from organism.packs.writing.grounding.exact import Fault

_PROMPTS = Path(__file__).with_name("prompts")
_ROOM_FOR_THE_SHAPE = 1500
_TAGS = 80
_MOST_SENTENCES = 60
"""In one call, so that the reply fits too."""
_WHOLE = 6000
"""A longer source is sent as its spans that are nearest to the sentence."""
_SPANS = 12


class Ruling(Record):
    sentence: int = Field(description="The sentence's number")
    entailed: bool
    reason: str = Field(description="If it is not entailed: what the source lacks or contradicts")
    voice: bool = Field(False, description="It has no evidence, and makes no checkable claim")


class Rulings(Record):
    rulings: list[Ruling] = Field(description="One for each sentence")


def is_for_it(judged: Judged) -> bool:
    """Whether there is a meaning to read, or a sentence that may be the author's voice."""
    if judged.verdict == "uncited":
        return judged.may_be_voice
    return bool(judged.support and not judged.support.verbatim) and judged.verdict != "unsupported"


def rule(
    ctx: FacultyContext, asked: Mapping[int, Judged], notices: list[str]
) -> tuple[dict[int, Judged], int]:
    """Each sentence as Claude leaves it, under its key in `asked`, and how many it skipped."""
    if not asked:
        return {}, 0
    pairs = {n: (each.claim.text, _source(each)) for n, each in asked.items()}
    found, left = {}, len(asked)
    cause = "they do not fit in its window"
    try:
        for batch in _batches(pairs, ctx.model.room(_prompt([])) - _ROOM_FOR_THE_SHAPE):
            prompt = _prompt([pairs[n] for n in batch])
            reply = ctx.model.structured(prompt, Rulings, check=partial(_complete, len(batch)))
            for ruling in reply.rulings:
                n = batch[ruling.sentence - 1]
                found[n] = _ruled(asked[n], ruling)
            left -= len(batch)
    except ModelError as error:
        cause = error.cause.rstrip(".")
    if left:
        notices.append(f"The model left {left} of {len(asked)} sentences unjudged ({cause}).")
    return found, left


def _ruled(judged: Judged, ruling: Ruling) -> Judged:
    """It can doubt, and propose voice. It never clears what another check has found."""
    judged = replace(judged, checked_by=(*judged.checked_by, "model"))
    if judged.verdict == "uncited":
        return replace(judged, verdict="voice", reasons=()) if ruling.voice else judged
    if ruling.entailed or not judged.support:
        return judged
    reason = f"Model: {' '.join(ruling.reason.split()) or 'It does not follow.'}"
    found = replace(judged.support, faults=(*judged.support.faults, Fault(reason, by="model")))
    return replace(judged, verdict="doubtful", reasons=(*judged.reasons, reason), support=found)


def _source(judged: Judged) -> str:
    if not (evidence := judged.evidence):
        return ""
    if not evidence.text:
        return "(empty)"
    if len(evidence.text) <= _WHOLE:
        return evidence.text
    near = evidence.nearest(frozenset(content(judged.claim.text, evidence.language)), _SPANS)
    return "\n".join([*evidence.about, *(span.shown for span in evidence.spans if span in near)])


def _batches(pairs: Mapping[int, tuple[str, str]], room: int) -> Iterator[list[int]]:
    def size(batch: list[int]) -> int:
        texts = [*(pairs[n][0] for n in batch), *{pairs[n][1] for n in batch}]
        return sum(len(text.encode()) + _TAGS for text in texts)

    batch: list[int] = []
    for n in (n for n in pairs if size([n]) <= room):
        if len(batch) == _MOST_SENTENCES or size([*batch, n]) > room:
            yield batch
            batch = []
        batch.append(n)
    if batch:
        yield batch


def _prompt(pairs: list[tuple[str, str]]) -> Prompt:
    sources = list(dict.fromkeys(source for _, source in pairs if source))
    sentences = [(text, sources.index(source) + 1 if source else "none") for text, source in pairs]
    user = render(_PROMPTS / "sentences.md", sources=sources, sentences=sentences)
    return Prompt(
        system=render(_PROMPTS / "entailment.md"), user=user, label="grounding", effort="medium"
    )


def _complete(count: int, reply: Rulings) -> None:
    if sorted(ruling.sentence for ruling in reply.rulings) != list(range(1, count + 1)):
        raise ValueError(f"Give exactly one ruling for each of the sentences 1 to {count}.")
