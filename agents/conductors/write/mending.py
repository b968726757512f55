"""The least change to a sentence that makes it agree with what its note says now."""

import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from organism import ConductorContext, ModelError, Prompt, Record, render
from organism.packs.writing.changes.drift import LineChange, Standing
from organism.packs.writing.changes.lines import SourceLine, replaced
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.document import Judged
from organism.packs.writing.grounding.evidence import Evidence, tokens
from organism.packs.writing.text.citations import MARK
from organism.packs.writing.text.numerals import WORDS
from organism.text.markdown import escape

_PROMPTS = Path(__file__).with_name("prompts")
_WORD = re.compile(r"[$€£]?\d+(?:[.,:]\d+)*%?|\w+(?:['’-]\w+)*")


class Mend(Record):
    number: int = Field(description="The sentence's number")
    sentence: str = Field(description="It as mended, in Markdown. Empty to remove it")


class Mends(Record):
    mends: list[Mend] = Field(description="One for each sentence")


def mended(ctx: ConductorContext, sentences: Sequence[tuple[Standing, str]]) -> list[str]:
    """Each sentence's new Markdown, given that of the old without its marks. Empty to remove it."""
    checker = Checker(ctx)
    exact = [_exactly(checker, standing, typed) for standing, typed in sentences]
    # What rests on a deleted note may no longer go to a model.
    rest = {
        n: pair
        for n, pair in enumerate(sentences)
        if exact[n] is None and all(change.kind != "gone" for change in _changes(pair[0]))
    }
    worded: dict[int, str] = {}
    if rest and ctx.model.available:
        try:
            worded = dict(zip(rest, _by_model(ctx, checker, [*rest.values()]), strict=True))
        except ModelError as error:
            ctx.status(
                f"The model failed ({error.cause.rstrip('.')}), so the notes' words are used."
            )
    return [
        found if found is not None else worded.get(n, _in_the_notes_words(*sentences[n]))
        for n, found in enumerate(exact)
    ]


def _changes(standing: Standing) -> list[LineChange]:
    return [change for each in standing.changes.values() for change in each]


def _lines(standing: Standing) -> list[SourceLine]:
    return [
        *dict.fromkeys(
            [*(line for each in standing.now.values() for line in each), *standing.others]
        )
    ]


def _judged(checker: Checker, standing: Standing, sentence: str) -> Judged:
    homes = {line.home.id: line.home for line in _lines(standing)}.values()
    return checker.against(sentence, Evidence.of([*homes]))


def _exactly(checker: Checker, standing: Standing, typed: str) -> str | None:
    """The mend, if it takes no judgement."""
    changes = _changes(standing)
    if not _lines(standing):
        return ""
    sentence = typed
    for change in changes:
        old, new = change.old, change.new
        if (
            change.kind != "changed"
            or not new
            or not (old.same_state(new) and old.same_parents(new))
        ):
            return None
        if tokens(standing.unit.text) in (old.words, tokens(old.markdown)) or old.is_exact:
            return new.markdown
        if (swapped := _with_figures(sentence, old.text, new.text)) is None:
            return None
        sentence = swapped
    return (
        None if standing.unit.labels and _judged(checker, standing, sentence).flagged else sentence
    )


def _with_figures(sentence: str, old: str, new: str) -> str | None:
    """With the note's new figures for its old ones, if figures are all that has changed."""
    swaps: dict[str, str] = {}
    for was, now in replaced(_WORD.findall(old), _WORD.findall(new)):
        if len(was) != len(now) or not all(map(_is_figure, (*was, *now))):
            return None
        swaps |= {_value(a): b for a, b in zip(was, now, strict=True)}
    said = [_value(word) for word in _WORD.findall(sentence)]
    if any(said.count(value) > 1 for value in swaps):
        return None
    # With none of the old and all of the new, the person has mended it already.
    if not swaps.keys() & said and not {*map(_value, swaps.values())} <= {*said}:
        return None
    return _WORD.sub(lambda word: swaps.get(_value(word[0]), word[0]), sentence)


def _is_figure(word: str) -> bool:
    return bool(re.search(r"\d", word)) or all(part in WORDS for part in word.split("-"))


def _value(word: str) -> str:
    return word.replace(",", "")


def _in_the_notes_words(standing: Standing, typed: str) -> str:
    """With no model. Where the note has only gained something, the person is left to judge."""
    if not standing.unit.labels and standing.unit.place not in ("paragraph", "item"):
        return typed
    if all(change.kind in ("added", "outdated") for change in _changes(standing)):
        return typed
    moved = {change.new for change in _changes(standing) if change.lost_parents}
    said = (
        f"{escape(line.parents[-1]).rstrip(':')}: {line.markdown}"
        if line in moved and line.parents
        else line.markdown
        for line in _lines(standing)
        if not line.undone and not line.quoted
    )
    return " ".join(each + "." * each[-1].isalnum() for each in said)


def _by_model(
    ctx: ConductorContext, checker: Checker, sentences: Sequence[tuple[Standing, str]]
) -> list[str]:
    def check(reply: Mends) -> None:
        if sorted(mend.number for mend in reply.mends) != [*range(1, len(sentences) + 1)]:
            raise ValueError(f"Give one mend for each of the sentences 1 to {len(sentences)}.")
        for mend in (mend for mend in reply.mends if mend.sentence.strip()):
            standing, typed = sentences[mend.number - 1]
            if {*MARK.findall(mend.sentence)} - {*MARK.findall(typed)}:
                raise ValueError(f"Sentence {mend.number} has a mark. Code adds those.")
            judged = _judged(checker, standing, mend.sentence)
            if judged.verdict == "unsupported":
                raise ValueError(f"Sentence {mend.number}: {' '.join(judged.reasons)}")

    # What a note no longer says may have been deleted on purpose, and is not sent.
    shown = [
        (typed, [_told(change) for change in _changes(standing)], _lines(standing))
        for standing, typed in sentences
    ]
    user = render(_PROMPTS / "mend-request.md", sentences=shown)
    prompt = Prompt(system=render(_PROMPTS / "mend.md"), user=user, label="mend")
    mends = sorted(ctx.model.structured(prompt, Mends, check=check).mends, key=lambda m: m.number)
    return [" ".join(mend.sentence.split()) for mend in mends]


def _told(change: LineChange) -> str:
    lost = change.kind == "removed"
    return f"{change.note} no longer bears out a part of it." if lost else str(change)
