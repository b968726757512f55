"""guideline.md: what this one piece is to be, agreed before any research."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, zip_longest
from pathlib import Path
from typing import get_args

from pydantic import Field

from organism import ConductorContext, InputError, Passage, Prompt, Record, render
from organism.packs.writing.text.requirements import read_requirements
from organism.packs.writing.text.research import Finding
from organism.packs.writing.voice.store import Voices
from organism.text.headers import read_headers, read_title, stated_length, write_headers
from organism.text.markdown import blocks, escape

from . import extract
from .contract import Format

_PROMPTS = Path(__file__).with_name("prompts")
_USUAL_WORDS: dict[str, int] = {"article": 550, "post": 170, "docs": 450}
_WORDS_IN_A_PARAGRAPH = 80
_MOST_SHOWN = 24_000
_LEAST_OF_A_PASSAGE = 500
_TAGS = 30
_ADVICE = """\
<!-- Edit anything. The research follows the topic, the length and the outline. A model reads all
of this file; without one, the audience, purpose, stakes and tone change nothing. -->"""


class Guideline(Record):
    """The part of the guideline that a model proposes."""

    title: str = Field(min_length=1, description="Six words at most")
    audience: str = Field(description="Who reads it, and what they already know")
    purpose: str = Field(description="What they should understand or do afterwards")
    stakes: str = Field(description="What it costs them not to know this")
    tone: str
    words: int = Field(ge=20, le=20_000, description="The length to aim for")
    outline: list[str] = Field(description="The section headings, in order")


@dataclass(frozen=True)
class Assignment:
    """The part that the user gives."""

    topic: str
    format: Format
    profile: str
    instructions: str

    @property
    def words(self) -> int | None:
        """The length that the instructions ask for, if they do."""
        asked = read_requirements(self.instructions)
        words = asked.words or (asked.paragraphs or 0) * _WORDS_IN_A_PARAGRAPH
        return min(max(words, 20), 20_000) if words else None


def plan(
    ctx: ConductorContext,
    order: Assignment,
    passages: Sequence[Passage],
    findings: Sequence[Finding] = (),
    origin: str = "",
) -> Guideline:
    """`findings` are research that exists already, and `origin` an article to work from."""
    words = order.words or _USUAL_WORDS[order.format]
    if ctx.model.off:
        headings = [*dict.fromkeys(finding.section for finding in findings if finding.section)]
        return Guideline(
            title=order.topic[:1].upper() + order.topic[1:],
            audience="someone new to the topic",
            purpose="to gather what the sources say about it",
            stakes="",
            tone="the sources' own",
            words=words,
            outline=headings or extract.outline(order.topic, passages, words),
        )
    voice = ctx.mind.open(Voices).profile(order.profile).prose

    def asking(**material: object) -> Prompt:
        user = render(_PROMPTS / "guideline-request.md", order=order, words=words, **material)
        return Prompt(
            system=render(_PROMPTS / "guideline.md"), user=user, label="guideline", effort="medium"
        )

    room = min(ctx.model.room(asking(voice="", origin="", notes=[])) * 2 // 3, _MOST_SHOWN)
    voice, origin = _cut(voice, room // 4), _cut(origin, room // 2)
    said = [f"({f.source.title})\n{f.quote}" for f in findings] or _by_turns(passages)
    notes = _within(said, room - len(f"{voice}{origin}".encode()))
    proposed = ctx.model.structured(asking(voice=voice, origin=origin, notes=notes), Guideline)
    return proposed.model_copy(update={"words": order.words or proposed.words})


def _by_turns(passages: Sequence[Passage]) -> list[str]:
    """Each note's first passage, then each one's second, so that a long note hides no other."""
    notes = [[*group] for _, group in groupby(passages, key=lambda passage: passage.source)]
    return [passage.for_prompt() for row in zip_longest(*notes) for passage in row if passage]


def _within(texts: Sequence[str], room: int) -> list[str]:
    """The opening of as many as fit."""
    each = max(room // max(len(texts), 1) - _TAGS, _LEAST_OF_A_PASSAGE)
    openings = [_cut(text.strip("\n"), each) for text in texts]
    sizes = accumulate(len(text.encode()) + _TAGS for text in openings)
    return [text for text, size in zip(openings, sizes, strict=True) if size <= room]


def _cut(text: str, size: int) -> str:
    whole = text.encode()
    return text if len(whole) <= size else whole[: max(size, 0)].decode(errors="ignore") + " […]"


def write(order: Assignment, guideline: Guideline) -> str:
    headers = {
        "- Topic": order.topic,
        "- Format": order.format,
        "- Profile": order.profile,
        "- Audience": guideline.audience,
        "- Purpose": guideline.purpose,
        "- Stakes": guideline.stakes,
        "- Length": f"about {guideline.words} words",
        "- Tone": guideline.tone,
        "- Instructions": order.instructions,
    }
    points = "".join(f"- {escape(' '.join(point.split()))}\n" for point in guideline.outline)
    return f"{write_headers(guideline.title, headers)}\n## Outline\n\n{points}\n{_ADVICE}\n"


def read(text: str, given: Assignment) -> tuple[Assignment, Guideline]:
    """A file that a person may have rewritten. What they removed is taken from `given`."""
    headers = read_headers(text)
    named = headers.get("format", "").lower().strip("`. ") or given.format
    if not (format := next((each for each in get_args(Format) if each == named), None)):
        raise InputError(f"guideline.md has `Format: {named}`.", "Use article, post or docs.")
    order = Assignment(
        topic=headers.get("topic") or given.topic,
        format=format,
        profile=headers.get("profile") or given.profile,
        instructions=headers.get("instructions", given.instructions),
    )
    words = stated_length(headers) or 0
    return order, Guideline(
        title=headers.get("title") or read_title(text) or order.topic or "Untitled",
        audience=headers.get("audience", ""),
        purpose=headers.get("purpose", ""),
        stakes=headers.get("stakes", ""),
        tone=headers.get("tone", ""),
        words=order.words or (words if 20 <= words <= 20_000 else _USUAL_WORDS[format]),
        outline=_outline(text),
    )


def amend(text: str, headers: Mapping[str, str]) -> str:
    """Set some `Name: value` lines, and leave all else as the person wrote it."""
    for name, value in headers.items():
        line = f"- {name}: {' '.join(value.split())}\n"
        old = re.search(rf"(?im)^[-*+ ]{{0,4}}{name}\**:.*\n?(?:[ \t]+\S.*\n?)*", text)
        start, end = old.span() if old else (len(text.partition("\n## ")[0]),) * 2
        text = text[:start] + ("" if old else "\n") + line + text[end:]
    return text


def _outline(text: str) -> list[str]:
    points, inside = [], False
    for block in blocks(text):
        if block.kind == "heading" and block.level <= 2:
            inside = block.text.casefold().startswith("outline")
        elif inside and block.kind in ("item", "heading") and block.depth <= 1 and block.text:
            points.append(block.text)
    return points
