"""Draft a profile and its examples from a person's past writing, which is never indexed."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from organism import ConductorContext, InputError, ModelError, Prompt, Record, render
from organism.packs.writing.text.piece import Piece
from organism.packs.writing.voice.few_shot import Example
from organism.packs.writing.voice.profiles import check_name
from organism.packs.writing.voice.store import Voices
from organism.text.counts import counted

from .contract import DraftedVoice, IngestDecision, SkippedFile
from .examples import choose
from .habits import Habits, sentence_sizes

_PROMPTS = Path(__file__).with_name("prompts")
_MOST_FILES = 100
_MOST_CHARACTERS = 50_000
_FEWEST_WORDS = 30
_THIN = 1000
_ROOM_FOR_THE_SHAPE = 1200


class Portrait(Record):
    structure: str = Field(description="How a piece opens, moves and ends")
    terminology: str = Field(description="Which words the writer chooses, and how terms come in")
    character: str = Field(description="The stance towards the reader and the subject")
    banned: list[str] = Field(description="Up to ten words or phrases that would ring false")


def draft(name: str, paths: Sequence[Path], ctx: ConductorContext) -> IngestDecision:
    # Saving checks this too, but only after the model has been paid.
    check_name(name)
    read = ctx.memory.read(paths, _MOST_FILES)
    skipped = [SkippedFile(**each.model_dump()) for each in read.skipped]
    pieces: dict[str, Piece] = {}
    for path, text in read.texts.items():
        piece = Piece(text[:_MOST_CHARACTERS], ctx.settings.write.signature)
        if sum(sentence_sizes(piece)) < _FEWEST_WORDS:
            reason = f"It has under {_FEWEST_WORDS} words of running prose."
            skipped.append(SkippedFile(path=path, reason=reason))
        else:
            pieces.setdefault(text.strip(), piece)
    if not pieces:
        why = "".join(f" {each.path}: {each.reason}" for each in skipped[:3])
        raise InputError(
            f"There is no writing to learn a voice from.{why}",
            "Name a folder of your own articles or posts, one to a file.",
        )
    habits = Habits([*pieces.values()])
    rules, examples = habits.rules(), choose([*pieces.values()], habits.sentence)
    parts = {
        "Structure": habits.structure(),
        "Terminology": habits.terminology(),
        "Character": habits.character(),
    }
    notices = []
    if read.unread:
        notices.append(f"It read an even sample, and left {counted(read.unread, 'file')} unread.")
    if habits.words < _THIN:
        notices.append(f"Under {_THIN:,} words is a thin sample: add more if you can.")
    if not (ctx.model.available and examples):
        notices.append("No model was used: the profile holds measurements alone.")
    else:
        try:
            portrait = _portrait(ctx, examples, "\n".join(parts.values()))
        except ModelError as error:
            cause = error.cause.rstrip(".")
            notices.append(f"The model failed ({cause}): the profile holds measurements alone.")
        else:
            parts["Structure"] = f"{portrait.structure.strip()}\n\n{parts['Structure']}"
            parts["Terminology"] = portrait.terminology.strip()
            parts["Character"] = f"{portrait.character.strip()}\n\n{parts['Character']}"
            # The model saw a few pieces. A ban has to hold for all of them.
            terms = dict.fromkeys(" ".join(term.split()) for term in portrait.banned[:10])
            banned = [term for term in terms if term and not habits.uses(term)]
            rules = rules.model_copy(update={"banned": banned})
    prose = "\n\n".join(f"## {heading}\n\n{text}" for heading, text in parts.items())
    (profile, *files), earlier = ctx.mind.open(Voices).save(name, prose, rules, examples)
    voice = DraftedVoice(
        name=name,
        profile=profile,
        examples=files,
        pieces=len(pieces),
        words=habits.words,
        earlier=earlier,
    )
    return IngestDecision(voice=voice, skipped=skipped, notice=" ".join(notices) or None)


def _portrait(ctx: ConductorContext, examples: Sequence[Example], measured: str) -> Portrait:
    system = render(_PROMPTS / "voice.md")
    for count in range(len(examples), 0, -1):
        texts = [example.assistant for example in examples[:count]]
        user = render(_PROMPTS / "pieces.md", pieces=texts, measured=measured)
        prompt = Prompt(system=system, user=user, label="voice", effort="medium")
        if ctx.model.room(prompt) >= _ROOM_FOR_THE_SHAPE:
            return ctx.model.structured(prompt, Portrait)
    raise ModelError("no piece fits in its window")
